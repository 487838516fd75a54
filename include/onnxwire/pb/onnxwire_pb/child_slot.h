// How a message of the stand-in holds a single message.
#pragma once

#include "../google/protobuf/message_lite.h"

namespace onnxwire {
namespace detail {
namespace pb {

/// Its functions are templates so that a class can use them before its child's class is complete.
struct alignas(8) ChildSlot {
  ChildSlot() = default;
  ChildSlot(const ChildSlot&) = delete;
  ChildSlot& operator=(const ChildSlot&) = delete;
  ~ChildSlot() { delete message; }

  template <class Child>
  const Child& get() const {
    return message != nullptr ? *static_cast<const Child*>(message) : Child::default_instance();
  }
  template <class Child>
  Child* edit() {
    if (message == nullptr) message = new Child;
    return static_cast<Child*>(message);
  }
  template <class Child>
  Child* release() {
    auto* child = static_cast<Child*>(message);
    message = nullptr;
    return child;
  }
  template <class Child>
  void reset(Child* child) {
    if (child != message) delete message;
    message = take_over(child);
  }

  MessageLite* message = nullptr;
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire
