// The linker's --wrap sends calls of each function below to `__wrap_NAME`; meson.build lists them.
// This file must not be instrumented itself.
#include "meter.hpp"

#include <cstddef>

namespace {

constexpr std::uint64_t bytes_in_step = 16;
thread_local std::uint64_t counted = 0;  // In bytes. libFuzzer has a thread of its own.

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chose the names.

// The originals are weak, as a build for coverage has no sanitizer.
#define METER(Returned, name, parameters, arguments, cost)    \
  extern "C" [[gnu::weak]] Returned __real_##name parameters; \
  extern "C" Returned __wrap_##name parameters {              \
    counted += (cost);                                        \
    return __real_##name arguments;                           \
  }

// These do not go on to libFuzzer, which would spend most of the time recording them.
#define METER_COMPARISON(name) \
  extern "C" void __wrap___sanitizer_cov_trace_##name() { counted += bytes_in_step; }

METER_COMPARISON(cmp1)
METER_COMPARISON(cmp2)
METER_COMPARISON(cmp4)
METER_COMPARISON(cmp8)
METER_COMPARISON(const_cmp1)
METER_COMPARISON(const_cmp2)
METER_COMPARISON(const_cmp4)
METER_COMPARISON(const_cmp8)
METER_COMPARISON(switch)
METER(void*, __asan_memcpy, (void* to, const void* from, std::size_t size), (to, from, size), size)
METER(void*, __asan_memmove, (void* to, const void* from, std::size_t size), (to, from, size), size)
METER(void*, __asan_memset, (void* to, int byte, std::size_t size), (to, byte, size), size)
METER(int, memcmp, (const void* a, const void* b, std::size_t size), (a, b, size), size)

extern "C" void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t size) {
  counted += size;
}

// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

std::uint64_t onnxwire::fuzz::work_done() { return counted / bytes_in_step; }
