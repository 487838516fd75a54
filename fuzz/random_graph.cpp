#include "random_graph.hpp"

#include <algorithm>
#include <numeric>

#include "onnxwire/error_text.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/shapes.hpp"

namespace onnxwire::fuzz {
namespace {

using Integers = std::vector<std::int64_t>;
using Names = std::vector<std::string>;

/// A value, with its shape at one set of sizes.
struct Known {
  std::string name;
  std::int32_t type;
  Integers dims;
  bool is_exact;  ///< No pass may round it, so a comparison or a Cast can take it.

  std::int64_t rank() const { return std::ssize(dims); }
};

class GraphMaker {
 public:
  explicit GraphMaker(const test::Choose& choose) : choose_(choose) {
    const Dim batch = pick<Dim>({"batch", 1, 2});
    const Dim length = pick<Dim>({"length", "length", 3});
    model_ = make_model(
        make_graph({}, "g",
                   {make_tensor_value_info("x", TensorProto::FLOAT, {batch, length, 4}),
                    make_tensor_value_info("y", TensorProto::FLOAT, {batch, length}),
                    make_tensor_value_info("image", TensorProto::FLOAT, {batch, 2, "height", 3})},
                   {}),
        {.opset_imports = {make_opsetid("", 20)}});
    graph_ = model_->mutable_graph();
    for (const char* input : {"x", "y", "image"}) accept(input, true);
  }

  Document<ModelProto> make() {
    for (std::size_t count = 3 + choose_(14); count > 0; --count) {
      const std::size_t before = model_->graph().node().size();
      is_exact_ = true;
      const Known data = choose_(8) == 0 ? weight() : recent();
      const std::string result = add_any(data);
      if (accept(result, is_exact_ && data.is_exact)) continue;
      MutableRepeated<NodeProto>& nodes = *model_->mutable_graph()->mutable_node();
      nodes.remove_at(before, nodes.size() - before);
    }
    for (std::size_t i = 3; i < values_.size(); ++i) {
      if (i + 1 < values_.size() && choose_(4) != 0) continue;
      model_->mutable_graph()->add_output(make_tensor_value_info(
          values_[i].name, values_[i].type, std::vector<Dim>(values_[i].dims.size(), unknown_dim)));
    }
    return std::move(model_);
  }

 private:
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[choose_(choices.size())];
  }

  std::int64_t below(std::int64_t limit) {
    return static_cast<std::int64_t>(
        choose_(static_cast<std::size_t>(std::max<std::int64_t>(limit, 1))));
  }

  std::int64_t any_axis(std::int64_t rank) { return below(rank) - (choose_(3) == 0 ? rank : 0); }

  Known recent() {
    return values_[values_.size() - 1 - choose_(choose_(2) == 0 ? 1 : values_.size())];
  }

  bool accept(const std::string& name, bool is_exact) {
    ShapeOptions options = {{{"height", 5}}};
    for (const auto& dim : model_->graph().input(1).type().tensor_type().shape().dim()) {
      if (dim.has_dim_param())
        options.dimensions.emplace(dim.dim_param(), dim.dim_param() == "batch" ? 2 : 3);
    }
    const InferredShapes shapes = infer_shapes(model_, options).value();
    const auto type = shapes.type_of(name);
    if (!shapes.report().passed() || !type || !type->root().tensor_type().has_shape()) return false;
    Known known = {name, type->root().tensor_type().elem_type(), {}, is_exact};
    std::int64_t count = 1;
    for (const auto& dim : type->root().tensor_type().shape().dim()) {
      if (!dim.has_dim_value() || dim.dim_value() > 64) return false;
      count *= known.dims.emplace_back(dim.dim_value());
    }
    if (known.rank() > 5 || count > 2000) return false;
    values_.push_back(known);
    return true;
  }

  std::string fresh() { return concat({"v", ++name_count_}); }

  std::string add(std::string_view op_type, const Names& inputs,
                  const ListOf<AttributeProto>& attributes = {}) {
    std::string output = fresh();
    graph_->add_node(make_node(op_type, inputs, {output}, attributes));
    return output;
  }

