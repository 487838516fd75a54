// The values of initializers and Constant nodes.
#pragma once

#include <string>

#include "shape/inference/value.hpp"

namespace onnxwire::detail::inference {

class ConstantReader {
 public:
  ConstantReader(Store& store, bool skips_data_files)
      : store_(store), skips_data_files_(skips_data_files) {}

  Value value_of(const TensorProto& tensor);
  /// As the dense tensor that nodes see.
  Value value_of(const SparseTensorProto& tensor);

  /// The value's elements, or none. A constant's are read if they could be sizes, axes or scales:
  /// up to `longest_list` of INT32, INT64 or BOOL, and up to `most_scales` of another type.
  SizeSpan elements_of(const Value& value);
  static constexpr std::size_t most_scales = 16;

 private:
  Value constant_of_shape(std::int32_t data_type, const Repeated<std::int64_t>& dims);

  Store& store_;
  bool skips_data_files_;
  // Reused from constant to constant, to save allocations.
  Sizes sizes_;
  std::string bytes_;
};

}  // namespace onnxwire::detail::inference
