// Renaming values.
#include <map>
#include <set>

#include "onnxwire/edit/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

using SameNamed = std::vector<const GraphValue*>;

Result<void> rename_each(GraphEditor& graph, const SameNamed& values, std::string_view name) {
  for (const GraphValue* value : values) ONNXWIRE_TRY(graph.rename(*value, name));
  return {};
}

/// Makes the changes in turn. A value that is in the way, and that a later change renames, waits
/// for that under a fresh name.
Result<void> rename_in_turn(GraphEditor& graph, const std::vector<NameChange>& changes) {
  std::multiset<std::string_view> later;
  for (const NameChange& change : changes) later.insert(change.from);
  std::map<std::string_view, SameNamed> waiting;
  std::set<std::string_view> renamed;
  for (const auto& [from, to] : changes) {
    later.erase(later.find(from));
    auto entry = waiting.extract(from);
    const Result<SameNamed> values = entry ? std::move(entry.mapped()) : graph.find_all(from);
    if (!renamed.insert(from).second && !values)
      return failure(ErrorCode::invalid_argument, {quoted_name(from), " is given two new names"});
    ONNXWIRE_TRY(values);
    if (later.contains(to) && !waiting.contains(to) && !rename_each(graph, *values, to)) {
      ONNXWIRE_TRY_VALUE(waiting[to], graph.find_all(to));
      ONNXWIRE_TRY(rename_each(graph, waiting[to], graph.fresh_name(to + "_waiting")));
    }
    ONNXWIRE_TRY(rename_each(graph, *values, to));
  }
  return {};
}

}  // namespace

Result<void> pass::rename_value(GraphEditor& graph, std::string_view from, std::string_view to) {
  ONNXWIRE_TRY_VALUE(const SameNamed& values, graph.find_all(from));
  return rename_each(graph, values, to);
}

Result<void> rename_value(ModelProto& model, std::string_view from, std::string_view to) {
  return edit_graph(model, [&](GraphEditor& graph) { return pass::rename_value(graph, from, to); });
}

Result<void> rename_values(ModelProto& model, const std::vector<NameChange>& changes) {
  return edit_graph(model, [&](GraphEditor& graph) { return rename_in_turn(graph, changes); });
}

}  // namespace onnxwire
