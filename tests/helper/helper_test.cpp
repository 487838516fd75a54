// What a comparison with Python cannot show: kinds of argument, ownership, look-up and refusals.
#include "onnxwire/helper.hpp"

#include <array>
#include <complex>
#include <string>
#include <vector>

#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"
#include "support/catch.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

constexpr auto FLOAT = TensorProto::FLOAT;

template <class T>
std::vector<T> elements_of(const Repeated<T>& field) {
  return {field.begin(), field.end()};
}

template <class Argument>
concept TakesEmptyBraces = requires(void (*function)(const Argument&)) {
  function({});
};

static_assert(!TakesEmptyBraces<Shape> && !TakesEmptyBraces<AttributeArgument>);
static_assert(TakesEmptyBraces<ListOf<NodeProto>>);
static_assert(!std::is_convertible_v<std::string, ListOf<std::int64_t>>);
static_assert(!std::is_convertible_v<std::string, ListOf<std::string_view>>);
static_assert(!std::is_convertible_v<std::string, Shape> && !std::is_convertible_v<int, Shape>);
static_assert(!std::is_convertible_v<std::vector<double>, ListOf<std::int64_t>>);
static_assert(!std::is_convertible_v<Document<NodeProto>, AttributeArgument>);
static_assert(!detail::TensorValues<std::string> && !detail::TensorValues<std::string_view>);

TEST_CASE("lists come from braces, vectors and repeated fields alike") {
  const auto braces = make_node("Op", {"a", "b"}, {"c"}, {{"i", {1, 2}}, {"s", {"x", "y"}}});

  const std::vector<std::string> inputs = {"a", "b"};
  std::vector<Document<AttributeProto>> attributes;
  attributes.push_back(make_attribute("s", std::vector<const char*>{"x", "y"}));
  attributes.push_back(make_attribute("i", std::array<std::size_t, 2>{1, 2}));
  CHECK((*make_node("Op", inputs, {std::string("c")}, attributes) == *braces));

  const auto loaded = must(parse<NodeProto>(must(serialize(braces))));
  CHECK((*make_node("Op", loaded->input(), loaded->output(), loaded->attribute()) == *braces));
  CHECK((*make_node("Op", inputs, {"c"},
                    {loaded->attribute(1), {"i", loaded->attribute(0).ints()}}) == *braces));
}

TEST_CASE("shapes come from vectors and from other messages") {
  const auto type =
      make_tensor_type_proto(FLOAT, {Dim("n").denoting("DATA_BATCH"), 0, unknown_dim});
  const TensorShapeProto& shape = type->tensor_type().shape();
  CHECK((*make_tensor_type_proto(FLOAT, shape) == *type));
  CHECK((*make_tensor_type_proto(FLOAT, shape.dim()) == *type));
  CHECK((*make_tensor_type_proto(FLOAT, std::vector<Dim>{shape.dim(0), 0U, unknown_dim}) == *type));

  const auto tensor = must(make_tensor("t", FLOAT, {0}, {}));
  CHECK((*detail::proto_of(Shape(tensor->dims())) == *detail::proto_of(Shape({0}))));
  CHECK(detail::proto_of(Shape({0}))->dim(0).has_dim_value());
  CHECK(detail::proto_of(Shape(std::vector<int>()))->dim().empty());
  CHECK(detail::proto_of(Shape(unknown_rank)) == nullptr);
}

TEST_CASE("arguments outlive what they were made from") {
  const std::string name(100, 'n');
  const ListOf<std::string_view> names = {std::string(name), "b"};
  const ListOf<AttributeProto> attributes = {{std::string(name), {std::string(name)}}};
  const Shape shape = {std::string(name)};
  const ModelOptions options = {.opset_imports = {make_opsetid(std::string(name), 1)}};

  const auto node = make_node("Op", names, {}, attributes);
  CHECK(node->input(0) == name);
  CHECK(node->attribute(0).name() == name);
  CHECK(node->attribute(0).strings(0) == name);
  CHECK(detail::proto_of(shape)->dim(0).dim_param() == name);
  CHECK(make_model(Document<GraphProto>(), options)->opset_import(0).domain() == name);
}

