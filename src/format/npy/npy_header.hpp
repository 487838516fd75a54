// What the start of a .npy file says.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "onnxwire/result.hpp"

namespace onnxwire::detail {

struct NpyHeader {
  std::int32_t data_type = 0;
  std::size_t item_size = 0;
  std::size_t unit_size = 0;  ///< Of each number or character in an item.
  bool is_big_endian = false;
  bool is_fortran_order = false;
  std::vector<std::int64_t> dims;
  std::size_t data_offset = 0;
};

Result<NpyHeader> parse_npy_header(std::string_view file);

}  // namespace onnxwire::detail
