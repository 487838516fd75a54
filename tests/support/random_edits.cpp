#include "support/random_edits.hpp"

#include <optional>
#include <set>
#include <vector>

#include "onnxwire/check.hpp"
#include "onnxwire/edit.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/walk.hpp"
#include "support/meaning.hpp"

namespace onnxwire::test {
namespace {

class RandomEditor {
 public:
  explicit RandomEditor(const Choose& choose) : choose_(choose), model_(random_model(choose)) {}

  EditOutcome run(int count) {
    using Edit = Result<void> (RandomEditor::*)();
    const std::pair<const char*, Edit> edits[] = {
        {"rename", &RandomEditor::rename},       {"replace", &RandomEditor::replace},
        {"insert", &RandomEditor::insert},       {"remove", &RandomEditor::remove},
        {"add_output", &RandomEditor::expose},   {"remove_output", &RandomEditor::hide},
        {"prune", &RandomEditor::prune_it},      {"sort", &RandomEditor::shuffle_and_sort},
        {"dedupe", &RandomEditor::dedupe},       {"lift", &RandomEditor::lift},
        {"inline", &RandomEditor::inline_calls}, {"extract", &RandomEditor::cut},
        {"merge", &RandomEditor::join}};
    EditOutcome outcome;
    if (const std::string fault = first_error(); !fault.empty()) {
      outcome.broken_promise = "a random model is valid: " + fault + "\n" + printable_model(model_);
    }
    for (; count > 0 && outcome.broken_promise.empty() && all_nodes().size() < 400; --count) {
      const auto& [name, edit] = edits[choose_(std::size(edits))];
      const Document<ModelProto> before = model_->clone();
      feeds_ = feeds_for(model_, 100);
      meanings_ = meanings_in(model_, feeds_);
      expected_ = outputs_of(model_, meanings_);
      subject_.clear();
      const bool is_done = (this->*edit)().has_value();
      ++(is_done ? outcome.done : outcome.refused)[name];
      const std::string fault = is_done              ? fault_after_edit()
                                : *model_ == *before ? ""
                                                     : "a refusal changed it";
      if (fault.empty()) continue;
      outcome.broken_promise = name + (" " + subject_) + ": " + fault + "\n" +
                               printable_model(before) + "\n\nbecame\n\n" + printable_model(model_);
    }
    return outcome;
  }

 private:
  static Meanings feeds_for(const ModelProto& model, std::size_t first_meaning) {
    Meanings feeds;
    for (const ValueInfoProto& input : model.graph().input())
      feeds.emplace(input.name(), first_meaning++);
    if (model.ir_version() >= 4) return feeds;
    for (const TensorProto& tensor : model.graph().initializer())
      feeds.erase(std::string(tensor.name()));
    return feeds;
  }

  static Meanings outputs_of(const ModelProto& model, const Meanings& meanings) {
    Meanings outputs;
    for (const ValueInfoProto& output : model.graph().output()) {
      const auto found = meanings.find(output.name());
      outputs.emplace(output.name(), found == meanings.end() ? 0 : found->second);
    }
    return outputs;
  }

  std::string first_error() const {
    const CheckReport report = check(model_);
    for (const Finding& finding : report.findings) {
      if (finding.severity == Severity::error) return finding.field_path + ": " + finding.message;
    }
    return "";
  }

  std::string fault_after_edit() const {
    if (std::string fault = first_error(); !fault.empty()) return fault;
    const Meanings outputs = outputs_of(model_, meanings_in(model_, feeds_));
    return !expected_ || outputs == *expected_ ? "" : "the outputs changed";
  }

  std::vector<const NodeProto*> all_nodes() const {
    std::vector<const NodeProto*> nodes;
    walk<NodeProto>(model_, [&](const NodeProto& node) { nodes.push_back(&node); });
    return nodes;
  }

  std::string noted(std::string_view name) {
    subject_.append(name).append(" ");
    return std::string(name);
  }

  template <class Map>
  std::string key_of(const Map& map) {
    if (map.empty()) return "absent";
    return noted(std::next(map.begin(), static_cast<std::ptrdiff_t>(choose_(map.size())))->first);
  }

  std::string any_name() {
    const std::vector<const NodeProto*> nodes = all_nodes();
    if (nodes.empty() || choose_(2) == 0) return key_of(meanings_);
    return noted(nodes[choose_(nodes.size())]->output().back());
  }

