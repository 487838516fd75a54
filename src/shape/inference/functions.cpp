// The engine's part for the model's own functions. A body is inferred anew for each call.
#include "shape/inference/engine.hpp"

namespace onnxwire::detail::inference {

void Engine::infer_function(const GraphScope& body, Call* call) {
  const std::size_t position = body.id - 1;
  FunctionState& state = functions_[position];
  const Expansion expansion(*this, call != nullptr);
  // The structural check reports recursion.
  if (call != nullptr && (state.is_running || !can_nest(call->place) || !can_expand(call->place))) {
    ++work_.uncounted_nodes;
    return;
  }
  Arguments arguments;
  if (call != nullptr) {
    for (const AttributeProto& fallback : body.function->attribute_proto()) {
      store.steps += 1 + fallback.name().size() / Store::bytes_in_a_step;
      arguments[fallback.name()] = &fallback;
    }
    for (const auto& [name, value] : call->attributes) arguments[name] = value;
    store.steps += body.inputs.size();
    for (std::size_t i = 0; i < body.inputs.size(); ++i) {
      if (body.inputs[i] != nullptr)
        outcome_.values[body.inputs[i]->id] = call->has(i) ? call->inputs[i] : nullptr;
    }
  }

  const Arguments* const outer = std::exchange(arguments_, call != nullptr ? &arguments : nullptr);
  state.is_running = true;
  state.is_checked = state.is_checked || !is_trial_;
  ++nesting_;
  const Place root;
  infer_nodes(body, root.in("functions", position));
  const std::size_t count = call != nullptr ? call->outputs.size() : 0;
  for (std::size_t i = 0; i < std::min(count, body.outputs.size()); ++i) {
    if (const Value* result = value_of(body.outputs[i])) call->outputs[i] = *result;
  }
  forget_values(body);
  --nesting_;
  state.is_running = false;
  arguments_ = outer;
}

}  // namespace onnxwire::detail::inference
