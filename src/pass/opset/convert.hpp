// Taking nodes from the opset that they are written for to another, a version at a time.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "onnxwire/pass_report.hpp"
#include "pass/opset/step.hpp"

namespace onnxwire::conversion {

/// Each is a node's description and why it stays as it was.
using Refusals = std::vector<std::pair<std::string, std::string>>;

class NodeConverter {
 public:
  NodeConverter(GraphEditor& graph, ProvenFacts& facts, PassReport& report);

  /// A node that it cannot convert goes into `refusals`, and is no failure.
  Result<void> convert(const GraphNode& node, std::int64_t from, std::int64_t to);

  /// Erases what the rewritten nodes no longer read, if that is a constant.
  void erase_spare_constants();

  Refusals refusals;

 private:
  /// Null if the opset lacks the operator.
  const OperatorSignature* signature_of(const GraphNode& node, std::int64_t opset);

  /// Whether what the node has is known only from a call of its function.
  bool depends_on_call(const GraphNode& node) const;

  /// Takes the node, and what it turns into, all the way. Gives the refusal, if there is one.
  Result<std::string> cross_steps(const GraphNode& node, std::int64_t from, std::int64_t to);

  GraphEditor& graph_;
  ProvenFacts& facts_;
  PassReport& report_;
  std::map<std::tuple<std::string_view, std::string_view, std::int64_t>,
           std::optional<OperatorSignature>>
      signatures_;
  std::vector<Value> maybe_spare_;
  bool has_call_without_input_ = false;
};

/// The messages of the errors in the model's operators, types and shapes.
Result<std::set<std::string>> faults_of(const ModelProto& model);

/// Adds the faults that the model has gained, and fails if there are any refusals.
Result<void> require_all_converted(const ModelProto& model, const std::set<std::string>& old_faults,
                                   const Refusals& refusals, std::string_view target);

}  // namespace onnxwire::conversion
