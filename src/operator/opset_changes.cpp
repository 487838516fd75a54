// Which new versions of an operator leave its old nodes meaning the same.
#include <algorithm>

#include "onnxwire/operator_facts.hpp"
#include "onnxwire/operators.hpp"

namespace onnxwire {
namespace {

bool takes_the_same(const std::vector<ParameterSignature>& old,
                    const std::vector<ParameterSignature>& now) {
  if (now.size() < old.size()) return false;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const bool fits = i < old.size() ? now[i].name == old[i].name && now[i].arity == old[i].arity
                                     : now[i].arity == ParameterSignature::Arity::optional;
    if (!fits) return false;
  }
  return true;
}

bool has_the_same(const std::vector<AttributeSignature>& old,
                  const std::vector<AttributeSignature>& now) {
  std::size_t kept = 0;
  for (const AttributeSignature& attribute : now) {
    const auto was = std::find_if(old.begin(), old.end(),
                                  [&](const auto& one) { return one.name == attribute.name; });
    if (attribute.required && (was == old.end() || !was->required)) return false;
    if (was == old.end()) continue;
    const auto &before = was->default_value, &after = attribute.default_value;
    if (was->type != attribute.type || before.has_value() != after.has_value()) return false;
    if (before && after && **before != **after) return false;
    ++kept;
  }
  return kept == old.size();
}

}  // namespace

// Most new versions of an operator only add element types, or options whose defaults do as before.
bool keeps_its_meaning(std::string_view domain, std::string_view name, std::int64_t from,
                       std::int64_t to) {
  const auto old = Operators().find(domain, name, from), now = Operators().find(domain, name, to);
  if (!old || !now) return false;
  if (old->since_version == now->since_version) return true;
  // These changed in ways that their signatures do not show, and before opset 11 many more did.
  constexpr std::string_view changed[] = {"AveragePool", "GroupNormalization", "LpPool",
                                          "MaxPool",     "RoiAlign",           "Split"};
  if (!domain.empty() || from < 11 || to < from || now->deprecated) return false;
  return std::find(std::begin(changed), std::end(changed), name) == std::end(changed) &&
         takes_the_same(old->inputs, now->inputs) && takes_the_same(old->outputs, now->outputs) &&
         has_the_same(old->attributes, now->attributes);
}

}  // namespace onnxwire
