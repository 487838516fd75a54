// Saying what a file is when a parser of text has refused it.
#pragma once

#include <algorithm>
#include <string_view>

#include "data/data_source.hpp"
#include "load/recognize.hpp"

namespace onnxwire::detail {

/// Words to follow "it is", or null. Ask only about an input that failed to parse.
inline const char* recognize_not_text(std::string_view input) {
  if (input.starts_with("\xff\xfe") || input.starts_with("\xfe\xff")) {
    return "UTF-16 text; convert it to UTF-8";
  }
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r');
  };
  const std::string_view sample = input.substr(0, 4096);
  if (std::any_of(sample.begin(), sample.end(), is_binary)) {
    if (const char* verdict = recognize_format(input)) return verdict;
    return "binary, not text format; if it is ONNX, read it with load";
  }
  if (is_git_lfs_pointer(input)) {
    return "a Git LFS pointer, not the text itself; fetch that with `git lfs pull`";
  }
  return nullptr;
}

}  // namespace onnxwire::detail
