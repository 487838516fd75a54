// Where a tensor says that its data is. `view_tensor` reads that data.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

struct ExternalData {
  std::string_view location;  ///< As written, and not yet checked.
  std::uint64_t offset = 0;
  std::uint64_t length = 0;   ///< From the shape.
  std::string_view checksum;  ///< The SHA-1 of the whole file, or empty.
};

inline bool is_external(const TensorProto& tensor) noexcept {
  return tensor.data_location() == TensorProto::EXTERNAL;
}

/// Fails if the tensor is not external or its entries are faulty. It opens no file.
ONNXWIRE_API Result<ExternalData> external_data_of(const TensorProto& tensor);

}  // namespace onnxwire
