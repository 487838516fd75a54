#include "onnxwire/edit/values.hpp"

#include "base/strings.hpp"
#include "edit/changes.hpp"
#include "edit/run_edit.hpp"
#include "edit/value_finder.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

Error name_is_taken(const Wiring::Value& value, std::string_view name) {
  return failure(ErrorCode::invalid_argument, {"cannot rename ", quoted_name(value.name), " to ",
                                               quoted_name(name), ": another value has that name"});
}

/// Whether no other value that shares a name space with `value` will have its new name.
bool new_name_is_free(const ModelProto& model, const Changes& changes, Wiring::Id value) {
  const Wiring& wiring = changes.wiring();
  const std::string_view name = changes.name_of(value);
  const Wiring::Id home = wiring.value(value).scope;
  const Wiring::Id namesake = wiring.find_own(home, name);
  if (namesake != Wiring::none && !changes.is_renamed(namesake)) return false;
  if (changes.holder_of(home, name) != value) return false;
  for (auto scope = wiring.scope(home).parent; scope != Wiring::none;
       scope = wiring.scope(scope).parent) {
    if (changes.holder_of(scope, name) != Wiring::none) return false;
  }
  if (home != Wiring::root_scope) return true;
  for (std::size_t step = 0; step < model.training_info().size(); ++step) {
    if (changes.holder_of(wiring.algorithm_scope(step), name) != Wiring::none) return false;
  }
  return true;
}

Result<void> rename_all(ModelProto& model, const std::vector<NameChange>& renamings) {
  Changes changes(model);
  ValueFinder finder(changes.wiring());
  std::vector<Wiring::Id> renamed;
  for (const auto& [from, to] : renamings) {
    ONNXWIRE_TRY_VALUE(const std::vector<Wiring::Id> values, finder.all(from));
    if (to.empty()) {
      return failure(ErrorCode::invalid_argument,
                     {"the new name for ", quoted_name(from), " is empty"});
    }
    if (changes.is_renamed(values[0])) {
      return failure(ErrorCode::invalid_argument, {quoted_name(from), " is given two new names"});
    }
    if (from == to) continue;
    for (const Wiring::Id value : values) changes.rename(value, to);
    renamed.insert(renamed.end(), values.begin(), values.end());
  }
  for (const Wiring::Id value : renamed) {
    if (new_name_is_free(model, changes, value)) continue;
    return name_is_taken(changes.wiring().value(value), changes.name_of(value));
  }
  return changes.apply();
}

Result<void> replace_all(ModelProto& model, const std::vector<Replacement>& replacements) {
  Changes changes(model);
  const Wiring& wiring = changes.wiring();
  ValueFinder finder(wiring);
  std::vector<bool> is_replaced(wiring.value_count());
  for (const auto& [from, to] : replacements) {
    ONNXWIRE_TRY_VALUE(const Wiring::Id old, finder.one(from));
    ONNXWIRE_TRY_VALUE(const Wiring::Id heir, finder.seen_from(wiring.value(old).scope, to));
    if (is_replaced[old]) {
      return failure(ErrorCode::invalid_argument, {quoted_name(from), " is replaced twice"});
    }
    is_replaced[old] = true;
    if (old != heir) changes.redirect(old, heir);
  }
  return changes.apply();
}

}  // namespace
}  // namespace detail

Result<void> rename_value(ModelProto& model, std::string_view from, std::string_view to) {
  return detail::run_edit(model, [&] {
    return detail::rename_all(model, {{std::string(from), std::string(to)}});
  });
}

Result<void> rename_values(ModelProto& model, const std::vector<NameChange>& changes) {
  return detail::run_edit(model, [&] { return detail::rename_all(model, changes); });
}

Result<void> replace_all_uses(ModelProto& model, std::string_view from, std::string_view to) {
  return detail::run_edit(model, [&] {
    return detail::replace_all(model, {{std::string(from), std::string(to)}});
  });
}

Result<void> replace_all_uses(ModelProto& model, const std::vector<Replacement>& replacements) {
  return detail::run_edit(model, [&] { return detail::replace_all(model, replacements); });
}

}  // namespace onnxwire
