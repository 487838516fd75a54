// Copying messages. It throws if memory runs out, and works at any depth.
#pragma once

#include "message/slots.hpp"

namespace onnxwire::detail {

/// A deep copy that is not yet part of any message.
Message& copy_message(Arena& arena, const Message& source);

}  // namespace onnxwire::detail
