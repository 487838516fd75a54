// Making the readers of one value read another.
#include <utility>

#include "onnxwire/edit/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/graph_editor.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace {

/// Each use moves once, straight to the end of its chain of replacements.
Result<void> replace_in_chains(GraphEditor& graph, const std::vector<Replacement>& replacements) {
  std::vector<const GraphValue*> targets(graph.value_count()), replaced;
  for (const auto& [from, to] : replacements) {
    ONNXWIRE_TRY_VALUE(const GraphValue* old, graph.find_one(from));
    ONNXWIRE_TRY_VALUE(const GraphValue* target, graph.find_in(*old->scope, to));
    if (targets[old->id] != nullptr)
      return failure(ErrorCode::invalid_argument, {quoted_name(from), " is replaced twice"});
    if (old == target) continue;
    targets[old->id] = target;
    replaced.push_back(old);
  }
  for (const GraphValue* old : replaced) {
    const GraphValue* last = old;
    for (std::size_t steps = 0; targets[last->id] != nullptr; last = targets[last->id]) {
      if (++steps > replaced.size())
        return failure(ErrorCode::invalid_argument,
                       {"the replacements form a cycle through ", quoted_name(last->name)});
    }
    for (const GraphValue* link = old; link != last;) link = std::exchange(targets[link->id], last);
    ONNXWIRE_TRY(graph.replace_uses(*old, *last));
  }
  return {};
}

}  // namespace

Result<void> replace_all_uses(ModelProto& model, std::string_view from, std::string_view to) {
  return edit_graph(model, [&](GraphEditor& graph) {
    return replace_in_chains(graph, {{std::string(from), std::string(to)}});
  });
}

Result<void> replace_all_uses(ModelProto& model, const std::vector<Replacement>& replacements) {
  return edit_graph(model,
                    [&](GraphEditor& graph) { return replace_in_chains(graph, replacements); });
}

}  // namespace onnxwire
