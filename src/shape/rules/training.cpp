// Optimizers and gradients.
#include <algorithm>

#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// After a rate and a count, the inputs are equal groups: tensors, their gradients, and then state.
/// The outputs are the same without the gradients.
template <std::size_t Groups>
void infer_optimizer(Call& call) {
  const std::size_t count = (call.inputs.size() - 2) / Groups;
  if (call.inputs.size() != 2 + count * Groups || call.outputs.size() != count * (Groups - 1))
    return call.fail({"it needs ", Groups, " inputs and ", Groups - 1, " outputs for each tensor"});
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const Value& old = call.input(2 + (i < count ? i : i + count));
    call.output(i) = tensor_value(old.element_type, old.shape);
  }
}

void infer_gradient(Call& call) {
  for (std::size_t i = 0; i < call.outputs.size(); ++i)
    call.output(i) = tensor_value(call.input(i).element_type, call.shape(i));
}

constexpr const char* training_domain = "ai.onnx.preview.training";

constexpr RuleRow training_table[] = {
    {"Adagrad Momentum", infer_optimizer<3>, training_domain},
    {"Adam", infer_optimizer<4>, training_domain},
    {"Gradient", infer_gradient, training_domain},
};

}  // namespace

std::span<const RuleRow> training_rules() { return training_table; }

}  // namespace onnxwire::detail::inference
