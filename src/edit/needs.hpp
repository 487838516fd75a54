// What some values of a model need in order to be computed.
#pragma once

#include <map>
#include <vector>

#include "edit/changes.hpp"
#include "graph/function_table.hpp"
#include "graph/wiring.hpp"

namespace onnxwire::detail {

/// From each annotated tensor to the values that hold its scale, zero point and so on.
std::multimap<Wiring::Id, Wiring::Id> quantization_parameters(const Wiring& wiring);

/// The initializers that training assigns to.
std::vector<Wiring::Id> trained_values(const ModelProto& model, const Wiring& wiring);

/// Follows inputs, subgraphs, calls and annotations, in linear time and without recursion.
class Needs {
 public:
  using Id = Wiring::Id;

  Needs(ModelProto& model, const Wiring& wiring);

  /// The value will be an input, so it does not need what makes it. Call this before adding any.
  void cut_at(Id value) { is_cut_[value] = true; }

  void add(Id value);
  void add_results(Id scope);
  void add_training();

  bool has_value(Id value) const { return values_[value]; }
  bool has_node(Id node) const { return nodes_[node]; }
  bool is_cut(Id value) const { return is_cut_[value]; }

  /// Removes all that is not needed from the model, with whatever else `changes` has planned.
  Result<void> drop_the_rest(Changes& changes, bool drops_inputs);

 private:
  void note(Id value);
  void note_scope(Id scope);
  void note_node(Id node);
  void follow();

  ModelProto& model_;
  const Wiring& wiring_;
  const FunctionTable functions_;
  const std::multimap<Id, Id> parameters_;
  std::multimap<Id, Id> default_graphs_;  // Of each function.
  std::vector<bool> values_, is_cut_, nodes_, scopes_;
  std::vector<Id> unfollowed_;
};

}  // namespace onnxwire::detail
