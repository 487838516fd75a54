#include <algorithm>
#include <memory>
#include <optional>

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

template <class T>
std::vector<T> as_vector(const Repeated<T>& list) {
  return {list.begin(), list.end()};
}

std::string node_names(const GraphProto& graph) {
  std::string names;
  for (const NodeProto& node : graph.node()) names += node.name();
  return names;
}

template <class T>
concept Borrowable = requires(T&& value) {
  borrow(std::forward<T>(value));
};
static_assert(Borrowable<std::string&> && !Borrowable<std::string> &&
              !Borrowable<std::vector<float>>);
static_assert(!Borrowable<Bytes&> && !Borrowable<const Bytes&> && !Borrowable<Bytes>);
static_assert(Borrowable<std::string_view> && Borrowable<std::span<float>>);
static_assert(!std::is_copy_constructible_v<NodeProto> && !std::is_copy_assignable_v<NodeProto>);
static_assert(!std::is_default_constructible_v<NodeProto> &&
              !std::is_copy_constructible_v<Document<NodeProto>>);
static_assert(std::random_access_iterator<Repeated<NodeProto>::const_iterator>);
static_assert(std::random_access_iterator<Repeated<std::string_view>::const_iterator>);
static_assert(std::random_access_iterator<RepeatedFloats<float>::const_iterator>);

TEST_CASE("setters copy, and clearing restores absence") {
  Document<NodeProto> node;
  std::string name = "first";
  node->set_name(name);
  node->set_doc_string(std::string(3000, 'd'));
  const std::string_view before = node->name();
  name = "other";
  node->set_name(before.substr(1));
  CHECK(node->name() == "irst");
  CHECK(before == "first");
  CHECK(node->doc_string() == std::string(3000, 'd'));
  node->clear_name();
  node->clear_doc_string();
  CHECK(wire_bytes(*node).empty());
}

TEST_CASE("setting a member of a oneof clears the others") {
  Document<TensorShapeProto::Dimension> dim;
  dim->set_dim_value(3);
  dim->set_dim_param("batch");
  CHECK(dim->value_case() == TensorShapeProto::Dimension::kDimParam);
  CHECK(dim->dim_value() == 0);
  CHECK(wire_bytes(*dim) == field(2, "batch"));
  dim->clear_value();
  CHECK(dim->value_case() == TensorShapeProto::Dimension::VALUE_NOT_SET);
}

TEST_CASE("lists of numbers and strings can be edited, from themselves too") {
  Document<TensorProto> tensor;
  const auto live = tensor->dims();
  MutableRepeated<std::int64_t>* dims = tensor->mutable_dims();
  dims->add_all({1, 2, 3});
  dims->add_all(tensor->dims());
  dims->insert(0, 9);
  dims->replace(1, 8);
  dims->remove_at(2, 2);
  (*dims)[4] = -4;
  CHECK(as_vector(live) == std::vector<std::int64_t>{9, 8, 1, 2, -4});
  CHECK(dims->erase_if([](std::int64_t dim) { return dim % 2 == 0; }) == 3);
  dims->assign(*dims);
  CHECK(as_vector(live) == std::vector<std::int64_t>{9, 1});
  CHECK((dims == tensor->mutable_dims()));

  tensor->mutable_string_data()->add_all(std::vector<std::string>{"a", "b"});
  tensor->set_string_data(0, tensor->string_data(1));
  tensor->add_string_data("xyz", 2);
  CHECK(as_vector(tensor->string_data()) == std::vector<std::string_view>{"b", "b", "xy"});
}

TEST_CASE("erase_if shows its predicate the whole list") {
  const auto graph = from_text<GraphProto>("node [{ name: 'a' }, { name: 'b' }, { name: 'c' }]");
  auto copy = graph->clone();
  const std::size_t erased = copy->mutable_node()->erase_if([&](const NodeProto& node) {
    CHECK((*copy == *graph));
    return node.name() == "a";
  });
  CHECK(erased == 1);
  CHECK((*copy == *from_text<GraphProto>("node [{ name: 'b' }, { name: 'c' }]")));
}

