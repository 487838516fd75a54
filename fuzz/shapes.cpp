// Shape inference: it ends on any model, its findings are safe to print, and its results can be
// written. Bytes rarely make a node that fits its operator, so most inputs are a list of choices
// from which such nodes are built.
#include <algorithm>
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include "onnxwire/onnxwire.hpp"
#include "onnxwire/operators.hpp"
#include "onnxwire/shapes.hpp"
#include "support.hpp"

namespace onnxwire::fuzz {
namespace {

class ModelMaker {
 public:
  explicit ModelMaker(std::string_view choices) : choices_(choices) {}

  Document<ModelProto> make() {
    Document<ModelProto> model;
    model->set_ir_version(10);
    const std::int64_t opset = one_of<std::int64_t>({27, 27, 21, 17, 13, 11, 10, 9, 8, 6, 1});
    for (const char* domain :
         {"", "ai.onnx.ml", "com.microsoft", "ai.onnx.preview", "ai.onnx.preview.training"}) {
      model->add_opset_import(make_opsetid(domain, opset));
    }
    opset_ = opset;
    GraphProto& graph = *model->mutable_graph();
    for (std::size_t count = 1 + below(4); count > 0; --count) add_input(graph);
    while (!choices_.empty()) add_node(graph, 0);

    // The same nodes again as a function that calls itself.
    FunctionProto& function = *model->add_functions();
    function.set_name("F");
    for (const auto& import : model->opset_import()) function.add_opset_import(import);
    for (const auto& input : graph.input()) function.add_input(input.name());
    function.add_output(names_.back());
    if (graph.node().size() % 4 == 0) {
      graph.add_node(make_node("F", {names_[0]}, {"called"}));
      for (const NodeProto& node : graph.node()) function.add_node(node);
    }
    return model;
  }

 private:
  std::size_t below(std::size_t count) {
    if (choices_.empty()) return 0;
    const auto byte = static_cast<unsigned char>(choices_.front());
    choices_.remove_prefix(1);
    return byte % count;
  }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  std::int64_t integer() {
    return one_of<std::int64_t>({1,
                                 0,
                                 -1,
                                 2,
                                 3,
                                 4,
                                 1,
                                 0,
                                 2,
                                 -2,
                                 -3,
                                 5,
                                 6,
                                 7,
                                 9,
                                 64,
                                 129,
                                 INT32_MAX,
                                 INT64_MAX,
                                 INT64_MIN,
                                 INT64_MIN + 1,
                                 std::int64_t{1} << 32});
  }

  float real() { return one_of({1.F, 2.F, .5F, 0.F, -1.F, .3F, 3e38F, NAN}); }

  std::string new_name() { return names_.emplace_back("v" + std::to_string(names_.size())); }
  std::string old_name() { return names_[names_.size() - 1 - below(names_.size())]; }

  void declare(ValueInfoProto& value) {
    TypeProto* type = value.mutable_type();
    if (below(12) == 1) type = type->mutable_optional_type()->mutable_elem_type();
    if (below(8) == 1) type = type->mutable_sequence_type()->mutable_elem_type();
    TypeProto::Tensor& tensor = *type->mutable_tensor_type();
    tensor.set_elem_type(one_of({0, 1, 1, 7, 7, 6, 9, 2, 8}));  // Every operator takes 0.
    if (below(8) == 1) return;
    TensorShapeProto& shape = *tensor.mutable_shape();
    for (std::size_t rank = below(6); rank > 0; --rank) {
      TensorShapeProto::Dimension& dimension = *shape.add_dim();
      dimension.set_dim_param(one_of({"a", "b", "c", "", "(a + 1) // 2", "min(a, b) % c", "\x1b"}));
      if (below(2) == 1) dimension.set_dim_value(integer());
    }
  }

  void add_input(GraphProto& graph) {
    ValueInfoProto& input = *graph.add_input();
    input.set_name(new_name());
    declare(input);
  }

  void fill(TensorProto& tensor) {
    tensor.set_data_type(one_of({7, 7, 7, 1, 9}));
    std::size_t count = 1;
    for (std::size_t rank = one_of<std::size_t>({1, 1, 0, 2}); rank > 0; --rank) {
      const std::size_t size = one_of<std::size_t>({1, 2, 3, 4, 0, 8});
      tensor.add_dims(static_cast<std::int64_t>(size));
      count *= size;
    }
    for (; count > 0; --count) {
      if (tensor.data_type() == TensorProto::INT64) tensor.add_int64_data(integer());
      if (tensor.data_type() == TensorProto::FLOAT) tensor.add_float_data(real());
      if (tensor.data_type() == TensorProto::BOOL) tensor.add_int32_data(below(2) == 1 ? 1 : 0);
    }
  }

