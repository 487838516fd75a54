// Saying what a file is when it is not ONNX.
#pragma once

#include <string_view>

#include "decode/decode.hpp"
#include "onnxwire/descriptor.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

inline constexpr std::uint64_t longest_safetensors_header = 100'000'000;

/// The first entry of the files that we write. Readers of PyTorch's checkpoints ask for the format.
inline constexpr std::string_view own_safetensors_metadata =
    R"({"producer": "onnxwire", "format": "pt"})";

/// Whether it starts as such a file does.
bool is_safetensors(std::string_view input);

/// What an input seems to be, and how to read that. False if it is of no format that we know.
struct Guess {
  const char* what = nullptr;  ///< Words to follow "it is".
  Advice advice = Advice::none;

  explicit operator bool() const { return what != nullptr; }
  Error error(ErrorCode code = ErrorCode::not_onnx) const {
    return failure(code, {"it is ", what, advice});
  }
};

Guess recognize_format(std::string_view input);

/// Whether `text`, which is past any blanks, starts with a header or with a graph's inputs.
bool starts_as_onnx_syntax(std::string_view text);

/// A better error for an input that failed to decode, or `error` itself. It is consulted only after
/// a failure, so a wrong guess can never refuse a valid model. It keeps within `limits`.
Error explain_failure(const Descriptor& type, std::string_view input, const DecodeLimits& limits,
                      const Error& error);

}  // namespace onnxwire::detail
