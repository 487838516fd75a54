// How the classes behave under edits. The reference suite runs this on libprotobuf too.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>
#include <onnx/onnx-ml.pb.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "support/catch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

namespace protobuf = google::protobuf;
using Names = std::vector<std::string>;

/// Built, or decoded: the stand-in keeps those in different kinds of memory.
onnx::GraphProto three_nodes(bool decoded) {
  onnx::GraphProto graph;
  for (const char* name : {"c", "a", "b"}) {
    onnx::NodeProto* node = graph.add_node();
    node->set_name(name);
    for (const char* input : {"z", "a name too long to be stored inline", "x"})
      node->add_input(input);
    node->add_attribute()->mutable_t()->set_raw_data(std::string(100, *name));
  }
  if (!decoded) return graph;
  onnx::GraphProto parsed;
  REQUIRE(parsed.ParseFromString(graph.SerializeAsString()));
  return parsed;
}

Names names_in(const onnx::GraphProto& graph) {
  Names names;
  for (const onnx::NodeProto& node : graph.node()) names.push_back(node.name());
  return names;
}

TEST_CASE("messages are values") {
  onnx::GraphProto graph = three_nodes(GENERATE(false, true));
  std::vector<onnx::NodeProto> nodes(graph.node().begin(), graph.node().end());
  nodes[0].set_name("copy");
  CHECK(graph.node(0).name() == "c");

  const onnx::NodeProto* first = &graph.node(0);
  onnx::GraphProto moved = std::move(graph);
  CHECK(&moved.node(0) == first);
  onnx::GraphProto other;
  other.set_name("other");
  other.Swap(&moved);
  CHECK(&other.node(0) == first);
  CHECK(moved.name() == "other");
  CHECK_FALSE(other.has_name());

  other.CopyFrom(other);
  other.MergeFrom(three_nodes(true));
  CHECK(names_in(other) == Names{"c", "a", "b", "c", "a", "b"});
}

TEST_CASE("absent fields give defaults, and lists follow later edits") {
  onnx::AttributeProto attribute;
  CHECK(&attribute.t() == &onnx::TensorProto::default_instance());
  CHECK(attribute.release_t() == nullptr);
  CHECK(attribute.release_name() == nullptr);
  const auto& floats = attribute.floats();
  attribute.add_floats(1.5F);
  attribute.set_i(0);
  CHECK(floats.size() == 1);
  CHECK(attribute.has_i());
  attribute.Clear();
  CHECK(floats.empty());
  CHECK(attribute.ByteSizeLong() == 0);
}

TEST_CASE("elements keep their addresses as a list grows, and after it is cleared") {
  onnx::GraphProto graph = three_nodes(GENERATE(false, true));
  onnx::NodeProto* node = graph.mutable_node(0);
  const std::string* input = &node->input(1);
  for (int i = 0; i < 100; ++i) {
    *graph.add_node() = graph.node(1);
    node->add_input(node->input(1));
  }
  CHECK(graph.mutable_node(0) == node);
  CHECK(&node->input(1) == input);
  CHECK(node->input(102) == *input);
  graph.clear_node();
  CHECK(graph.add_node() == node);
  CHECK(node->ByteSizeLong() == 0);
}

