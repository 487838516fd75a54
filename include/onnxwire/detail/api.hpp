// What every public header needs: marks for the compiler, and the report of a caller's bug.
#pragma once

#if !defined(ONNXWIRE_BUILDING_SHARED)
#define ONNXWIRE_API
#elif defined(_WIN32)
#define ONNXWIRE_API __declspec(dllexport)
#else
#define ONNXWIRE_API __attribute__((visibility("default")))
#endif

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
struct Access;

}  // namespace onnxwire::detail
