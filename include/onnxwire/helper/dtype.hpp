// Facts about element types, chosen at run time. element.hpp maps them to and from C++ types.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

/// All but UNDEFINED, by ascending number.
ONNXWIRE_API std::span<const TensorProto::DataType> get_all_tensor_dtypes() noexcept;

// For any other type these give an empty string, or UNDEFINED.

/// The typed field that holds its values: "int32_data" for FLOAT16.
ONNXWIRE_API std::string_view tensor_dtype_to_field(std::int32_t data_type) noexcept;

/// The type of that field's values: INT32 for FLOAT16.
ONNXWIRE_API TensorProto::DataType tensor_dtype_to_storage_tensor_dtype(
    std::int32_t data_type) noexcept;

/// Such as "TensorProto.FLOAT16".
ONNXWIRE_API std::string tensor_dtype_to_string(std::int32_t data_type);

/// Its name in numpy or ml_dtypes, such as "float32" or "float8_e4m3fn". Strings are "object".
ONNXWIRE_API std::string_view tensor_dtype_to_np_dtype(std::int32_t data_type) noexcept;

/// The reverse. numpy's names for text, such as "str" and "str96", are STRING too.
ONNXWIRE_API TensorProto::DataType np_dtype_to_tensor_dtype(std::string_view name) noexcept;

}  // namespace onnxwire
