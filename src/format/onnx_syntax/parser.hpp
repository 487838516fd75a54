// From ONNX's syntax to models, graphs and functions.
#pragma once

#include <string_view>

#include "decode/decode.hpp"

namespace onnxwire::detail::syntax {

/// A new document with copies of what `text` holds. It keeps `origin` alive if there is one.
Result<Document<Message>> decode_syntax(const Descriptor& type, std::string_view text,
                                        const DecodeLimits& limits, Shared* origin);

}  // namespace onnxwire::detail::syntax
