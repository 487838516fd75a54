// Finding a tensor by the name that a user knows it by.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/document.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::cli {

/// A dense copy, which shares its data, of the initializer or Constant output called `name`;
/// failing that, of any tensor so called. The outermost wins, and then the last. A sparse tensor is
/// expanded only if that takes at most `max_dense_size` bytes.
Result<Document<TensorProto>> find_tensor(const Message& root, std::string_view name,
                                          std::uint64_t max_dense_size);

}  // namespace onnxwire::cli