TEST_CASE("weights reach the model without a copy") {
  const std::vector<float> lent(4);
  std::vector<float> given(4);
  const void* given_data = given.data();
  const auto model = make_model(
      make_graph({make_node("Constant", {}, {"c"},
                            {{"value", must(make_tensor("", FLOAT, {4}, borrow(lent)))}})},
                 "g", {}, {}, {must(make_tensor("w", FLOAT, {4}, Bytes(std::move(given))))}));
  const void* constant = model->graph().node(0).attribute(0).t().raw_data().data();
  const void* initializer = model->graph().initializer(0).raw_data().data();
  CHECK(constant == lent.data());
  CHECK(initializer == given_data);
}

TEST_CASE("only a Bytes is raw data") {
  const std::vector<std::uint8_t> values = {1, 2};
  const auto typed = must(make_tensor("t", TensorProto::UINT8, {2}, values));
  CHECK(elements_of(typed->int32_data()) == std::vector<std::int32_t>{1, 2});
  CHECK_FALSE(typed->has_raw_data());
  CHECK(must(make_tensor("t", TensorProto::UINT8, {2}, Bytes(values)))->raw_data() == "\1\2");
}

TEST_CASE("encoded floats keep their codes, and 6-bit ones take a value each") {
  const std::vector<Float8E8M0> powers = {{0}, {255}};
  CHECK(elements_of(must(make_tensor("t", TensorProto::FLOAT8E8M0, {2}, powers))->int32_data()) ==
        std::vector<std::int32_t>{0, 255});
  CHECK(elements_of(
            must(make_tensor("t", TensorProto::FLOAT6E2M3, {3}, {1, -7.5, 99}))->int32_data()) ==
        std::vector<std::int32_t>{8, 63, 31});
}

TEST_CASE("make_tensor refuses what disagrees") {
  constexpr auto invalid = ErrorCode::invalid_tensor;
  check_fails(make_tensor("w", FLOAT, {2, 2}, {1, 2, 3}), invalid,
              "'w': its shape needs 4 values, not 3");
  check_fails(make_tensor("w", FLOAT, {}, {}), invalid, "1 values, not 0");
  check_fails(make_tensor("w", FLOAT, {1}, Bytes("abc", 3)), invalid, "4 bytes, not 3");
  check_fails(make_tensor("w", FLOAT, {-1}, {}), invalid, "negative");
  check_fails(make_tensor("w", 99, {}, {1}), invalid, "99 is unknown");
  check_fails(make_tensor("w", FLOAT, {}, {"a"}), invalid, "FLOAT cannot hold strings");
  check_fails(make_tensor("w", FLOAT, {}, std::vector<std::complex<float>>(1)), invalid, "complex");
  check_fails(make_tensor("w", TensorProto::COMPLEX64, {2}, {1, 2, 3}), invalid, "not 3");
  check_fails(make_tensor("w", TensorProto::STRING, {}, {1}), invalid, "cannot hold numbers");
  check_fails(make_tensor("w", TensorProto::STRING, {}, {"a", "b"}), invalid, "not 2");
  check_fails(make_tensor("w", TensorProto::STRING, {0}, Bytes()), invalid, "raw_data");
  check_fails(make_tensor("w", TensorProto::INT4, {2}, {7, 8}), ErrorCode::invalid_argument,
              "element 1 does not fit INT4");
  check_fails(make_tensor("w", TensorProto::INT64, {2}, {-1, ~std::uint64_t{0}}),
              ErrorCode::invalid_argument, "element 1 does not fit");
}

TEST_CASE("containers refuse what disagrees") {
  constexpr auto invalid = ErrorCode::invalid_argument;
  const Document<TensorProto> tensor;
  const auto one = must(make_sequence("s", SequenceProto::TENSOR, {tensor}));
  check_fails(make_sequence("s", SequenceProto::TENSOR, {tensor, one}), invalid,
              "TENSOR and cannot hold a SequenceProto");
  check_fails(make_optional("o", OptionalProto::UNDEFINED, tensor), invalid, "cannot hold");
  check_fails(make_map("m", FLOAT, {1}, one), invalid, "cannot have keys of FLOAT");
  check_fails(make_map("m", TensorProto::INT64, {"a"}, one), invalid, "are not INT64");
  check_fails(make_map("m", TensorProto::STRING, {0}, one), invalid, "are not STRING");
  check_fails(make_map("m", TensorProto::STRING, {}, one), invalid, "0 keys for 1 values");
}

