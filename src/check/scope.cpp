#include "check/scope.hpp"

namespace onnxwire::detail {

bool Definition::is_ready() const { return !node || *node < scope->current_node; }

Scope::~Scope() {
  for (; table_.definitions.size() > first_definition_; table_.definitions.pop_back()) {
    *table_.definitions.back().entry = table_.definitions.back().hidden;
  }
}

std::pair<Definition*, bool> Scope::define(std::string_view name) {
  Definition*& entry = table_.innermost[name];
  if (entry != nullptr && entry->scope == this) return {entry, false};
  Definition& added = table_.definitions.emplace_back();
  added.scope = this;
  added.hidden = entry;
  // The scopes around this one stay at their current nodes for as long as it lives.
  added.hidden_ready = entry == nullptr || entry->is_ready() ? entry : entry->hidden_ready;
  added.entry = &entry;
  entry = &added;
  return {entry, true};
}

Definition* Scope::innermost(std::string_view name) const {
  const auto found = table_.innermost.find(name);
  return found == table_.innermost.end() ? nullptr : found->second;
}

Definition* Scope::resolve(std::string_view name) const {
  Definition* found = innermost(name);
  if (found == nullptr || found->is_ready() || found->hidden_ready == nullptr) return found;
  return found->hidden_ready;
}

}  // namespace onnxwire::detail
