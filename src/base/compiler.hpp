// Hints to the compiler. Each is empty where it is not understood.
#pragma once

#if defined(__GNUC__)
#define ONNXWIRE_ALWAYS_INLINE [[gnu::always_inline]] inline
#define ONNXWIRE_NEVER_INLINE [[gnu::noinline]]
#define ONNXWIRE_COLD [[gnu::cold, gnu::noinline]]
#else
#define ONNXWIRE_ALWAYS_INLINE inline
#define ONNXWIRE_NEVER_INLINE
#define ONNXWIRE_COLD
#endif

#if defined(__SANITIZE_ADDRESS__)
#define ONNXWIRE_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ONNXWIRE_ADDRESS_SANITIZER
#endif
#endif
