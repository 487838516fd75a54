// The header of a safetensors file, which says where each tensor lies.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/result.hpp"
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

struct HeaderEntry {
  std::string name;
  std::string dtype = {};
  TensorProto::DataType data_type = TensorProto::UNDEFINED;  ///< It stays so if ONNX lacks `dtype`.
  std::vector<std::int64_t> dims = {};
  std::uint64_t begin = 0, end = 0;  ///< From the start of the data.
};

struct Header {
  std::uint64_t data_start = 0;  ///< In the file.
  std::vector<HeaderEntry> entries;
  std::vector<std::pair<std::string, std::string>> metadata;
};

/// Fails unless the entries fit their shapes, and cover the rest of `file` without gap or overlap.
/// `max_memory` is as in LoadOptions.
Result<Header> read_header(std::string_view file, std::optional<std::uint64_t> max_memory);

}  // namespace onnxwire::detail::safetensors
