// Saying what a file is when it is not ONNX.
#pragma once

#include <string_view>

#include "decode/decode.hpp"
#include "onnxwire/descriptor.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// Whether `text`, which is past any blanks, starts with a header or with a graph's inputs.
bool starts_as_onnx_syntax(std::string_view text);

/// A better error for an input that failed to decode, or `error` itself. It is consulted only after
/// a failure, so a wrong guess can never refuse a valid model. It keeps within `limits`.
Error explain_failure(const Descriptor& type, std::string_view input, const DecodeLimits& limits,
                      const Error& error);

}  // namespace onnxwire::detail
