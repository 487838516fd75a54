// What the safetensors format calls things.
#pragma once

#include <cstdint>
#include <string_view>

#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::detail::safetensors {

struct Dtype {
  std::string_view name;
  TensorProto::DataType data_type;
};

/// The types that both formats have. Both lay each out alike.
inline constexpr Dtype dtypes[] = {
    {"BOOL", TensorProto::BOOL},
    {"U8", TensorProto::UINT8},
    {"I8", TensorProto::INT8},
    {"U16", TensorProto::UINT16},
    {"I16", TensorProto::INT16},
    {"U32", TensorProto::UINT32},
    {"I32", TensorProto::INT32},
    {"U64", TensorProto::UINT64},
    {"I64", TensorProto::INT64},
    {"F16", TensorProto::FLOAT16},
    {"BF16", TensorProto::BFLOAT16},
    {"F32", TensorProto::FLOAT},
    {"F64", TensorProto::DOUBLE},
    {"C64", TensorProto::COMPLEX64},
    {"F8_E4M3", TensorProto::FLOAT8E4M3FN},
    {"F8_E4M3FNUZ", TensorProto::FLOAT8E4M3FNUZ},
    {"F8_E5M2", TensorProto::FLOAT8E5M2},
    {"F8_E5M2FNUZ", TensorProto::FLOAT8E5M2FNUZ},
    {"F8_E8M0", TensorProto::FLOAT8E8M0},
    {"F4", TensorProto::FLOAT4E2M1},
};

/// A file starts with the size of its header, in this many bytes.
inline constexpr std::size_t size_field = 8;

inline constexpr std::string_view metadata_key = "__metadata__";

/// How the names of our own tensors start, which fill the gaps between aligned weights.
inline constexpr std::string_view padding_prefix = "__padding_";

}  // namespace onnxwire::detail::safetensors
