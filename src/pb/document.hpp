// Passing messages to and from the main library, which prints, saves and reads text.
#pragma once

#include "onnxwire/document.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// The document views the message's strings, so it must not outlive any edit. It stops at a depth
/// that every writer refuses. Fails if the message's unknown fields were edited into nonsense.
Result<Document<Message>> to_document(const MessageLite& message);

/// Merges a copy of `source`, which has the same type, into `target`.
Result<void> merge_document(MessageLite& target, const Message& source);

}  // namespace onnxwire::detail::pb