  template <class Values>
  std::string constant(std::int32_t type, const Integers& dims, const Values& values) {
    Document<TensorProto> tensor = make_tensor(fresh(), type, dims, values).value();
    if (choose_(2) == 0) return add("Constant", {}, {{"value", tensor}});
    return std::string(graph_->add_initializer(tensor)->name());
  }

  std::string list(const Integers& values) {
    return constant(TensorProto::INT64, {std::ssize(values)}, values);
  }

  std::string filled(std::int32_t type, const Integers& dims, std::int64_t least = -2) {
    const bool is_uniform = choose_(3) == 0;
    Integers values(static_cast<std::size_t>(
        std::accumulate(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies<>())));
    if (type == TensorProto::BOOL) least = 0;
    std::int64_t next = below(5);
    for (std::int64_t& value : values) {
      value = least + next % (type == TensorProto::BOOL ? 2 : 5);
      if (!is_uniform) next = (next * 7 + 3) % 11;
    }
    return constant(type, dims, values);
  }

  Known weight() {
    Integers dims(choose_(4));
    for (std::int64_t& size : dims) size = 1 + below(4);
    const std::int32_t type = choose_(3) == 0 ? TensorProto::INT64 : TensorProto::FLOAT;
    return {filled(type, dims), type, dims, true};
  }

  /// Another value of the type, or a constant that broadcasts to it.
  std::string partner_of(const Known& data) {
    const Known other = recent();
    if (other.type == data.type && choose_(3) != 0) {
      is_exact_ = is_exact_ && other.is_exact;
      return other.name;
    }
    Integers dims(data.dims.begin() + below(data.rank() + 1), data.dims.end());
    for (std::int64_t& size : dims) size = choose_(3) == 0 ? size : 1;
    return filled(data.type, dims);
  }

  /// A list of one size, computed in one of the ways that exporters have.
  std::string size_of(const Known& data, std::int64_t axis) {
    const std::size_t way = choose_(5);
    if (way == 0) return add("Shape", {data.name}, {{"start", axis}, {"end", axis + 1}});
    const std::string shape = add("Shape", {data.name});
    if (way == 1) return add("Slice", {shape, list({axis}), list({axis + 1})});
    std::string size = add("Gather", {shape, constant(TensorProto::INT64, {}, Integers{axis})});
    if (way == 2) {
      const std::int32_t type = pick({TensorProto::INT32, TensorProto::FLOAT});
      size = add("Cast", {add("Cast", {size}, {{"to", type}})}, {{"to", TensorProto::INT64}});
    }
    return add("Unsqueeze", {size, list({0})});
  }

  std::string any_size() {
    const Known data = recent();
    return data.dims.empty() || choose_(3) == 0 ? list({below(5) - 1})
                                                : size_of(data, below(data.rank()));
  }

  std::string add_reshape(const Known& data) {
    Names sizes;
    for (std::int64_t axis = 0; axis < data.rank(); ++axis) {
      const std::int64_t size = data.dims[static_cast<std::size_t>(axis)];
      const std::size_t way = choose_(10);
      if (way == 0) sizes.push_back(list({1}));
      if (way == 1 && size == 4) {
        sizes.insert(sizes.end(), {list({2}), list({2})});
        continue;
      }
      const std::string own = way == 2   ? list({0})
                              : way == 3 ? any_size()
                              : way < 6  ? list({size})
                                         : size_of(data, axis);
      if (way > 3 && !sizes.empty() && choose_(4) == 0) {
        sizes.back() = add("Mul", {sizes.back(), own});
      } else {
        sizes.push_back(own);
      }
    }
    if (sizes.empty()) sizes.push_back(list({1}));
    if (choose_(4) == 0) std::swap(sizes[choose_(sizes.size())], sizes.back());
    if (choose_(2) == 0) sizes[choose_(sizes.size())] = list({-1});
    return add("Reshape", {data.name, add("Concat", sizes, {{"axis", 0}})},
               {{"allowzero", choose_(4) == 0 ? 1 : 0}});
  }

