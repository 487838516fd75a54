// Finding an initializer by name.
#pragma once

#include <string_view>
#include <vector>

#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

/// A graph's initializers by name, as they were when the index was made. Look-up takes logarithmic
/// time. Of several with one name, it finds the last, as ONNX Runtime does. It knows nothing of the
/// graphs around a subgraph.
class ONNXWIRE_API InitializerIndex {
 public:
  explicit InitializerIndex(const GraphProto& graph ONNXWIRE_BOUND);

  /// Null if there is none.
  const TensorProto* find(std::string_view name) const noexcept;
  const SparseTensorProto* find_sparse(std::string_view name) const noexcept;

 private:
  struct Entry {
    std::string_view name;
    const Message* initializer;
  };

  std::vector<Entry> dense_;
  std::vector<Entry> sparse_;
};

}  // namespace onnxwire
