#include "onnxwire/pass_report.hpp"

#include <algorithm>

#include "graph/run_edit.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {
namespace {

void add_to_entry(std::vector<PassReport::Entry>& entries, std::string_view what,
                  std::string_view name) {
  auto entry = std::find_if(entries.begin(), entries.end(),
                            [&](const PassReport::Entry& one) { return one.what == what; });
  if (entry == entries.end()) entry = entries.insert(entry, {std::string(what), {}});
  if (!name.empty()) entry->names.emplace_back(name);
}

std::size_t count_all_nodes(const ModelProto& model) {
  std::size_t count = 0;
  walk<NodeProto>(model, [&](const NodeProto& /*node*/) { ++count; });
  return count;
}

}  // namespace

void PassReport::note_changed(std::string_view what, std::string_view name) {
  add_to_entry(changed, what, name);
}

void PassReport::note_left(std::string_view what, std::string_view name) {
  add_to_entry(left, what, name);
}

Result<PassReport> run_or_undo(ModelProto& model,
                               const std::function<Result<void>(PassReport&)>& pass) {
  return detail::run_edit(model, [&]() -> Result<PassReport> {
    if (!model.has_graph()) return Error(ErrorCode::invalid_model, "the model has no graph");
    const Document<ModelProto> old = model.clone();
    PassReport report = {count_all_nodes(model)};
    const Result<void> done = detail::catch_out_of_memory([&] { return pass(report); });
    if (!done) {
      // References into a model that the pass has not yet changed stay good.
      if (model != *old) model.copy_from(old);
      return done.error();
    }
    report.nodes_after = count_all_nodes(model);
    return report;
  });
}

}  // namespace onnxwire
