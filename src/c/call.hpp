// What all calls of the C interface share: checking arguments, and turning a Result into a status.
// A call that is defined in our namespace repeats ONNXWIRE_API, or g++ would not export it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/out_of_memory.hpp"
#include "onnxwire/bytes.hpp"
#include "onnxwire/message.hpp"
#include "onnxwire/onnxwire.h"
#include "onnxwire/try.hpp"

struct onnxwire_buffer {
  onnxwire::Bytes bytes;
};

namespace onnxwire::c {

/// Both are empty if C has no such option.
struct CAdvice {
  onnxwire_advice value = ONNXWIRE_ADVICE_NONE;
  std::string_view words = {};
};

CAdvice advice_in_c(Advice advice) noexcept;

onnxwire_status report_failure(const Error& cause, onnxwire_error* error) noexcept;

/// Fails if any of them is null.
Result<void> require(std::initializer_list<const void*> arguments);

/// Runs `work`, which returns a Result<void>, unless one of the `required` is null.
template <class Work>
onnxwire_status call(std::initializer_list<const void*> required, onnxwire_error* error,
                     Work work) noexcept {
  const Result<void> done = detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY(require(required));
    return work();
  });
  return done ? ONNXWIRE_OK : report_failure(done.error(), error);
}

/// The same for work that returns the Result of a value, which goes to `out`.
template <class Out, class Work>
onnxwire_status give(std::initializer_list<const void*> required, Out* out, onnxwire_error* error,
                     Work work) noexcept {
  return call(required, error, [&]() -> Result<void> {
    ONNXWIRE_TRY(require({out}));
    ONNXWIRE_TRY_VALUE(*out, Result<Out>(work()));
    return {};
  });
}

Error wrong_argument(std::string_view cause);

/// Null stands for all zeros. An option of a later release must not be ignored.
template <class Options>
Result<Options> options_from(const Options* chosen) {
  if (chosen == nullptr) return Options{};
  const auto is_zero = [](std::uint64_t word) { return word == 0; };
  if (std::all_of(std::begin(chosen->reserved), std::end(chosen->reserved), is_zero))
    return *chosen;
  return wrong_argument("the options' reserved members are not zero; start from {0}");
}

// A handle is the address of its message.
inline Message& message_of(onnxwire_message* handle) { return *reinterpret_cast<Message*>(handle); }
inline const Message& message_of(const onnxwire_message* handle) {
  return *reinterpret_cast<const Message*>(handle);
}
inline onnxwire_message* handle_of(Message& message) {
  return reinterpret_cast<onnxwire_message*>(&message);
}
inline const onnxwire_message* handle_of(const Message& message) {
  return reinterpret_cast<const onnxwire_message*>(&message);
}

/// Fails if the handle is null, or its message has another type.
Result<void> require_type(const onnxwire_message* handle, const Descriptor& type);

template <class M>
Result<const M*> as(const onnxwire_message* handle) {
  ONNXWIRE_TRY(require_type(handle, M::descriptor()));
  return static_cast<const M*>(&message_of(handle));
}

template <class M>
Result<M*> as_mutable(onnxwire_message* handle) {
  ONNXWIRE_TRY(require_type(handle, M::descriptor()));
  return static_cast<M*>(&message_of(handle));
}

/// Its `data` is never null, as printf and memcpy demand.
inline onnxwire_string string_of(std::string_view text) {
  return {text.empty() ? "" : text.data(), text.size()};
}

/// Fails for null with a size.
Result<std::string_view> view_of(const void* data, std::size_t size);
inline Result<std::string_view> view_of(onnxwire_string text) {
  return view_of(text.data, text.size);
}

}  // namespace onnxwire::c
