// Copying values into an arena. These abort if memory runs out, and work at any depth.
#pragma once

#include <string_view>

#include "message/slots.hpp"

namespace onnxwire::detail {

/// A copy of `text`. A long one gets memory of its own, which later copies share.
Slot copy_text(Arena& arena, std::string_view text);

/// A view of `text`, for which `arena` keeps `owner` alive.
Slot share_text(Arena& arena, std::string_view text, Shared* owner);

/// A deep copy that is not yet part of any message.
Message& copy_message(Arena& arena, const Message& source);

/// Where `tensor` finds its external data, or null.
Shared* origin_of(const Message& tensor) noexcept;

}  // namespace onnxwire::detail
