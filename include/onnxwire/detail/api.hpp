// What every public header needs: the export mark and the report of a caller's bug.
#pragma once

#if !defined(ONNXWIRE_BUILDING_SHARED)
#define ONNXWIRE_API
#elif defined(_WIN32)
#define ONNXWIRE_API __declspec(dllexport)
#else
#define ONNXWIRE_API __attribute__((visibility("default")))
#endif

namespace onnxwire::detail {

/// Prints `message` to standard error and aborts. For bugs in the caller, never for bad input.
[[noreturn]] ONNXWIRE_API void panic(const char* message) noexcept;

/// Reaches the private parts of the public types. Defined only inside the library.
struct Access;

}  // namespace onnxwire::detail