TEST_CASE("assigning to a document frees its old tree at once") {
  struct Watched : std::string {
    std::shared_ptr<int> alive;
  };
  Watched input = {field(3, "old"), std::make_shared<int>()};
  const std::weak_ptr<int> alive = input.alive;
  auto target = must(parse<NodeProto>(std::move(input)));
  auto source = from_text<NodeProto>("name: 'new'");
  REQUIRE_FALSE(alive.expired());
  target = std::move(source);
  CHECK(alive.expired());
  CHECK(target->name() == "new");
}

TEST_CASE("references to messages survive insertions and removals") {
  auto graph = from_text<GraphProto>(R"(node { name: "a" } node { name: "b" })");
  NodeProto& b = *graph->mutable_node(1);
  const NodeProto& a = graph->node(0);
  for (int i = 0; i < 3000; ++i) graph->add_node();
  graph->mutable_node()->insert(0, b)->set_name("c");
  graph->mutable_node()->insert(1)->set_name("d");
  graph->mutable_node()->erase_if(
      [](const NodeProto& node) { return !node.has_name() || node.name() == "a"; });
  b.set_name("B");
  CHECK(node_names(*graph) == "cdB");
  CHECK(a.name() == "a");
  graph->mutable_node()->replace(0, a);
  graph->mutable_node()->swap_elements(1, 2);
  CHECK(node_names(*graph) == "aBd");
}

TEST_CASE("idioms of code written for libprotobuf work") {
  auto graph = from_text<GraphProto>(R"(node { name: "a" input: "x" } node { name: "b" } node {})");
  auto& name = graph->node(0).name();
  auto& input = graph->node(0).input(0);
  graph->mutable_node()->rbegin()->set_name(input);
  graph->mutable_node()->at(0).set_name("A");
  graph->mutable_node()->erase(graph->node().begin() + 1);
  CHECK(node_names(*graph) == "Ax");
  CHECK(name == "a");
  CHECK((graph->mutable_node()->begin() + 2 == graph->node().end()));
  CHECK(field_size(*graph, list_fields(*graph)[0]).value_or(0) == 2);
}

TEST_CASE("copying and merging are safe when source and target overlap") {
  const char* text =
      R"(name: "outer" sequence_values { name: "inner" sequence_values { name: "leaf" } })";
  auto tree = from_text<SequenceProto>(text);
  tree->copy_from(tree->sequence_values(0));
  CHECK((*tree == from_text<SequenceProto>(text)->sequence_values(0)));

  tree = from_text<SequenceProto>(text);
  tree->mutable_sequence_values(0)->copy_from(*tree);
  CHECK((tree->sequence_values(0) == *from_text<SequenceProto>(text)));

  tree = from_text<SequenceProto>(text);
  tree->merge_from(*tree);
  REQUIRE(tree->sequence_values_size() == 2);
  CHECK((tree->sequence_values(0) == tree->sequence_values(1)));
}

TEST_CASE("every way to copy keeps a field that is present as zero") {
  const std::pair<const Descriptor&, std::string> cases[] = {
      {TensorProto::descriptor(), number_field(14, 0)},
      {TensorProto::descriptor(), number_field(2, 0) + field(12, "")},
      {ModelProto::descriptor(), number_field(5, 0)},
  };
  for (const auto& [type, bytes] : cases) {
    const auto source = must(parse(type, bytes));
    Document<Message> copied(type);
    Document<Message> merged(type);
    copied->copy_from(*source);
    merged->merge_from(*source);
    CHECK(wire_bytes(*copied) == bytes);
    CHECK(wire_bytes(*merged) == bytes);
    CHECK(wire_bytes(*source->clone()) == bytes);
  }
}

TEST_CASE("a copy shares owned weights, and outlives their document") {
  const std::string weights = repeat("w", 4000);
  auto source = std::make_optional(
      must(parse<TensorProto>(field(4, weights) + field(8, "name") + field(9, weights))));
  const char* address = (*source)->raw_data().data();
  Document<GraphProto> graph;
  const TensorProto& copy = *graph->add_initializer(**source);
  source.reset();
  CHECK((copy.raw_data().data() == address));
  CHECK((wire_bytes(copy) == field(4, weights) + field(8, "name") + field(9, weights)));
}

