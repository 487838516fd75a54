// Running out of memory. Code that returns no Result throws std::bad_alloc, as the standard
// library's does, and each public function that returns one turns that into an error.
#pragma once

#include <new>

#include "onnxwire/result.hpp"

namespace onnxwire::detail {

/// It needs no memory itself.
Error out_of_memory_error() noexcept;

/// Throws std::bad_alloc or, in a build without exceptions, aborts with a message.
[[noreturn]] void throw_out_of_memory();

/// For what an allocation returned, which is null or false if it failed.
template <class T>
T or_throw(T allocated) {
  if (!allocated) throw_out_of_memory();
  return allocated;
}

/// The Result of `work()`, or an error if that runs out of memory.
template <class Work>
auto catch_out_of_memory(Work work) -> decltype(work()) {
#if defined(__cpp_exceptions)
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return out_of_memory_error();
  }
#else
  return work();
#endif
}

}  // namespace onnxwire::detail
