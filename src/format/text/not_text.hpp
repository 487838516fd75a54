// Saying what a file is when a parser of text has refused it.
#pragma once

#include <algorithm>
#include <string_view>

#include "tensor/data_source.hpp"

namespace onnxwire::detail {

/// What to say after "it is", or null if it may be UTF-8 text.
inline const char* recognize_other_than_text(std::string_view input) {
  if (input.starts_with("\xff\xfe") || input.starts_with("\xfe\xff")) {
    return "UTF-16 text; convert it to UTF-8";
  }
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r');
  };
  if (std::ranges::any_of(input.substr(0, 4096), is_binary)) {
    return "binary, not text; if it is ONNX, read it with load";
  }
  if (is_git_lfs_pointer(input)) {
    return "a Git LFS pointer, not the text itself; fetch that with `git lfs pull`";
  }
  return nullptr;
}

}  // namespace onnxwire::detail
