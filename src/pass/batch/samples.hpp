// Following the samples of a batch through a graph, while it is rewritten for another number of
// them. A value either holds a part for each sample, or is shared: it stays what it was.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onnxwire/node_rewriter.hpp"
#include "onnxwire/pass_report.hpp"
#include "onnxwire/proven_facts.hpp"

namespace onnxwire::batching {

using Integers = std::vector<std::int64_t>;

/// Where a value has its samples. The axis is `outer` runs of all the samples in turn.
struct Layout {
  std::size_t axis = 0;
  SymbolicSize outer = 1;
};

/// Why the samples cannot be followed.
struct Obstacle {
  const GraphNode* node;
  bool surely_mixes;
};

class Samples {
 public:
  /// `new_size` is nothing if it is open.
  Samples(GraphEditor& its_graph, ProvenFacts& its_facts, PassReport& report,
          std::int64_t its_old_size, std::optional<std::int64_t> its_new_size);

  /// Follows and rewrites all the nodes, up to the first obstacle.
  Result<void> follow(const std::vector<std::pair<const GraphValue*, std::size_t>>& inputs);

  std::optional<Layout> layout_of(const GraphValue* value) const;
  void set_layout(const GraphValue* value, const Layout& layout);

  /// Its size along the axis at the old batch. It may be unknown.
  SymbolicSize size_of(const GraphValue* value, std::size_t axis);

  // The first of these is kept.
  void note_mixing(const GraphNode& node);
  void note_lost(const GraphNode& node);

  /// Makes the node read `value` in place of an input that held the old batch.
  void rewrite_input(const GraphNode& node, std::size_t input, const GraphValue* value);

  /// Makes a Shape or Size give what it did for the old batch.
  void freeze_sizes(const GraphNode& node, const Layout& layout);

  // These give new values, in front of `node`.

  /// The new size of the batch, as a list of one.
  const GraphValue* batch(const GraphNode& node);
  /// A list of `length` ones, with the new size at `position`.
  const GraphValue* factors(const GraphNode& node, std::size_t length, std::size_t position);
  /// The list with one entry set.
  const GraphValue* with_entry(const GraphNode& node, const GraphValue* list, std::size_t position,
                               std::int64_t entry);
  /// The list with an entry that counted the old batch counting the new one.
  const GraphValue* with_batch(const GraphNode& node, const GraphValue* list, std::size_t position);

  /// Gives each sample its own copy of a shared input, whose axis has the size of the old batch's.
  void spread(const GraphNode& node, std::size_t input, const Layout& layout, bool may_broadcast);

  GraphEditor& graph;
  ProvenFacts& facts;
  const std::int64_t old_size;
  const std::optional<std::int64_t> new_size;
  std::optional<Obstacle> obstacle;

 private:
  void follow(const GraphScope& scope, const GraphNode* loop);
  void follow_branches(const GraphNode& node);
  bool freeze_picked_sizes(const GraphValue& shape, std::int64_t position, std::int64_t length);
  bool freeze_as_constant(const GraphValue& sizes);
  bool is_alike_for_all(const GraphValue& value, std::size_t axis, int depth);

  PassReport& report_;
  Result<void> outcome_;
  std::vector<std::optional<Layout>> layouts_;
  std::vector<bool> follows_from_size_;
  std::pair<const GraphValue*, std::size_t> first_input_;
  const GraphValue* batch_ = nullptr;
};

/// For a node that has an input with samples. It sets the layouts of the outputs, or an obstacle.
void apply_rule(Samples& samples, const GraphNode& node);

}  // namespace onnxwire::batching