  void fill(GraphProto& graph, const NodeProto& owner, int depth) {
    const std::size_t outer_names = names_.size();
    const std::size_t inputs = owner.op_type() == "If" ? 0 : owner.input().size();
    for (std::size_t i = 0; i < inputs; ++i) add_input(graph);
    for (std::size_t count = depth < 4 ? below(4) : 0; count > 0; --count)
      add_node(graph, depth + 1);
    const std::size_t outputs = owner.output().size() + (owner.op_type() == "Loop" ? 1 : 0);
    for (std::size_t i = 0; i < outputs; ++i) graph.add_output()->set_name(old_name());
    names_.resize(outer_names);
  }

  void add_attribute(NodeProto& node, const AttributeSignature& signature, int depth) {
    AttributeProto& attribute = *node.add_attribute();
    attribute.set_name(signature.name);
    attribute.set_type(signature.type);
    const AttributeProto::AttributeType type = signature.type;
    if (type == AttributeProto::INT) attribute.set_i(integer());
    if (type == AttributeProto::FLOAT) attribute.set_f(real());
    if (type == AttributeProto::TENSOR) fill(*attribute.mutable_t());
    if (type == AttributeProto::GRAPH) fill(*attribute.mutable_g(), node, depth);
    if (type == AttributeProto::STRING) {
      attribute.set_s(one_of({"none", "SAME_UPPER", "VALID", "bidirectional", "not_larger", "INT64",
                              "ij,jk", "...ii->...i", "a...b,...->b...", "i->ii"}));
    }
    if (type != AttributeProto::INTS && type != AttributeProto::FLOATS) return;
    for (std::size_t count = below(5); count > 0; --count) {
      if (type == AttributeProto::INTS) attribute.add_ints(integer());
      if (type == AttributeProto::FLOATS) attribute.add_floats(real());
    }
  }

  std::size_t count_for(const ParameterSignature& parameter) {
    return parameter.arity >= ParameterSignature::Arity::variadic ? parameter.least_count + below(4)
                                                                  : 1;
  }

  /// Half of the time, one of those that compute shapes.
  const OperatorSignature& some_operator() {
    static const std::vector<OperatorSignature> all = Operators().all();
    const std::size_t high = below(256);
    const OperatorSignature& any = all[(high * 256 + below(256)) % all.size()];
    const bool is_any = below(2) == 1;
    const std::string_view domain = is_any ? std::string_view(any.domain) : "";
    const std::string_view name =
        is_any ? std::string_view(any.name)
               : one_of({"Shape", "Shape", "Gather", "Concat", "Slice", "Reshape", "Add", "Sub",
                         "Mul", "Div", "Mod", "Max", "Min", "Cast", "Expand", "Range", "Loop"});
    const auto newer =
        std::partition_point(all.begin(), all.end(), [&](const OperatorSignature& s) {
          return std::tuple<std::string_view, std::string_view, std::int64_t>(
                     s.domain, s.name, s.since_version) <= std::tuple(domain, name, opset_);
        });
    return newer == all.begin() ? any : *(newer - 1);
  }

  void add_node(GraphProto& graph, int depth) {
    if (below(4) == 1) {
      TensorProto& tensor = *graph.add_initializer();
      tensor.set_name(new_name());
      return fill(tensor);
    }
    const OperatorSignature& signature = some_operator();
    NodeProto& node = *graph.add_node();
    node.set_domain(signature.domain);
    node.set_op_type(signature.name);
    for (const ParameterSignature& parameter : signature.inputs) {
      const bool is_left_out =
          parameter.arity == ParameterSignature::Arity::optional && below(2) == 0;
      for (std::size_t i = count_for(parameter); i > 0; --i)
        node.add_input(is_left_out ? "" : old_name());
    }
    for (const ParameterSignature& parameter : signature.outputs) {
      for (std::size_t i = count_for(parameter); i > 0; --i) node.add_output("");
    }
    for (const AttributeSignature& attribute : signature.attributes) {
      if (attribute.required || below(3) == 1) add_attribute(node, attribute, depth);
    }
    for (std::size_t i = 0; i < node.output().size(); ++i) node.set_output(i, new_name());
    if (below(8) != 1) return;
    graph.add_value_info()->set_name(names_.back());
    declare(*graph.mutable_value_info(graph.value_info().size() - 1));
  }

  std::string_view choices_;
  std::vector<std::string> names_;
  std::int64_t opset_ = 0;
};

void infer_and_write(ModelProto& model, bool ignores) {
  const InferredShapes shapes = *infer_shapes(
      model, {.ignore_declared_shapes = ignores, .count_totals = true, .max_expansion = 20'000});
  for (const Finding& finding : shapes.report().findings)
    require(finding.message == escape_for_terminal(finding.message), "findings are safe to print");
  require(write_shapes(model, shapes).has_value(), "what was inferred can be written");
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  const std::string_view input = fuzz::as_text(data, size);
  if (auto parsed = parse(Bytes(std::string(input))))
    fuzz::infer_and_write(parsed->root(), size % 2 == 1);
  fuzz::infer_and_write(fuzz::ModelMaker(input.substr(0, 200)).make().root(), size % 2 == 1);
  return 0;
}
