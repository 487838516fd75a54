// Keeping a model's weights out of memory while the names between them are read.
#pragma once

#include <forward_list>
#include <string>
#include <string_view>

#include "onnxwire/external_data.hpp"
#include "os/paging.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire::detail {

/// Reading one name in a mapped file can map megabytes of the weights around it. So those are
/// evicted, and names that will be read again are copied.
class Residency {
 public:
  /// Call it once the text near the tensor has been read.
  void passed(const TensorProto& tensor) {
    among_weights_ = RawReader::skip(tensor) >= smallest_weight || among_weights_;
  }

  /// The same text, valid while the model and this object live.
  std::string_view keep(std::string_view name) {
    return among_weights_ ? std::string_view(copies_.emplace_front(name)) : name;
  }

  bool is_among_weights() const { return among_weights_; }
  os::Evictor& evictor() { return evictor_; }

 private:
  /// Until there is one of this size, the names are likely most of the file, and not worth copying.
  static constexpr std::size_t smallest_weight = 4096;

  os::Evictor evictor_;
  bool among_weights_ = false;
  std::forward_list<std::string> copies_;
};

}  // namespace onnxwire::detail
