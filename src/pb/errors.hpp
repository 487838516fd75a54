// The main library's errors, in the words of the stand-in's interface.
#pragma once

#include <string>

#include "base/out_of_memory.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail::pb {

/// Whether the function that failed takes `ParseOptions`.
enum class Limits { fixed, adjustable };

/// Its advice names only functions and options that the stand-in has.
std::string message_of(const Error& error, Limits limits = Limits::fixed);

/// For a function of libprotobuf's that has no way to fail. If the outcome is an error, it throws
/// std::runtime_error or, in a build without exceptions, aborts with the message.
void require(const Result<void>& outcome);

/// Puts the outcome's message, or nothing, in the string that `place()` gives. It never throws.
template <class Place>
void report(const Result<void>& outcome, Place place, Limits limits = Limits::fixed) {
  static_cast<void>(catch_out_of_memory([&]() -> Result<void> {
    std::string& text = place();
    text = outcome ? "" : "out of memory";  // It is short enough to need none, if the next fails.
    if (!outcome) text = message_of(outcome.error(), limits);
    return {};
  }));
}

}  // namespace onnxwire::detail::pb
