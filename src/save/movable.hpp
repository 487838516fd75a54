// Which tensors ONNX Runtime can read from a data file. It refuses a model that has any other
// there.
#pragma once

#include "base/name_map.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail {

class MovableTensors {
 public:
  explicit MovableTensors(const Message& root);

  /// `parent` holds `tensor`, and `grandparent` holds that. Each is null where the tree ends.
  bool contains(const TensorProto& tensor, const Message* parent, const Message* grandparent) const;

 private:
  /// True for the values that shapes are computed from, and false for nodes' other outputs. Scopes
  /// are ignored, which errs on the safe side.
  NameMap<bool> shape_values_;
  bool is_unsorted_ = false;  // The search may then have missed some.
  bool has_nodes_ = false;
  bool reads_any_type_ = false;  // Some of them need not be integers.
};

}  // namespace onnxwire::detail
