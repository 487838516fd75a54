// Passing an error up in one line. No other public header includes it.
#pragma once

#include <utility>

#include "onnxwire/result.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarations and names.

/// Returns the error, if the Result is one.
#define ONNXWIRE_TRY(...) ONNXWIRE_TRY_AS(ONNXWIRE_NAME_FOR_LINE(__LINE__), __VA_ARGS__)

/// The same, and otherwise moves the value into `target`, which may be a declaration. It is several
/// statements, so it needs braces after an `if`. A reference
/// lasts to the end of the block, and spares the move.
///
///     ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(tensor));
#define ONNXWIRE_TRY_VALUE(target, ...) \
  ONNXWIRE_TRY_VALUE_AS(ONNXWIRE_NAME_FOR_LINE(__LINE__), target, __VA_ARGS__)

#define ONNXWIRE_TRY_AS(outcome, ...)                                           \
  do {                                                                          \
    if (const auto& outcome = (__VA_ARGS__); !outcome.has_value()) [[unlikely]] \
      return outcome.error();                                                   \
  } while (false)

#define ONNXWIRE_TRY_VALUE_AS(outcome, target, ...) \
  auto outcome = (__VA_ARGS__);                     \
  if (!outcome.has_value()) [[unlikely]]            \
    return outcome.error();                         \
  target = std::move(*outcome)

#define ONNXWIRE_NAME_FOR_LINE(line) ONNXWIRE_JOIN(outcome_, line)
#define ONNXWIRE_JOIN(a, b) a##b

// NOLINTEND(bugprone-macro-parentheses)