  std::string add_convolution(const Known& data) {
    const bool is_transposed = choose_(3) == 0;
    const std::int64_t groups = 1 + below(2), stride = 1 + below(2);
    Names inputs = {data.name, filled(TensorProto::FLOAT, {2, 2 / groups, 1 + below(3), 1})};
    if (choose_(2) == 0) inputs.push_back(filled(TensorProto::FLOAT, {2}));
    std::string result = add(is_transposed ? "ConvTranspose" : "Conv", inputs,
                             {{"group", groups}, {"strides", {stride, 1}}});
    for (std::size_t count = choose_(3); count > 0; --count) {
      const auto each = [&] { return filled(TensorProto::FLOAT, {2}, 1); };
      const std::string operand =
          filled(TensorProto::FLOAT, pick<Integers>({{}, {2, 1, 1}, {3}}), 1);
      result = choose_(3) == 0 ? add("BatchNormalization", {result, each(), each(), each(), each()})
               : choose_(3) == 0 ? add(pick({"Add", "Mul", "Sub"}), {operand, result})
                                 : add(pick({"Add", "Div", "Mul", "Sub"}), {result, operand});
    }
    return result;
  }

  /// A graph that gives `data` back, changed, in its shape. It reads that under the name `source`.
  Document<GraphProto> subgraph_on(const Known& data, const std::string& source) {
    Document<GraphProto> inner = make_graph({}, fresh(), {}, {});
    GraphProto* const outer = std::exchange(graph_, &*inner);
    std::string result = add(pick({"Identity", "Neg", "Abs"}), {source});
    if (choose_(2) == 0) result = add(pick({"Add", "Mul"}), {result, filled(data.type, {})});
    if (choose_(3) == 0) result = add("Reshape", {result, add("Shape", {data.name})});
    inner->add_output(make_tensor_value_info(result, data.type, unknown_rank));
    graph_ = outer;
    return inner;
  }

  std::string add_control_flow(const Known& data) {
    if (choose_(3) != 0) {
      const std::string condition = add(pick({"Equal", "Less"}), {any_size(), any_size()});
      return add("If", {condition},
                 {{"then_branch", subgraph_on(data, data.name)},
                  {"else_branch", subgraph_on(data, data.name)}});
    }
    const Names inputs = {fresh(), fresh(), fresh()};
    Document<GraphProto> body = subgraph_on(data, inputs[2]);
    body->add_input(make_tensor_value_info(inputs[0], TensorProto::INT64, scalar_shape));
    body->add_input(make_tensor_value_info(inputs[1], TensorProto::BOOL, scalar_shape));
    body->add_input(make_tensor_value_info(inputs[2], data.type, unknown_rank));
    const std::string goes_on = fresh();
    body->add_node(make_node("Identity", {inputs[1]}, {goes_on}));
    body->mutable_output()->insert(
        0, make_tensor_value_info(goes_on, TensorProto::BOOL, scalar_shape));
    return add("Loop", {constant(TensorProto::INT64, {}, Integers{below(3)}), "", data.name},
               {{"body", body}});
  }

  std::string add_rounding(const Known& data) {
    is_exact_ = false;
    const std::int64_t axis = any_axis(data.rank());
    const std::int64_t last = data.dims.empty() ? 1 : data.dims.back();
    switch (choose_(7)) {
      case 0:
        return add(pick({"Gelu", "HardSwish", "Mish", "Sigmoid", "Tanh"}), {data.name});
      case 1:
        return add(pick({"LogSoftmax", "Softmax"}), {data.name}, {{"axis", axis}});
      case 2:
        return add("LayerNormalization", {data.name, filled(data.type, {last})},
                   {{"epsilon", 0.5F}});
      case 3:
        return add("MatMul",
                   {data.name, choose_(3) == 0 ? partner_of(data) : filled(data.type, {last, 2})});
      case 4:  // Without elements, the runtime ignores an axis that counts from the end.
        return add(pick({"ReduceMean", "ReduceSum"}), {data.name, list({below(data.rank())})},
                   {{"keepdims", below(2)}});
      default:
        return add_convolution(data.rank() == 4 && data.dims[1] == 2 ? data : values_[2]);
    }
  }