  Result<void> rename() {
    const std::string from = any_name();
    const std::string to = choose_(2) == 0 ? any_name() : noted(any_name() + "_1");
    for (Meanings* by_name : {&feeds_, &*expected_}) {
      if (auto entry = by_name->extract(from)) by_name->emplace(to, entry.mapped());
    }
    return rename_value(model_, from, to);
  }

  Result<void> replace() {
    const std::string from = any_name(), to = any_name();
    expected_.reset();
    if (meanings_.contains(from) && meanings_.contains(to)) {
      Meanings given = feeds_;
      given[from] = meanings_[to];
      expected_ = outputs_of(model_, meanings_in(model_, given));
    }
    return replace_all_uses(model_, from, to);
  }

  Result<void> insert() {
    const std::string value = any_name();
    return insert_node(model_, make_node("Identity", {value}, {noted(any_name() + "_1")}), value);
  }

  Result<void> remove() {
    std::vector<const NodeProto*> chosen;
    for (const NodeProto* node : all_nodes()) {
      if (choose_(node->op_type() == "Identity" ? 2 : 20) != 1) continue;
      if (node->op_type() != "Identity") expected_.reset();
      chosen.push_back(node);
      noted(node->output().back());
    }
    return remove_nodes(model_, chosen);
  }

  Result<void> expose() {
    const std::string name = any_name();
    expected_->emplace(name, meanings_[name]);
    return add_output(model_, name);
  }

  Result<void> hide() {
    if (expected_->size() < 2) return Error(ErrorCode::cancelled, "a model needs an output");
    const std::string name = key_of(*expected_);
    expected_->erase(name);
    return remove_output(model_, name);
  }

  Result<void> shuffle_and_sort() {
    MutableRepeated<NodeProto>& nodes = *model_->mutable_graph()->mutable_node();
    for (std::size_t i = 1; i < nodes.size(); ++i) nodes.swap_elements(i, choose_(i + 1));
    return sort_nodes(model_);
  }

  Result<void> prune_it() { return prune(model_, {.remove_inputs = choose_(2) == 0}); }
  Result<void> dedupe() { return dedupe_weights(model_); }
  Result<void> lift() { return lift_constants(model_); }
  Result<void> inline_calls() { return inline_functions(model_); }

  Result<void> cut() {
    std::vector<std::string> inputs, outputs;
    for (std::size_t count = choose_(4); count > 0; --count) inputs.push_back(key_of(meanings_));
    noted("to");
    for (std::size_t count = choose_(3); count > 0; --count) outputs.push_back(key_of(meanings_));
    for (const std::string& name : inputs) feeds_[name] = meanings_[name];
    if (!outputs.empty()) expected_->clear();
    for (const std::string& name : outputs) expected_->emplace(name, meanings_[name]);
    return extract(model_, {.inputs = inputs, .outputs = outputs});
  }

  Result<void> join() {
    const Document<ModelProto> second = choose_(4) == 0 ? model_->clone() : random_model(choose_);
    MergeOptions options = {.first_prefix = choose_(3) == 0 ? "a_" : "",
                            .second_prefix = choose_(3) == 0 ? "b_" : ""};
    Meanings second_feeds = feeds_for(second, 200), own_inputs = second_feeds,
             own_outputs = *expected_;
    for (std::size_t count = second_feeds.empty() ? 0 : choose_(3); count > 0; --count) {
      const Connection& link =
          options.connections.emplace_back(Connection{key_of(*expected_), key_of(second_feeds)});
      second_feeds[link.input] = meanings_[link.output];
      own_inputs.erase(link.input);
      own_outputs.erase(link.output);
    }
    const auto joined = [&](const Meanings& first, const Meanings& other) {
      Meanings both;
      for (const auto& [name, meaning] : first) both[options.first_prefix + name] = meaning;
      for (const auto& [name, meaning] : other) both[options.second_prefix + name] = meaning;
      return both;
    };
    expected_ = joined(own_outputs, outputs_of(second, meanings_in(second, second_feeds)));
    feeds_ = joined(feeds_, own_inputs);
    noted("with\n" + printable_model(second) + "\n");
    return merge(model_, second, options);
  }

  const Choose& choose_;
  Document<ModelProto> model_;
  Meanings meanings_;                 // Of the model before the edit.
  Meanings feeds_;                    // Each edit leaves here what to feed the result,
  std::optional<Meanings> expected_;  // and here its outputs, if it can tell.
  std::string subject_;
};

}  // namespace

EditOutcome try_random_edits(const Choose& choose, int count) {
  return RandomEditor(choose).run(count);
}

}  // namespace onnxwire::test