TEST_CASE("attributes are looked up by type, with a default") {
  const auto node = make_node("Op", {}, {},
                              {{"i", -300},
                               {"f", 0.5},
                               {"s", "text"},
                               {"ints", {1, 300}},
                               {"strings", {"a"}},
                               {"t", must(make_tensor("w", FLOAT, {}, {1}))},
                               {"graphs", {make_graph({}, "g", {}, {})}},
                               {"twice", 1},
                               {"twice", 2},
                               make_attribute_ref("ref", AttributeProto::INT)});
  CHECK(must(get_node_attr_value<int>(node, "i", 7)) == -300);
  CHECK(must(get_node_attr_value<int>(node, "absent", 7)) == 7);
  CHECK(must(get_node_attr_value<bool>(node, "i")));
  CHECK(must(get_node_attr_value<double>(node, "f")) == 0.5);
  CHECK(must(get_node_attr_value<std::string>(node, "s", "other")) == "text");
  CHECK(must(get_node_attr_value<std::vector<int>>(node, "ints", {1, 1})) == std::vector{1, 300});
  CHECK(must(get_node_attr_value<std::vector<std::string_view>>(node, "strings")).at(0) == "a");
  CHECK(must(get_node_attr_value<const TensorProto*>(node, "t"))->name() == "w");
  CHECK(must(get_node_attr_value<std::vector<const GraphProto*>>(node, "graphs")).at(0)->name() ==
        "g");
  CHECK(find_attribute(node, "twice")->i() == 1);
  CHECK(find_attribute(node, "absent") == nullptr);

  constexpr auto invalid = ErrorCode::invalid_model;
  check_fails(get_node_attr_value<int>(node, "absent"), ErrorCode::not_found,
              "has no attribute 'absent'");
  check_fails(get_node_attr_value<int>(node, "twice"), invalid, "more than one");
  check_fails(get_node_attr_value<int>(node, "f", 7), invalid, "'f' is FLOAT, not INT");
  check_fails(get_node_attr_value<std::uint64_t>(node, "i"), invalid, "holds -300");
  check_fails(get_node_attr_value<std::vector<std::int8_t>>(node, "ints"), invalid, "holds 300");
  check_fails(get_node_attr_value<int>(node, "ref"), invalid, "refers to");
  check_fails(get_attribute_value(*find_attribute(node, "ref")), invalid, "refers to");
}

TEST_CASE("an attribute's error names its node, and an enum must have the value") {
  const auto node = make_node("Cast", {"x"}, {"y"}, {{"to", 999}, {"from", TensorProto::INT8}});
  CHECK(must(get_node_attr_value<TensorProto::DataType>(node, "from")) == TensorProto::INT8);
  check_fails(get_node_attr_value<TensorProto::DataType>(node, "to"), ErrorCode::invalid_model,
              "the 'Cast' node that makes 'y': attribute 'to' holds 999");
  enum class Wide : std::uint64_t {};
  check_fails(get_attribute_value<Wide>(make_attribute("a", -1)), ErrorCode::invalid_model,
              "holds -1");
  const auto named = make_node("Cast", {}, {"y"}, {{"to", 0.5}}, {.name = "c\n"});
  check_fails(get_node_attr_value<bool>(named, "to"), ErrorCode::invalid_model,
              R"(the 'Cast' node 'c\n': attribute 'to' is FLOAT)");
}

TEST_CASE("a model's opset is found under either name of the default domain") {
  const auto model =
      make_model(Document<GraphProto>(),
                 {.opset_imports = {make_opsetid("", 13), make_opsetid("ai.onnx.ml", 3),
                                    make_opsetid("ai.onnx", 21)}});
  CHECK(find_opset_version(*model) == 21);
  CHECK(find_opset_version(*model, "ai.onnx") == 21);
  CHECK(find_opset_version(*model, "ai.onnx.ml") == 3);
  CHECK_FALSE(find_opset_version(*model, "com.example").has_value());
}

