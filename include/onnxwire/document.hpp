// The owner of a tree of messages.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include "onnxwire/message.hpp"

namespace onnxwire {
namespace detail {

ONNXWIRE_API Message* create_document(const Descriptor& type);
ONNXWIRE_API void destroy_document(Message* root) noexcept;
ONNXWIRE_API Message* clone_document(const Message& source);

/// Marks the constructor that takes over an existing root.
struct AdoptRoot {};

}  // namespace detail

/// Owns a root message, all that is below it, and the files that they view. Moving a document
/// moves no message. Memory that edits free returns only when the document is destroyed.
///
/// `Document<Message>` holds a root whose type is known only at run time.
template <class Root>
class Document {
 public:
  /// An empty root.
  Document() requires(!std::same_as<Root, Message>)
      : root_(detail::create_document(Root::descriptor())) {}
  explicit Document(const Descriptor& type) requires std::same_as<Root, Message>
      : root_(detail::create_document(type)) {}
  Document(detail::AdoptRoot /*tag*/, Message* root) noexcept : root_(root) {}

  Document(Document&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}

  /// Converts to `Document<Message>`, or explicitly from it. Aborts if the root has another type.
  template <class Other>
  requires std::same_as<Root, Message> || std::same_as<Other, Message>
  explicit(std::same_as<Other, Message>) Document(Document<Other>&& other)
      : root_(std::exchange(other.root_, nullptr)) {
    if constexpr (std::same_as<Other, Message>) {
      if (root_ != nullptr && &root_->descriptor() != &Root::descriptor()) {
        detail::panic("the document's root has another type");
      }
    }
  }

  Document& operator=(Document&& other) noexcept {
    detail::destroy_document(std::exchange(root_, std::exchange(other.root_, nullptr)));
    return *this;
  }
  ~Document() { detail::destroy_document(root_); }

  /// Aborts if the document was moved from.
  Root& root() ONNXWIRE_BOUND { return *checked_root(); }
  const Root& root() const ONNXWIRE_BOUND { return *checked_root(); }

  Root* operator->() ONNXWIRE_BOUND { return checked_root(); }
  const Root* operator->() const ONNXWIRE_BOUND { return checked_root(); }
  Root& operator*() ONNXWIRE_BOUND { return root(); }
  const Root& operator*() const ONNXWIRE_BOUND { return root(); }

  /// A document can be passed wherever its root can. One that is temporary only lends it const.
  operator Root&() & { return root(); }
  operator const Root&() const& ONNXWIRE_BOUND { return root(); }

 private:
  template <class Other>
  friend class Document;

  Root* checked_root() const {
    if (root_ == nullptr) detail::panic("the document was moved from");
    return static_cast<Root*>(root_);
  }

  Message* root_;
};

}  // namespace onnxwire
