// What every public header needs: C++20, marks for the compiler, and the report of a caller's bug.
#pragma once

// A missing file stops the compiler at once, where #error would be followed by hundreds more. MSVC
// leaves __cplusplus at 199711 unless told otherwise, and gives the standard in _MSVC_LANG.
#if __cplusplus <= 201703L && !(defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#include <onnxwire needs C++20 or later. Compile with -std=c++20 or the like>
#endif

#include "onnxwire/detail/export.h"

// The result refers into this argument. Clang then warns if it is kept longer than a temporary.
#if defined(__clang__)
#define ONNXWIRE_BOUND [[clang::lifetimebound]]
#else
#define ONNXWIRE_BOUND
#endif

namespace onnxwire::detail {

/// Prints `message` to standard error and aborts. For bugs in the caller, never for bad input.
[[noreturn]] ONNXWIRE_API void panic(const char* message) noexcept;

/// Reaches the private parts of the public types. Defined only inside the library.
struct Access;  // NOLINT(bugprone-forward-declaration-namespace): the stand-in has its own.

}  // namespace onnxwire::detail