TEST_CASE("new bytes replace a tensor's data wherever that was") {
  const auto expected = must(make_tensor("w", FLOAT, {2}, Bytes(std::vector<float>(2))));
  auto typed = must(make_tensor("w", FLOAT, {2}, {1, 2}));
  auto external = first_weight(*external_model("gone.data")).clone();
  for (TensorProto* tensor : {&*typed, &*external}) {
    const auto before = tensor->clone();
    check_fails(set_tensor_bytes(*tensor, Bytes("abc", 3)), ErrorCode::invalid_tensor,
                "8 bytes, not 3");
    CHECK((*tensor == *before));
    must(set_tensor_bytes(*tensor, Bytes(std::vector<float>(2))));
    CHECK((*tensor == *expected));
  }
}

TEST_CASE("an attribute's type or value may be left out") {
  const Document<TensorProto> tensor;
  const Document<SparseTensorProto> sparse;
  const Document<GraphProto> graph;
  const Document<TypeProto> type;
  const ListOf<AttributeProto> by_type = {
      {"", 0.0},    {"", 0},        {"", ""},   {"", tensor},   {"", graph},
      {"", {0.0}},  {"", {0}},      {"", {""}}, {"", {tensor}}, {"", {graph}},
      {"", sparse}, {"", {sparse}}, {"", type}, {"", {type}}};
  std::size_t number = 0;
  for (const AttributeProto& typed : by_type) {
    auto untyped = typed.clone();
    untyped->clear_type();
    CHECK(attribute_type_of(untyped) == typed.type());
    CHECK(must(get_attribute_value(untyped)).index() == ++number);
  }

  Document<AttributeProto> bare;
  CHECK(must(get_attribute_value(bare)).index() == 0);
  CHECK(must(get_attribute_value<std::vector<int>>(bare)).empty());
  check_fails(get_attribute_value<const GraphProto*>(bare), ErrorCode::invalid_model, "UNDEFINED");
  bare->set_type(AttributeProto::INT);
  CHECK(std::get<std::int64_t>(must(get_attribute_value(bare))) == 0);
  CHECK(must(get_attribute_value<int>(bare)) == 0);
}

TEST_CASE("IR versions cover the opsets that Python's table skips") {
  CHECK(must(find_min_ir_version_for({})) == 3);
  for (const auto& [opset, ir_version] : {std::pair{2, 3}, {3, 3}, {4, 3}, {27, 13}, {28, 13}}) {
    CHECK(must(find_min_ir_version_for({make_opsetid("", opset)})) == ir_version);
  }
  check_fails(find_min_ir_version_for({make_opsetid("", 29)}), ErrorCode::invalid_argument, "29");
  check_fails(find_min_ir_version_for({make_opsetid("", 0)}), ErrorCode::invalid_argument, "0");
  CHECK(must(find_min_ir_version_for({make_opsetid("", 13), make_opsetid("mine", 99)}, true)) == 7);

  const Document<GraphProto> graph;
  CHECK(make_model(graph, {.opset_imports = {make_opsetid("mine", 99), make_opsetid("", 13)}})
            ->ir_version() == 7);
  CHECK(make_model(graph, {.opset_imports = {make_opsetid("", 99)}})->ir_version() == IR_VERSION);
}

TEST_CASE("unknown element types have no facts") {
  for (const int unknown : {-1, 0, 29}) {
    CHECK(tensor_dtype_to_field(unknown).empty());
    CHECK(tensor_dtype_to_string(unknown).empty());
    CHECK(tensor_dtype_to_np_dtype(unknown).empty());
    CHECK(tensor_dtype_to_storage_tensor_dtype(unknown) == TensorProto::UNDEFINED);
  }
  CHECK(np_dtype_to_tensor_dtype("") == TensorProto::UNDEFINED);
  CHECK(np_dtype_to_tensor_dtype("strange") == TensorProto::UNDEFINED);
  CHECK(np_dtype_to_tensor_dtype("str96") == TensorProto::STRING);
}

Document<OperatorSetProto> sample_operator_set() {
  return make_operator_set(
      "", 13,
      {make_operator("Add", 7), make_operator("Add", 13), make_operator("Add", 1, EXPERIMENTAL)},
      {.functions = {make_function("", "F", {}, {}, {}, {}),
                     make_function("", "F", {}, {}, {}, {}, {.overload = "o"})}});
}

TEST_CASE("an operator set is saved, loaded and searched") {
  const Scratch scratch;
  must(save(sample_operator_set(), scratch / "set.pb"));
  const auto set = must(load<OperatorSetProto>(scratch / "set.pb"));
  must(validate_operator_set(set));
  CHECK(set->magic() == "ONNXOPSET");
  CHECK(set->ir_version() == 7);
  CHECK(find_operator(set, "Add")->since_version() == 13);
  CHECK(find_operator(set, "Add", 12)->since_version() == 7);
  CHECK(find_operator(set, "Add", 6)->status() == EXPERIMENTAL);
  CHECK(find_operator(set, "Add", 0) == nullptr);
  CHECK(find_operator(set, "Sub") == nullptr);
  CHECK(find_function(set, "F") == &set->functions(0));
  CHECK(find_function(set, "F", "o") == &set->functions(1));
  CHECK(find_function(set, "G") == nullptr);
}

TEST_CASE("each fault of an operator set is found and placed") {
  auto set = sample_operator_set();
  // Each fault comes earlier in the set than the one before it, and so is the first.
  const auto check_fault = [&](std::string_view path, std::string_view words) {
    const Result<void> result = validate_operator_set(set);
    check_fails(result, ErrorCode::invalid_model, words);
    CHECK(result.error().field_path() == path);
  };
  set->mutable_functions(1)->clear_overload();
  check_fault("functions[1]", "'F' is declared twice");
  set->mutable_functions(0)->clear_name();
  check_fault("functions[0]", "no name");
  set->mutable_operator_(2)->set_since_version(7);
  check_fault("operator[2]", "version 7 of 'Add' is declared twice");
  set->set_opset_version(12);
  check_fault("operator[1]", "newer than the set's version 12");
  set->mutable_operator_(0)->clear_op_type();
  check_fault("operator[0]", "no op_type");
  set->clear_ir_version();
  check_fault("ir_version", "no IR version");
  set->set_magic("ONNX");
  check_fault("magic", "'ONNX', not 'ONNXOPSET'");
}

/// A range that makes each node when it is asked for, and keeps none.
struct NodeMaker {
  struct Cursor {
    using value_type = Document<NodeProto>;
    int at;
    value_type operator*() const { return make_node("Relu", {}, {std::to_string(at)}); }
    void operator++() { ++at; }
    bool operator==(const Cursor&) const = default;
  };
  static Cursor begin() { return {0}; }
  static Cursor end() { return {2}; }
};

TEST_CASE("make_graph refers to parts that last, and copies those that do not") {
  const auto expected =
      make_graph({make_node("Relu", {}, {"0"}), make_node("Relu", {}, {"1"})}, "g", {}, {});
  CHECK(*make_graph(NodeMaker(), "g", {}, {}) == *expected);
  CHECK(*make_graph(ListOf<NodeProto>(NodeMaker()), "g", {}, {}) == *expected);
  CHECK(&*detail::Parts<NodeProto>(expected->node()).begin() == &expected->node(0));
}

TEST_CASE("make_graph takes whatever converts to a list") {
  struct Nodes {
    operator ListOf<NodeProto>() const { return {make_node("Relu", {}, {"0"})}; }
  };
  CHECK(make_graph(Nodes(), "g", {}, {})->node(0).output(0) == "0");
}

TEST_CASE("each type of attribute has its own field") {
  CHECK(attribute_field(AttributeProto::UNDEFINED) == nullptr);
  for (int number = 1; number <= enum_max<AttributeProto::AttributeType>(); ++number) {
    const auto type = static_cast<AttributeProto::AttributeType>(number);
    const FieldDescriptor* field = attribute_field(type);
    REQUIRE(field != nullptr);
    CHECK(field->repeated == enum_name(type).ends_with('S'));
    const char* value = field->message_type ? "{}" : field->type == FieldType::bytes ? "''" : "0";
    const auto untyped = from_text<AttributeProto>(std::string(field->name) + ": " + value);
    CHECK(attribute_type_of(*untyped) == type);
    CHECK(must(get_attribute_value(*untyped)).index() == static_cast<std::size_t>(number));
  }
}

}  // namespace
}  // namespace onnxwire::test
