// The engine's part for the model's own functions. A body is inferred anew for each call.
#include "shape/inference/engine.hpp"

namespace onnxwire::detail::inference {

Engine::Domains Engine::domains_of(const Repeated<OperatorSetIdProto>& imports) {
  Domains domains;
  for (const OperatorSetIdProto& import : imports) {
    Domain& domain =
        is_default_domain(import.domain()) ? domains.standard : domains.others[import.domain()];
    domain.opset = import.version();
  }
  return domains;
}

void Engine::infer_function(std::size_t position, Call* call) {
  const FunctionProto& function = model_.functions()[position];
  FunctionState& state = function_states_[position];
  const Expansion expansion(*this, call != nullptr);
  // The structural check reports recursion.
  if (call != nullptr && (state.is_running || !can_nest(call->place) || !can_expand(call->place))) {
    ++work_.uncounted_nodes;
    return;
  }
  if (!state.domains) state.domains = domains_of(function.opset_import());
  const auto charged = [&](std::string_view name) {
    store.steps += 1 + name.size() / Store::bytes_in_a_step;
    return name;
  };

  ValueNames values;
  Frame frame = {*state.domains, values, &function};
  if (call != nullptr) {
    auto& attributes = frame.attributes.emplace();
    for (const AttributeProto& fallback : function.attribute_proto())
      attributes[charged(fallback.name())] = &fallback;
    for (const auto& [name, value] : call->attributes) attributes[name] = value;
    for (std::size_t i = 0; i < function.input().size(); ++i)
      values.set(charged(function.input(i)), call->has(i) ? call->inputs[i] : nullptr);
  }
  Level level;
  for (const ValueInfoProto& declared : function.value_info()) {
    charged(declared.name());
    level.declared.add(declared);
  }

  Frame* const caller = std::exchange(frame_, &frame);
  state.is_running = true;
  state.is_checked = state.is_checked || !is_trial_;
  ++nesting_;
  const Place root;
  infer_nodes(function.node(), root.in("functions", position), level);
  for (std::size_t i = 0;
       call != nullptr && i < std::min(call->outputs.size(), function.output().size()); ++i) {
    if (const Value* result = find_value(function.output(i))) call->outputs[i] = *result;
  }
  --nesting_;
  state.is_running = false;
  frame_ = caller;
}

}  // namespace onnxwire::detail::inference
