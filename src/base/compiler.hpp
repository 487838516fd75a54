// Hints to the compiler. Each is empty where it is not understood.
#pragma once

#include <cstdint>

// Without optimisation, inlined functions share no stack space, and recursion would soon run out.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define ONNXWIRE_ALWAYS_INLINE [[gnu::always_inline]] inline
#else
#define ONNXWIRE_ALWAYS_INLINE inline
#endif

// ONNXWIRE_COLD makes code small. It is for what runs seldom, or spends its time in system calls.
#if defined(__GNUC__)
#define ONNXWIRE_NEVER_INLINE [[gnu::noinline]]
#define ONNXWIRE_COLD [[gnu::cold, gnu::noinline]]
#else
#define ONNXWIRE_NEVER_INLINE
#define ONNXWIRE_COLD
#endif

namespace onnxwire::detail {

/// Starts loading what will be read soon.
inline void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#endif
}

inline constexpr int prefetch_distance = 2048;

/// Starts loading the memory that a forward pass will reach a little after `position`. Processors
/// do so themselves, but not across pages. The address need not be valid.
inline void prefetch_ahead([[maybe_unused]] const void* position) noexcept {
#if defined(__GNUC__)
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(position) + prefetch_distance;
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));
  __builtin_prefetch(reinterpret_cast<const void*>(ahead + 64));
  __builtin_prefetch(reinterpret_cast<const void*>(ahead + 128));
  __builtin_prefetch(reinterpret_cast<const void*>(ahead + 192));
#endif
}

}  // namespace onnxwire::detail

#if defined(__SANITIZE_ADDRESS__)
#define ONNXWIRE_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONNXWIRE_ADDRESS_SANITIZER
#endif
#endif