TEST_CASE("what is released outlives its parent, and what is given keeps its address") {
  auto graph = std::make_unique<onnx::GraphProto>(three_nodes(GENERATE(false, true)));
  const std::unique_ptr<onnx::NodeProto> node(graph->mutable_node()->ReleaseLast());
  const std::unique_ptr<std::string> name(graph->mutable_node(0)->release_name());
  const std::unique_ptr<std::string> input(graph->mutable_node(0)->mutable_input()->ReleaseLast());
  onnx::TensorProto* tensor = graph->mutable_node(0)->mutable_attribute(0)->release_t();
  CHECK_FALSE(graph->node(0).has_name());
  graph.reset();
  CHECK(node->name() + *name + *input == "bcx");
  CHECK(*std::unique_ptr<std::string>(tensor->release_raw_data()) == std::string(100, 'c'));

  std::string* given[] = {new std::string, new std::string, new std::string};
  node->mutable_attribute(0)->set_allocated_t(tensor);
  node->set_allocated_name(given[0]);
  node->mutable_input()->RemoveLast();
  node->mutable_input()->AddAllocated(given[1]);
  tensor->set_allocated_raw_data(given[2]);
  for (std::string* text : given) *text = "given";
  CHECK(node->name() + node->input(2) + node->attribute(0).t().raw_data() == "givengivengiven");
  node->mutable_attribute(0)->set_allocated_t(nullptr);
  CHECK_FALSE(node->attribute(0).has_t());
}

TEST_CASE("a message that is not on the heap can be lent to a parent") {
  struct {
    std::uint64_t neighbour = ~std::uint64_t{0};
    onnx::NodeProto node;
  } first;
  struct {
    std::uint64_t neighbour = ~std::uint64_t{0};
    onnx::GraphProto graph;
  } second;
  onnx::ModelProto model;
  second.graph.mutable_node()->AddAllocated(&first.node);
  model.set_allocated_graph(&second.graph);
  CHECK(model.SerializeAsString() == field(7, field(1, "")));
  CHECK(model.release_graph() == &second.graph);
  CHECK(second.graph.mutable_node()->ReleaseLast() == &first.node);
  CHECK((first.neighbour & second.neighbour) == ~std::uint64_t{0});
}

TEST_CASE("a oneof holds one member") {
  onnx::TensorShapeProto_Dimension dim;
  CHECK(dim.value_case() == onnx::TensorShapeProto::Dimension::VALUE_NOT_SET);
  dim.set_dim_value(4);
  dim.set_denotation("kept");
  dim.mutable_dim_param()->append("n");
  CHECK(dim.value_case() == onnx::TensorShapeProto::Dimension::kDimParam);
  CHECK(dim.dim_value() == 0);
  dim.clear_dim_value();
  CHECK(dim.dim_param() == "n");
  dim.clear_value();
  CHECK(dim.SerializeAsString() == field(3, "kept"));

  onnx::TypeProto type;
  type.mutable_optional_type()->mutable_elem_type();
  CHECK(type.value_case() == onnx::TypeProto::kOptionalType);
  type.mutable_tensor_type();
  CHECK(type.release_optional_type() == nullptr);
  CHECK_FALSE(type.mutable_optional_type()->has_elem_type());
}

TEST_CASE("lists are containers") {
  onnx::GraphProto graph = three_nodes(GENERATE(false, true));
  auto& nodes = *graph.mutable_node();
  std::sort(nodes.begin(), nodes.end(), [](auto& a, auto& b) { return a.name() < b.name(); });
  CHECK(names_in(graph) == Names{"a", "b", "c"});
  std::reverse(nodes.pointer_begin(), nodes.pointer_end());
  CHECK(nodes.erase(nodes.begin() + 1)->name() == "a");
  nodes.SwapElements(0, 1);
  CHECK(names_in(graph) == Names{"a", "c"});

  protobuf::RepeatedPtrField<std::string> inputs;
  inputs.Swap(nodes[0].mutable_input());
  std::sort(inputs.begin(), inputs.end());
  inputs.DeleteSubrange(0, 1);
  *protobuf::RepeatedFieldBackInserter(&inputs) = "w";
  CHECK(Names(inputs.rbegin(), inputs.rend()) == Names{"w", "z", "x"});

  const std::vector<int> source = {3, 1, 2};
  protobuf::RepeatedField<std::int64_t> numbers(source.begin(), source.end());
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(numbers.begin());
  numbers.resize(4, 7);
  numbers.Add(numbers.Get(0));
  onnx::TensorProto tensor;
  *tensor.mutable_dims() = numbers;
  numbers.Truncate(1);
  CHECK(std::vector(tensor.dims().begin(), tensor.dims().end()) ==
        std::vector<std::int64_t>{2, 3, 7, 7, 2});
}

