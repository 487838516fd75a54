#include "edit/weights.hpp"

#include "edit/needs.hpp"
#include "onnxwire/detail/constants.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {

const AttributeProto* constant_attribute_of(const Wiring& wiring, Wiring::Id value) {
  const Wiring::Id maker = wiring.value(value).producer;
  return maker == Wiring::none ? nullptr : constant_attribute(*wiring.node(maker).proto);
}

const TensorProto* dense_weight_of(const Wiring& wiring, Wiring::Id value) {
  if (wiring.value(value).producer == Wiring::none) return wiring.value(value).dense_initializer();
  const AttributeProto* attribute = constant_attribute_of(wiring, value);
  return attribute != nullptr && attribute->has_t() ? &attribute->t() : nullptr;
}

std::vector<bool> find_fixed_weights(const ModelProto& model, const Wiring& wiring) {
  std::vector<bool> is_fixed(wiring.value_count());
  for (Wiring::Id id = 0; id < wiring.value_count(); ++id) {
    const Wiring::Value& value = wiring.value(id);
    const Wiring::ScopeKind kind = wiring.scope(value.scope).kind;
    const bool is_made = value.producer != Wiring::none;
    // Before IR version 4 every initializer is listed as an input, and runtimes take it as fixed.
    const bool is_only_listed =
        model.ir_version() < 4 && kind == Wiring::ScopeKind::root && !is_made;
    is_fixed[id] = dense_weight_of(wiring, id) != nullptr && (!value.is_input || is_only_listed) &&
                   (!is_made || value.initializer == nullptr);
  }
  for (const Wiring::Id trained : trained_values(model, wiring)) is_fixed[trained] = false;
  return is_fixed;
}

bool describe_constant(TypeProto& type, const Wiring& wiring, Wiring::Id value) {
  const AttributeProto* attribute = constant_attribute_of(wiring, value);
  if (attribute == nullptr) {
    const Wiring::Value& own = wiring.value(value);
    if (own.initializer == nullptr || own.producer != Wiring::none) return false;
    describe_initializer(type, *own.initializer);
  } else if (attribute->has_t()) {
    describe_initializer(type, attribute->t());
  } else if (attribute->has_sparse_tensor()) {
    describe_initializer(type, attribute->sparse_tensor());
  } else {
    Document<TensorProto> tensor;
    fill_from_plain_constant(tensor, *attribute);
    describe_initializer(type, *tensor);
  }
  return true;
}

}  // namespace onnxwire::detail
