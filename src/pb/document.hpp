// Lending a message of the stand-in to the main library, which prints and saves it.
#pragma once

#include "onnxwire/document.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// The document views the message's strings, so it must not outlive any edit. It stops at a depth
/// that every writer refuses. Fails if the message's unknown fields were edited into nonsense.
Result<Document<Message>> to_document(const MessageLite& message);

}  // namespace onnxwire::detail::pb