TEST_CASE("a copy of borrowed input stands alone, but a borrowed field stays borrowed") {
  std::string input = field(4, repeat("w", 4000)) + field(9, repeat("w", 4000));
  const std::string original = input;
  const auto copy = must(parse<TensorProto>(borrow(input))).root().clone();
  std::fill(input.begin(), input.end(), 'x');
  CHECK((wire_bytes(*copy) == original));

  Document<TensorProto> lent;
  lent->set_raw_data(borrow(input));
  CHECK(is_within(lent->clone()->raw_data(), input));
}

TEST_CASE("editing a loaded model copies only what is edited") {
  const std::string input =
      field(7, field(5, field(5, repeat("\x01", 400)) + field(9, repeat("w", 4000))));
  auto model = must(parse(borrow(input)));
  TensorProto& tensor = *model->mutable_graph()->mutable_initializer(0);
  tensor.add_int32_data(-2);
  tensor.set_int32_data(0, 7);
  CHECK(is_within(tensor.raw_data(), input));
  CHECK((tensor.int32_data_size() == 401 && tensor.int32_data(0) == 7 &&
         tensor.int32_data(399) == 1 && tensor.int32_data(400) == -2));
}

TEST_CASE("wire bytes merge whole or not at all") {
  auto node = from_text<NodeProto>(R"(input: "a" name: "n")");
  must(node->merge_from(field(1, "b") + number_field(99, 1)));
  const std::string before = wire_bytes(*node);
  CHECK(before == field(1, "a") + field(1, "b") + field(3, "n") + number_field(99, 1));
  check_fails(node->merge_from(field(1, "c") + "\x0f"), ErrorCode::malformed, "wire type");
  check_fails(node->set_unknown_fields(tag(98, 2)), ErrorCode::truncated, "missing");
  CHECK(wire_bytes(*node) == before);

  must(node->merge_unknown_fields(number_field(98, 2)));
  CHECK(node->unknown_fields() == number_field(99, 1) + number_field(98, 2));
  must(node->set_unknown_fields(field(97, "x")));
  CHECK(node->unknown_fields() == field(97, "x"));
  node->clear();
  CHECK(wire_bytes(*node).empty());
}

TEST_CASE("equality compares floats by their bits") {
  const auto attribute = [](const char* text) { return from_text<AttributeProto>(text); };
  CHECK((*attribute("f: nan") == *attribute("f: nan")));
  CHECK_FALSE((*attribute("f: 0") == *attribute("f: -0.0")));
  CHECK_FALSE((*attribute("g { node { input: 'a' } }") == *attribute("g { node { input: 'b' } }")));
  CHECK_FALSE((*attribute("") == *Document<NodeProto>()));
}

FieldValue sample_for(const FieldDescriptor& row, const Message& empty_child) {
  if (row.type == FieldType::message) return &empty_child;
  if (row.type == FieldType::string || row.type == FieldType::bytes)
    return std::string_view("text");
  if (row.type == FieldType::float32) return 1.5F;
  if (row.type == FieldType::float64) return 2.5;
  return row.type == FieldType::uint64 ? FieldValue(~std::uint64_t{0}) : std::int64_t{1};
}

TEST_CASE("reflection sets, gets and clears every field") {
  for (const Descriptor& type : all_descriptors()) {
    for (const FieldDescriptor& row : type.fields) {
      INFO(type.name << "." << row.name);
      Document<Message> message(type);
      const Document<Message> child(row.message_type != nullptr ? *row.message_type : type);
      const FieldValue value = sample_for(row, *child);
      if (row.repeated) must(add_to_field(*message, row.number, value));
      must(set_field(*message, row.name, value));

      const auto loaded = must(parse(type, wire_bytes(*message)));
      CHECK(list_fields(*loaded) == std::vector{&row});
      const FieldValue read = must(get_field(*loaded, row));
      CHECK((row.type == FieldType::message ? *std::get<const Message*>(read) == *child
                                            : read == value));
      must(clear_field(*message, row));
      CHECK(must(field_size(*message, row)) == 0);
    }
  }
}

