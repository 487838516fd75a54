// Finding the earlier value that a constant, a computed size or a node's result repeats.
#pragma once

#include <map>
#include <string>

#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {

/// Values must be offered in the order in which they are computed.
class Repeats {
 public:
  explicit Repeats(Round& round) : round_(round) {}

  /// An earlier value with the same few elements that is visible from this one, or else this one.
  const GraphValue& first_with_elements_of(const GraphValue& value);

  /// Removes the node if an earlier one does the same.
  Result<bool> remove_if_repeated(const GraphNode& node);

 private:
  Round& round_;
  std::map<std::string, const GraphValue*> values_;
  std::map<std::string, const GraphNode*> nodes_;
};

}  // namespace onnxwire::simplification
