// Saying what a file is when a parser of text has refused it.
#pragma once

#include <algorithm>
#include <string_view>

#include "data/data_source.hpp"
#include "load/recognize.hpp"

namespace onnxwire::detail {

/// Ask only about an input that failed to parse.
inline Guess recognize_not_text(std::string_view input) {
  if (input.starts_with("\xff\xfe") || input.starts_with("\xfe\xff")) {
    return {"UTF-16 text; convert it to UTF-8"};
  }
  const auto is_binary = [](char c) {
    return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r');
  };
  const std::string_view sample = input.substr(0, 4096);
  if (std::any_of(sample.begin(), sample.end(), is_binary)) {
    if (const auto guess = recognize_format(input)) return guess;
    return {"binary, not text format", Advice::read_as_binary};
  }
  if (is_git_lfs_pointer(input)) {
    return {"a Git LFS pointer, not the text itself; fetch that with `git lfs pull`"};
  }
  return {};
}

}  // namespace onnxwire::detail