TEST_CASE("reflection opens submessages and oneofs, and refuses what does not fit") {
  Document<AttributeProto> attribute;
  Message& type = *must(add_submessage(*attribute, "type_protos"));
  must(set_field(*must(mutable_submessage(type, "map_type")), "key_type", 7));
  must(set_field(*attribute, "type", "TYPE_PROTOS"));
  CHECK((*attribute ==
         *from_text<AttributeProto>("type: TYPE_PROTOS type_protos { map_type { key_type: 7 } }")));
  CHECK(must(which_oneof(type, "value"))->name == "map_type");
  must(clear_oneof(type, "value"));
  CHECK(must(which_oneof(type, "value")) == nullptr);

  constexpr ErrorCode misuse = ErrorCode::invalid_argument;
  check_fails(get_field(*attribute, "nope"), misuse, "AttributeProto has no field 'nope'");
  check_fails(get_field(*attribute, NodeProto::descriptor().fields[0]), misuse, "no field");
  check_fails(get_field(*attribute, "ints", 0), misuse, "has no element 0");
  check_fails(set_field(*attribute, "type", 99), misuse, "cannot hold");
  check_fails(set_field(*attribute, "i", 1.5), misuse, "cannot hold");
  check_fails(set_field(*attribute, "t", &type), misuse, "cannot hold");
  check_fails(set_field(*attribute->mutable_t(), "data_type", std::int64_t{1} << 31), misuse,
              "cannot hold");
  check_fails(add_to_field(*attribute, "i", 1), misuse, "is not repeated");
  check_fails(add_submessage(*attribute, "ints"), misuse, "does not hold messages");
  check_fails(which_oneof(*attribute, "value"), misuse, "no oneof");
}

TEST_CASE("reflection inserts, swaps and removes the elements of any list") {
  const auto typed = from_text<TensorProto>("float_data: [1, 2, 3] int32_data: [-1, 2]");
  Document<TensorProto> tensor = must(parse<TensorProto>(wire_bytes(typed)));
  must(insert_into_field(*tensor, "float_data", 0.5, 1));
  must(swap_in_field(*tensor, "float_data", 0, 3));
  must(remove_from_field(*tensor, "float_data", 2));
  must(swap_in_field(*tensor, "int32_data", 1, 0));
  must(insert_into_field(*tensor, "string_data", "a", 0));
  CHECK((*tensor == *from_text<TensorProto>(
                        R"(float_data: [3, 0.5, 1] int32_data: [2, -1] string_data: "a")")));

  auto graph = from_text<GraphProto>(R"(node { name: "a" } node { name: "b" })");
  const NodeProto& first = graph->node(0);
  must(insert_into_field(*graph, "node", &first, 2));
  must(swap_in_field(*graph, "node", 0, 1));
  CHECK(&graph->node(1) == &first);
  must(remove_from_field(*graph, "node", 3, 0));

  constexpr ErrorCode misuse = ErrorCode::invalid_argument;
  check_fails(insert_into_field(*graph, "node", &first, 4), misuse, "has no element 4");
  check_fails(insert_into_field(*graph, "node", 1, 0), misuse, "cannot hold");
  check_fails(remove_from_field(*graph, "node", 1, ~std::size_t{0}), misuse, "has no element 3");
  check_fails(remove_from_field(*graph, "name", 0), misuse, "is not repeated");
  check_fails(swap_in_field(*graph, "node", 3, 0), misuse, "has no element 3");
  CHECK(node_names(graph) == "baa");
}

TEST_CASE("enums have names and ranges") {
  CHECK(enum_name(TensorProto::FLOAT6E3M2) == "FLOAT6E3M2");
  CHECK(enum_name(static_cast<TensorProto::DataType>(29)).empty());
  CHECK((enum_parse<AttributeProto::AttributeType>("INTS") == AttributeProto::INTS));
  CHECK_FALSE(enum_parse<OperatorStatus>("stable").has_value());
  CHECK((enum_is_valid<Version>(14) && !enum_is_valid<Version>(15)));
  CHECK((enum_min<TensorProto::DataLocation>() == 0 && enum_max<SequenceProto::DataType>() == 5));
}

}  // namespace
}  // namespace onnxwire::test