TEST_CASE("writing to a tensor changes no copy of it") {
  using Tensor = onnx::TensorProto;
  const std::string bytes =
      field(4, repeat(float_bytes({1}), 100)) + field(9, std::string(100, 'w'));
  const std::function<void(Tensor&)> edits[] = {
      [](Tensor& t) { t.mutable_raw_data()->front() = 'x'; },
      [](Tensor& t) { t.set_raw_data(t.raw_data().data() + 1, 2); },
      [](Tensor& t) { t.clear_raw_data(); },
      [](Tensor& t) { delete t.release_raw_data(); },
      [](Tensor& t) { t.set_float_data(0, 2); },
      [](Tensor& t) { t.add_float_data(2); },
      [](Tensor& t) { t.mutable_float_data()->RemoveLast(); },
      [](Tensor& t) { *t.mutable_float_data()->begin() = 2; },
      [](Tensor& t) { t.Clear(); },
      [](Tensor& t) { REQUIRE(t.MergeFromString(field(4, float_bytes({2})) + field(9, "x"))); },
  };
  for (std::size_t i = 0; i < std::size(edits); ++i) {
    INFO("edit " << i);
    Tensor original;
    REQUIRE(original.ParseFromString(bytes));
    const Tensor copy = original;
    edits[i](original);
    CHECK(original.SerializeAsString() != bytes);
    CHECK(copy.SerializeAsString() == bytes);
  }

  Tensor original;
  auto* list = original.mutable_float_data();
  std::string* raw = original.mutable_raw_data();
  REQUIRE(original.ParseFromString(bytes));
  const Tensor copy = original;
  raw->front() = 'x';
  list->Set(0, 2);
  CHECK(copy.SerializeAsString() == bytes);
  original = copy;
  raw->back() = 'y';
  CHECK(original.raw_data().back() == 'y');
  CHECK(copy.SerializeAsString() == bytes);
}

TEST_CASE("references, pointers and iterators into a tensor outlast copies and writes") {
  const std::string bytes =
      field(4, repeat(float_bytes({1}), 100)) + field(9, std::string(100, 'w'));
  onnx::TensorProto tensor;
  REQUIRE(tensor.ParseFromString(bytes));
  const std::string& raw = tensor.raw_data();
  const char* const characters = raw.data();
  const float* const numbers = tensor.float_data().data();
  const onnx::TensorProto copy = tensor;

  auto list = tensor.float_data();
  const auto first = list.cbegin();
  CHECK(protobuf::RepeatedField<float>::const_iterator(list.end()) - first == 100);

  const_cast<char*>(characters)[0] = 'c';
  const_cast<float*>(numbers)[0] = 2;
  CHECK(copy.SerializeAsString() == bytes);
  CHECK(*first == 1);

  CHECK(tensor.mutable_raw_data() == &raw);
  CHECK(tensor.mutable_float_data()->mutable_data() == numbers);
  tensor.set_raw_data("shorter", 5);
  tensor.mutable_float_data()->Assign(first, list.cend() - 1);
  CHECK(std::string(characters) == "short");
  CHECK(numbers[0] == 1);

  tensor.Clear();
  CHECK(raw.empty());
  if (GENERATE(false, true)) {
    tensor = copy;
  } else {
    REQUIRE(tensor.ParseFromString(bytes));
  }
  CHECK(std::string(characters) == copy.raw_data());
  CHECK(tensor.float_data().data() == numbers);
}

