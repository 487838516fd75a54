// From text format to messages.
#pragma once

#include <string_view>

#include "decode/decode.hpp"

namespace onnxwire::detail {

/// A new document with copies of what `text` holds. It keeps `origin` alive if there is one.
Result<Document<Message>> decode_text(const Descriptor& type, std::string_view text,
                                      const DecodeLimits& limits, Shared* origin);

}  // namespace onnxwire::detail