  std::string add_any(const Known& data) {
    const std::int64_t axis = any_axis(data.rank());
    const std::string& name = data.name;
    switch (choose_(22)) {
      case 0:
        return add(pick({"Abs", "Identity", "Neg", "Relu", "Dropout", "Not"}), {name});
      case 1:
      case 2:
        return add(pick({"Add", "Max", "Min", "Mul", "Sub", "And"}), {name, partner_of(data)});
      case 3: {
        Integers order(data.dims.size());
        std::iota(order.begin(), order.end(), 0);
        if (order.empty()) return add("Transpose", {name});
        std::swap(order[choose_(order.size())], order[choose_(order.size())]);
        return add("Transpose", {name}, {{"perm", order}});
      }
      case 4:
      case 5:
        return add_reshape(data);
      case 6:
        return add("Unsqueeze", {name, list({any_axis(data.rank() + 1)})});
      case 7:
        return choose_(2) == 0 ? add("Squeeze", {name, list({axis})})
                               : add("Flatten", {name}, {{"axis", axis}});
      case 8:
        return choose_(2) == 0 ? any_size() : add(pick({"Shape", "Size"}), {name});
      case 9:
        return add("Gather", {name, filled(TensorProto::INT64, pick<Integers>({{}, {1}, {1, 2}}))},
                   {{"axis", axis}});
      case 10:
        return add("Slice", {name, choose_(4) == 0 ? any_size() : list({below(4) - 1}),
                             choose_(3) == 0
                                 ? any_size()
                                 : list({pick<std::int64_t>({INT64_MAX, INT32_MAX, 3, 1, -1, -9})}),
                             list({axis}), list({pick({1, 1, 1, 2, -1})})});
      case 11:
        return add("Concat", {name, choose_(2) == 0 ? name : partner_of(data)}, {{"axis", axis}});
      case 12: {
        const Names parts = {fresh(), fresh()};
        graph_->add_node(make_node("Split", {name}, parts, {{"axis", axis}, {"num_outputs", 2}}));
        return parts[choose_(2)];
      }
      case 13:
        return add("Cast", {data.is_exact ? name : "x"},
                   {{"to", pick({TensorProto::FLOAT, TensorProto::INT64, TensorProto::INT32,
                                 TensorProto::DOUBLE, TensorProto::BOOL})}});
      case 14:
        return choose_(3) == 0 ? add("Tile", {name, list(Integers(data.dims.size(), 1 + below(2)))})
                               : add("Expand", {name, add("Shape", {recent().name})});
      case 15: {
        const std::string test = add(pick({"Equal", "Less", "GreaterOrEqual"}),
                                     {data.is_exact ? name : "y", filled(data.type, {})});
        return add("Where", {test, name, partner_of(data)});
      }
      case 16:
        return choose_(2) == 0 ? add("ConstantOfShape", {add("Shape", {name})})
                               : add("Range", {constant(TensorProto::INT64, {}, Integers{0}),
                                               add("Squeeze", {any_size()}),
                                               constant(TensorProto::INT64, {}, Integers{1})});
      case 17:
        return choose_(2) == 0 ? add("Pad", {name, list({below(2), below(2)}), "", list({axis})})
                               : add("Trilu", {name}, {{"upper", below(2)}});
      case 18:
        return add_control_flow(data);
      default:
        return add_rounding(data);
    }
  }

  const test::Choose& choose_;
  Document<ModelProto> model_;
  GraphProto* graph_ = nullptr;
  std::vector<Known> values_;
  std::size_t name_count_ = 0;
  bool is_exact_ = true;  // Of the value that is being made.
};

}  // namespace

Document<ModelProto> random_graph(const test::Choose& choose) { return GraphMaker(choose).make(); }

}  // namespace onnxwire::fuzz
