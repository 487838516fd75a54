/* The mark on all that the shared library exports. C reads this too. */
#pragma once

#if !defined(ONNXWIRE_BUILDING_SHARED)
#define ONNXWIRE_API
#elif defined(_WIN32)
#define ONNXWIRE_API __declspec(dllexport)
#else
#define ONNXWIRE_API __attribute__((visibility("default")))
#endif