TEST_CASE("enums have flat names, and fields their numbers") {
  onnx::TensorProto_DataType type = onnx::TensorProto::UNDEFINED;
  CHECK(onnx::TensorProto::DataType_Parse("INT64", &type));
  CHECK(type == onnx::TensorProto_DataType_INT64);
  CHECK_FALSE(onnx::TensorProto_DataType_Parse("int64", &type));
  CHECK(&onnx::TensorProto_DataType_Name(type) == &onnx::TensorProto::DataType_Name(7));
  CHECK(onnx::TensorProto_DataType_Name(type) == "INT64");
  CHECK(onnx::TensorProto_DataType_Name(1000).empty());
  CHECK(onnx::AttributeProto::AttributeType_MAX == onnx::AttributeProto::TYPE_PROTOS);
  CHECK_FALSE(onnx::AttributeProto_AttributeType_IsValid(15));
  CHECK(onnx::TensorProto_DataLocation_descriptor()->value(1)->full_name() ==
        "onnx.TensorProto.EXTERNAL");
  CHECK(onnx::NodeProto::kOpTypeFieldNumber == 4);
  CHECK(onnx::TensorProto::kUint64DataFieldNumber == 11);
}

TEST_CASE("fields can be reached by name") {
  onnx::GraphProto graph = three_nodes(true);
  protobuf::Message& message = *graph.mutable_node(0);
  const protobuf::Reflection& reflection = *message.GetReflection();
  const auto named = [&](const char* name) {
    return message.GetDescriptor()->FindFieldByName(name);
  };
  CHECK(message.GetTypeName() == "onnx.NodeProto");
  CHECK(named("nothing") == nullptr);
  CHECK(named("attribute")->message_type() == onnx::AttributeProto::descriptor());
  CHECK_FALSE(reflection.HasField(message, named("domain")));
  CHECK(reflection.GetRepeatedString(message, named("input"), 2) == "x");
  reflection.SetString(&message, named("domain"), "d");
  reflection.ClearField(&message, named("input"));
  reflection.ClearField(&message, named("attribute"));
  protobuf::Message* added = reflection.AddMessage(&message, named("attribute"));
  added->GetReflection()->AddInt64(added, added->GetDescriptor()->FindFieldByNumber(8), -1);
  std::vector<const protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  CHECK(fields == std::vector{named("name"), named("attribute"), named("domain")});
  CHECK(graph.node(0).attribute(0).ints(0) == -1);
  CHECK(graph.node(0).domain() == "d");
}

TEST_CASE("an arena owns what is made on it, also after a parent has taken it") {
  protobuf::Arena arena;
  auto* graph = protobuf::Arena::Create<onnx::GraphProto>(&arena);
  auto* model = protobuf::Arena::Create<onnx::ModelProto>(&arena);
  graph->mutable_node()->AddAllocated(protobuf::Arena::Create<onnx::NodeProto>(&arena));
  model->set_allocated_graph(graph);
  CHECK(model->SerializeAsString() == field(7, field(1, "")));
}

TEST_CASE("messages with lengths in front follow each other in a stream") {
  const onnx::GraphProto graph = three_nodes(false);
  std::stringstream file;
  {
    protobuf::io::OstreamOutputStream stream(&file, 16);
    protobuf::io::CodedOutputStream out(&stream);
    for (const onnx::NodeProto& node : graph.node()) {
      out.WriteVarint64(node.ByteSizeLong());
      REQUIRE(node.SerializeToCodedStream(&out));
    }
  }
  protobuf::io::IstreamInputStream stream(&file, 50);
  protobuf::io::CodedInputStream in(&stream);
  onnx::GraphProto read;
  for (std::uint32_t size = 0; in.ReadVarint32(&size);) {
    const auto before = in.PushLimit(static_cast<int>(size));
    REQUIRE(read.add_node()->ParseFromCodedStream(&in));
    CHECK(in.ConsumedEntireMessage());
    in.PopLimit(before);
  }
  CHECK(protobuf::util::MessageDifferencer::Equals(read, graph));
  read.set_name("");
  CHECK_FALSE(protobuf::util::MessageDifferencer::Equals(read, graph));
  CHECK(protobuf::util::MessageDifferencer::Equivalent(read, graph));
}

