#include "pass/opset/step.hpp"

#include <algorithm>

#include "onnxwire/edit/fields.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::conversion {
namespace {

const AttributeSignature* declaration_in(const OperatorSignature& signature,
                                         std::string_view name) {
  for (const AttributeSignature& attribute : signature.attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

/// Defaults are single numbers and texts.
bool is_default(const AttributeProto& attribute, const AttributeSignature* declared) {
  if (declared == nullptr || !declared->default_value) return false;
  const AttributeProto& fallback = **declared->default_value;
  return attribute.i() == fallback.i() && attribute.f() == fallback.f() &&
         attribute.s() == fallback.s() && attribute.ints().empty() && fallback.ints().empty() &&
         attribute.ref_attr_name().empty();
}

bool takes_as_many(const std::vector<ParameterSignature>& parameters, std::size_t count) {
  return count <= parameters.size() ||
         (!parameters.empty() && parameters.back().arity >= ParameterSignature::Arity::variadic);
}

std::int32_t type_made_by(ProvenFacts& facts, const GraphNode& node,
                          const OperatorSignature& signature) {
  if (node.is_any("BitCast Cast")) return static_cast<std::int32_t>(int_attribute(node, "to"));
  if (node.is_any("ArgMax ArgMin NonZero Shape Size")) return TensorProto::INT64;
  if (node.is_any("Equal Greater GreaterOrEqual IsInf IsNaN Less LessOrEqual"))
    return TensorProto::BOOL;
  for (std::size_t i = 0; i < signature.inputs.size() && !signature.outputs.empty(); ++i) {
    if (signature.inputs[i].type == signature.outputs[0].type &&
        signature.inputs[i].arity != ParameterSignature::Arity::variadic_mixed)
      return facts.of(input_of(node, i)).element_type;
  }
  return 0;
}

std::optional<std::size_t> rank_made_by(ProvenFacts& facts, const GraphNode& node) {
  if (node.is_any("Flatten Gemm")) return 2;
  if (node.is("Reshape")) {
    const std::optional<Integers> length = facts.dims_of(input_of(node, 1));
    if (length && length->size() == 1 && length->front() <= 64) return length->front();
  }
  std::optional<std::size_t> rank = facts.of(input_of(node, 0)).rank();
  if (node.is_any(broadcasting_operators) || node.is("MatMul")) {
    for (const Value input : node.inputs) {
      const std::optional<std::size_t> own = facts.of(input).rank();
      rank = rank && own && (own != 1U || !node.is("MatMul")) ? std::max(rank, own) : std::nullopt;
    }
    return rank;
  }
  const bool keeps_rank =
      node.is_any(unary_operators) || node.is_any(image_operators) ||
      node.is_any(
          "Concat Dropout Hardmax LayerNormalization LogSoftmax Pad Resize Slice Softmax "
          "Split Tile Transpose") ||
      (node.is_any(reducing_operators) && int_attribute(node, "keepdims", 1) != 0);
  return keeps_rank ? rank : std::nullopt;
}

}  // namespace

Step::Step(GraphEditor& its_graph, ProvenFacts& its_facts, const GraphNode& its_node,
           std::int64_t next_opset, std::int64_t last_opset)
    : graph(its_graph),
      facts(its_facts),
      node(its_node),
      out(its_graph, its_node),
      written_for(next_opset),
      destination(last_opset),
      inputs_(its_node.inputs.begin(), its_node.inputs.end()) {}

NodeProto& Step::open_draft() {
  if (!draft_) draft_ = node.proto->clone();
  return *draft_;
}

void Step::set_input(std::size_t i, Value value) {
  if (input(i) == value) return;
  open_draft();
  inputs_.resize(std::max(inputs_.size(), i + 1));
  inputs_[i] = value;
}

bool Step::is_used(std::size_t output) const {
  return output_of(node, output) != nullptr && node.outputs[output]->is_used();
}

std::int32_t Step::type_of(Value value) {
  const std::int32_t type = facts.of(value).element_type;
  if (element_bits(type) >= 8 && element_kind(type) != ElementKind::complex) return type;
  refuse({type == 0 ? "the type of its data is unknown" : "its data is of an unusual type"});
  return TensorProto::FLOAT;
}

std::int64_t Step::rank_of(Value value) {
  const std::optional<std::size_t> rank = facts.of(value).rank();
  if (!rank) refuse({"the rank of its data is unknown"});
  return static_cast<std::int64_t>(rank.value_or(0));
}

Integers Step::constant_list(Value value, std::string_view what) {
  if (value == nullptr || facts.dims_of(value) == Integers{0}) return {};
  const std::optional<Integers> list = facts.integers_of(value);
  if (!list) refuse({"its ", quoted_name(what), " is no constant"});
  return list.value_or(Integers());
}

const AttributeProto* Step::attribute(std::string_view name) const {
  return find_attribute(draft(), name);
}

std::int64_t Step::integer(std::string_view name, std::int64_t otherwise) const {
  return attribute(name) != nullptr ? attribute(name)->i() : otherwise;
}

float Step::real(std::string_view name, float otherwise) const {
  return attribute(name) != nullptr ? attribute(name)->f() : otherwise;
}

std::string_view Step::text(std::string_view name, std::string_view otherwise) const {
  return attribute(name) != nullptr ? attribute(name)->s() : otherwise;
}

Integers Step::integers(std::string_view name) const {
  const AttributeProto* found = attribute(name);
  return found != nullptr ? Integers(found->ints().begin(), found->ints().end()) : Integers();
}

void Step::set(std::string_view name, const AttributeArgument& value) {
  set_attribute(open_draft(), name, value);
}

void Step::set(const AttributeProto& attribute) { set_attribute(open_draft(), attribute); }

void Step::drop(std::string_view name) {
  if (attribute(name) == nullptr) return;
  open_draft().mutable_attribute()->erase_if([&](const auto& one) { return one.name() == name; });
}

Value Step::add(std::string_view op_type, const Values& inputs, const Attributes& attributes) {
  const Value result = out.add(op_type, inputs, attributes);
  const std::optional<OperatorSignature> signature = Operators().find("", op_type, written_for);
  note_results(facts, *result->producer_node, signature ? &*signature : nullptr);
  return result;
}

Value Step::add_with_axes(std::string_view op_type, Value data, const Integers& axes) {
  const std::optional<OperatorSignature> signature = Operators().find("", op_type, written_for);
  return signature && declaration_in(*signature, "axes") != nullptr
             ? add(op_type, {data}, {{"axes", axes}})
             : add(op_type, {data, list(axes)});
}

Value Step::cast(Value value, std::int32_t data_type) {
  if (facts.of(value).element_type == data_type) return value;
  return add("Cast", {value}, {{"to", data_type}});
}

Value Step::size_along(Value value, std::int64_t axis) {
  const std::optional<std::size_t> position = facts.axis_of(value, axis);
  if (const auto size = position ? (*facts.of(value).shape)[*position].number() : std::nullopt)
    return list({*size});
  return add("Gather", {add("Shape", {value}),
                        list({position ? static_cast<std::int64_t>(*position) : axis})});
}

Value Step::number(Value like, double real) {
  const std::int32_t type = type_of(like);
  const bool is_real = element_kind(type) == ElementKind::floating;
  if (!is_real && real != 0) refuse({"its data is not floating-point"});
  return out.number(type, is_real ? real : 0);
}

void Step::rename_operator(std::string_view op_type) {
  open_draft().set_op_type(op_type);
  is_other_operator_ = true;
}

void Step::become(std::string_view op_type, const Values& inputs, const Attributes& attributes) {
  rename_operator(op_type);
  open_draft().clear_attribute();
  for (const AttributeProto& one : attributes) set(one);
  inputs_ = inputs;
}

void Step::give(std::size_t output, Value result) {
  if (output_of(node, output) != nullptr) results_.emplace_back(node.outputs[output], result);
  is_other_operator_ = true;
}

void Step::refuse(std::initializer_list<Word> why) {
  if (refusal.empty()) refusal = concat(why);
}

void Step::fit_signature(const OperatorSignature& from, const OperatorSignature* to) {
  if (is_other_operator_) return;
  if (to == nullptr) return refuse({"opset ", written_for, " has no such operator"});
  drop("consumed_inputs");  // A hint in the oldest opsets, which changed no result.
  for (const AttributeSignature& old : from.attributes) {
    const AttributeProto* given = attribute(old.name);
    const AttributeSignature* now = declaration_in(*to, old.name);
    if (now == nullptr && given != nullptr && is_default(*given, &old)) {
      drop(old.name);
    } else if (given != nullptr && (now == nullptr || now->type != old.type)) {
      refuse({"opset ", written_for, " lacks its attribute ", quoted_name(old.name)});
    } else if (given == nullptr && now != nullptr && now->type == old.type && old.default_value &&
               (!now->default_value || **now->default_value != **old.default_value)) {
      set(**old.default_value);
    }
  }
  while (!inputs_.empty() && inputs_.back() == nullptr) inputs_.pop_back();
  if (!takes_as_many(to->inputs, inputs_.size()) && takes_as_many(from.inputs, inputs_.size())) {
    const ParameterSignature& last = from.inputs[std::min(inputs_.size(), from.inputs.size()) - 1];
    refuse({"opset ", written_for, " lacks its input ", quoted_name(last.name)});
  }
  if (!takes_as_many(to->inputs, node.inputs.size())) open_draft();  // To drop the empty names.
  for (std::size_t i = 0; i < std::min(node.outputs.size(), from.outputs.size()); ++i) {
    if (takes_as_many(to->outputs, i + 1)) continue;
    if (node.outputs[i] != nullptr)
      refuse({"opset ", written_for, " lacks its output ", quoted_name(from.outputs[i].name)});
    open_draft();
  }
}

Result<bool> Step::finish() {
  if (!refusal.empty() || node.is_erased) return refusal.empty();
  if (!results_.empty()) graph.erase(node);
  for (const auto& [output, result] : results_) {
    // The last node of the expansion takes over the output, with its name.
    const GraphNode* maker = result->producer_node;
    if (maker == nullptr || maker->id < node.id || result->is_used() || maker->outputs.size() > 1) {
      ONNXWIRE_TRY(out.define(*output, "Identity", {result}));
      continue;
    }
    const Values inputs(maker->inputs.begin(), maker->inputs.end());
    graph.erase(*maker);
    ONNXWIRE_TRY(out.define(*output, maker->proto->op_type(), inputs, maker->proto->attribute()));
  }
  if (!results_.empty() || !draft_) return !results_.empty();
  if (!node.subgraphs.empty()) {
    refuse({"its graphs would have to change"});
    return false;
  }
  ONNXWIRE_TRY(out.replace(**draft_, inputs_));
  return true;
}

void note_results(ProvenFacts& facts, const GraphNode& node, const OperatorSignature* signature) {
  const std::optional<std::size_t> rank = rank_made_by(facts, node);
  const std::vector<SymbolicSize> unknown_sizes(rank.value_or(0));
  for (std::size_t i = 0; i < (node.is("Split") ? node.outputs.size() : 1); ++i) {
    const Value result = output_of(node, i);
    if (result == nullptr || signature == nullptr || facts.of(result).element_type != 0) continue;
    ValueFacts made = {type_made_by(facts, node, *signature)};
    if (rank) made.shape = unknown_sizes;
    facts.note(*result, made);
  }
}

std::optional<std::vector<double>> constant_reals(const Step& step, Value value) {
  const TensorProto* constant = value != nullptr ? step.graph.fixed_constant(*value) : nullptr;
  if (constant == nullptr || element_count(*constant).value_or(0) > 128) return std::nullopt;
  const Result<TensorView> view = view_tensor(*constant);
  auto reals = view ? view->to_vector<double>() : view.error();
  return reals ? std::optional(*std::move(reals)) : std::nullopt;
}

Value float_list(Step& step, const std::vector<float>& reals) {
  const std::int64_t dims[] = {std::ssize(reals)};
  return step.out.constant(
      make_raw_tensor(TensorProto::FLOAT, dims, {TensorProto::FLOAT, reals.data(), reals.size()})
          .value());
}

}  // namespace onnxwire::conversion
