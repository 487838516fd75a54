// Changing a model's graphs by handle. passes.hpp has the library's own passes on it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/graph_index.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {
namespace detail {
class EditorState;
}  // namespace detail

/// An index that follows its own edits. Each costs what the uses that it touches cost. The model's
/// messages change only in `commit`, so dropping the editor before that changes nothing. Edit the
/// model in no other way meanwhile.
///
/// Handles stay valid, and an edit may reorder a value's `uses`. Passing a handle of another graph
/// is a bug. As with a setter, running out of memory throws `std::bad_alloc`.
class ONNXWIRE_API GraphEditor : public GraphIndex {
 public:
  explicit GraphEditor(ModelProto& model ONNXWIRE_BOUND);
  GraphEditor(GraphEditor&&) = delete;
  ~GraphEditor();

  /// As it was before the edits.
  const ModelProto& model() const noexcept;

  // Finding what a person means by a name. Only defined values are found, and errors name what is
  // near.

  /// The value of the main graph, or else those of subgraphs and training, or else of functions.
  Result<std::vector<const GraphValue*>> find_all(std::string_view name);
  /// The same, but it fails if there are several.
  Result<const GraphValue*> find_one(std::string_view name);
  /// The one that `scope` sees.
  Result<const GraphValue*> find_in(const GraphScope& scope, std::string_view name);

  /// `base`, or else `base_1`, `base_2` and so on: a name that no value has, and that this editor
  /// has not given before.
  std::string fresh_name(std::string_view base);

  // Nodes.

  /// Adds a copy of `node` at the end of the scope, or before `next`. Its inputs are the values
  /// that those names stand for there; one that nothing defines yet must be defined by `commit`. An
  /// output that is named like an undefined value of the scope defines that value, so a new node
  /// can take the place of an erased one. Fails if the scope is erased, if an output's name is
  /// taken, if the node names no operator, or if its domain is neither imported nor the default
  /// one.
  Result<const GraphNode*> add_node(const GraphScope& scope, const NodeProto& node);
  Result<const GraphNode*> add_node_before(const GraphNode& next, const NodeProto& node);

  /// Null leaves the input out. Fails if the node cannot see the value.
  Result<void> set_input(const GraphNode& node, std::size_t input, const GraphValue* value);

  /// Erases the node with its subgraphs. Its outputs are then undefined: by `commit`, each must be
  /// unused or defined again.
  void erase(const GraphNode& node);

  /// Makes `commit` put each node after those that make its inputs, even if no edit calls for that.
  void sort();

  // Values.

  /// Makes all that reads `from` read `to`, but for the uses that `stays` picks. If `from` is an
  /// output, the output keeps its name: `to` takes the name over, or else an Identity is added, and
  /// `from` gets a fresh one. Fails if `to` cannot be seen where `from` is, or if `from` is both an
  /// input and an output of the model.
  Result<void> replace_uses(const GraphValue& from, const GraphValue& to,
                            const std::function<bool(const GraphUse&)>& stays = {});

  /// Fails if the name is empty, or taken in the value's scope or around it.
  Result<void> rename(const GraphValue& value, std::string_view name);

  /// Makes the value undefined: it is no longer an initializer, an input of the main graph, or the
  /// output of a node. Such a node stays, with an unused output in its place.
  void erase(const GraphValue& value);

  /// Gives the value these elements, whatever defined it before. No weight is copied. A node that
  /// made it is erased unless another of its outputs is used. A constant stays where it is, and any
  /// other value becomes an initializer, or a Constant node where there can be none. An input of a
  /// subgraph or function stays, and its uses read a new constant.
  void set_constant(const GraphValue& value, const TensorProto& tensor);

  /// The same for a new value, which is named `fresh_name(name)`.
  const GraphValue& add_constant(const GraphScope& scope, std::string_view name,
                                 const TensorProto& tensor);

  /// Puts a copy of `declaration`, under the value's name, in place of its `value_info`.
  void declare(const GraphValue& value, const ValueInfoProto& declaration);

  /// What the model's quantization annotations say: `parameter` holds the scale, zero point or the
  /// like of `tensor`. That is no use, but a parameter must stay for as long as its tensor does.
  struct QuantizationLink {
    const GraphValue* tensor;
    const GraphValue* parameter;
  };
  std::vector<QuantizationLink> quantization_links() const;

  // The interface of the main graph. Each value must belong to that.

  /// Lists it as the last input. If it has an initializer, that is its default. A node that made
  /// it gets an unused output in its place.
  void add_input(const GraphValue& value, const ValueInfoProto& declaration);
  void add_output(const GraphValue& value, const ValueInfoProto& declaration);

  /// Its entries among the scope's `outputs` become null, and its type stays known as `value_info`.
  /// Fails if training updates a weight from it.
  Result<void> remove_output(const GraphValue& value);

  // The rest of the model.

  /// `scope` is a function, or a graph of the training info, whose whole step goes.
  void erase(const GraphScope& scope);

  /// Makes `commit` drop the `value_info` and annotations whose names stand for nothing.
  void remove_dangling_value_info();

  /// Sets or removes the model's import of a domain.
  void set_opset(std::string_view domain, std::optional<std::int64_t> version);

  /// The version of the default domain there. If it is not imported, adding a node imports this
  /// one.
  std::int64_t default_opset(const GraphScope& scope) const;

  /// About how many bytes the edits have taken so far.
  std::uint64_t memory_used() const;

  /// Writes the edits into the model. Nodes move as far as their inputs need, and a name that would
  /// hide another, or that two nodes have, is replaced by a fresh one. What describes an undefined
  /// value goes. It fails, and changes nothing, if the nodes form a cycle, if an edit has left a
  /// used value undefined, if a value was made twice, or if an erased function is still called.
  /// Once it has succeeded, any further edit aborts.
  Result<void> commit();

 private:
  detail::EditorState& state();

  std::unique_ptr<detail::EditorState> state_;
};

/// About how many bytes the document that holds the message takes, with the data that it views.
ONNXWIRE_API std::uint64_t document_size(const Message& message) noexcept;

namespace detail {
ONNXWIRE_API Result<void> run_and_commit(ModelProto& model,
                                         const std::function<Result<void>(GraphEditor&)>& pass);
}  // namespace detail

/// Calls `pass(editor)`, which gives a Result, and commits if that succeeds. Running out of memory
/// is an error.
template <class Pass>
auto edit_graph(ModelProto& model, Pass pass) {
  using Report = std::invoke_result_t<Pass&, GraphEditor&>;
  std::optional<Report> report;
  const auto run = [&](GraphEditor& editor) -> Result<void> {
    if (!report.emplace(pass(editor)).has_value()) return report->error();
    return {};
  };
  const Result<void> done = detail::run_and_commit(model, std::ref(run));
  return done ? Report(*std::move(report)) : Report(done.error());
}

}  // namespace onnxwire