TEST_CASE("text format goes there and back") {
  onnx::NodeProto node;
  REQUIRE(protobuf::TextFormat::ParseFromString("name: 'a\\n b' attribute { type: INT }", &node));
  std::string text;
  REQUIRE(protobuf::TextFormat::PrintToString(node, &text));
  CHECK(text == "name: \"a\\n b\"\nattribute {\n  type: INT\n}\n");
  CHECK(contains(node.ShortDebugString(), "name: \"a\\n b\" attribute { type: INT }"));
  CHECK(contains(node.DebugString(), text));
  CHECK_FALSE(protobuf::TextFormat::ParseFromString("nom: 'a'", &node));
}

std::string without_blanks(std::string text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\n'; };
  text.erase(std::remove_if(text.begin(), text.end(), is_blank), text.end());
  return text;
}

TEST_CASE("JSON goes there and back") {
  const std::string json =
      R"({"opType":"If","attribute":[{"i":"-5","t":{"dims":["2"],"rawData":"/wA="},"type":"INT"}]})";
  onnx::NodeProto node;
#if GOOGLE_PROTOBUF_VERSION < 4000000  // Release 35 merges into the message.
  node.set_name("replaced");
#endif
  REQUIRE(protobuf::util::JsonStringToMessage(json, &node).ok());
  CHECK(node.attribute(0).t().raw_data() == std::string("\xff\0", 2));

  protobuf::util::JsonPrintOptions options;
  const auto printed = [&](const protobuf::Message& message) {
    std::string text;
    REQUIRE(protobuf::util::MessageToJsonString(message, &text, options).ok());
    CHECK((text.find('\n') != std::string::npos) == options.add_whitespace);
    return without_blanks(text);
  };
  CHECK(printed(node) == json);

  node.mutable_attribute(0)->clear_t();
  options.add_whitespace = true;
  options.always_print_enums_as_ints = true;
  options.preserve_proto_field_names = true;
  CHECK(printed(node) == R"({"op_type":"If","attribute":[{"i":"-5","type":2}]})");
}

TEST_CASE("JSON with a name that the schema lacks is refused, unless that is to be ignored") {
  const std::string json =
      R"({"nom": {"a": [1, null]}, "attribute": [{"type": "NEW"}], "name": "kept"})";
  onnx::NodeProto node;
  const auto status = protobuf::util::JsonStringToMessage(json, &node);
  CHECK_FALSE(status.ok());
  CHECK(status.ToString().find("nom") != std::string::npos);

  protobuf::util::JsonParseOptions options;
  options.ignore_unknown_fields = true;
  REQUIRE(protobuf::util::JsonStringToMessage(json, &node, options).ok());
  CHECK(node.name() == "kept");
  CHECK_FALSE(node.attribute(0).has_type());
}

#if GOOGLE_PROTOBUF_VERSION < 5026000  // Later releases lack the option.
TEST_CASE("JSON can show the fields that are absent") {
  protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  onnx::TensorShapeProto shape;
  std::string text;
  REQUIRE(protobuf::util::MessageToJsonString(shape, &text, options).ok());
  shape.add_dim();
  REQUIRE(protobuf::util::MessageToJsonString(shape, &text, options).ok());
  REQUIRE(protobuf::util::MessageToJsonString(onnx::OperatorSetIdProto(), &text, options).ok());
  CHECK(without_blanks(text) ==
        R"({"dim":[]}{"dim":[{"denotation":""}]}{"domain":"","version":"0"})");
}
#endif

TEST_CASE("a message built by hand may nest far deeper than a file") {
  onnx::TypeProto type;
  onnx::TypeProto* inner = &type;
  for (int i = 0; i < 400; ++i) inner = inner->mutable_sequence_type()->mutable_elem_type();
  const onnx::TypeProto copy = type;
  const std::string bytes = copy.SerializeAsString();
  CHECK(bytes.size() == type.ByteSizeLong());
  CHECK_FALSE(type.ParseFromString(bytes));
}

}  // namespace
}  // namespace onnxwire::test
