// What a caller can change to get past an error.
#pragma once

#include <string_view>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// The option or call that would help. A program that has flags or settings of its own can switch
/// on it, and name those. Later releases may add values.
enum class Advice {
  none,
  raise_max_depth,
  raise_max_memory,           ///< That of `LoadOptions`.
  raise_max_inlining_memory,  ///< `InlineOptions::max_memory`.
  raise_max_pipe_size,
  raise_max_expansion,
  set_base_folder,
  repair_location,  ///< Loading with `base_folder`, and saving, makes a location relative.
  allow_folder,
  allow_links,
  allow_hard_links,
  read_as_binary,
  read_as_text,
  read_as_json,
  read_as_onnx_syntax,
  read_as_safetensors,
  read_as_npy,
  read_as_tensor,
  write_as_text,
  drop_unknown_fields,
  quote_unknown_fields,  ///< When printing the text that is being read.
  print_in_full,         ///< Likewise.
  use_external_data,
  allow_over_2gib,
  keep_references,
  clear_external_data,
  force,
  saturate,
  skip_size_check,
  allow_partial,
  add_prefix,
  declare_type,
  set_opset,
};

/// The advice in the names of the C++ API, as messages have it. Empty for `none`.
ONNXWIRE_API std::string_view advice_text(Advice advice) noexcept;

}  // namespace onnxwire
