// Abseil takes std::source_location for granted in C++20, but libstdc++ gives it only to compilers
// that are newer than clang 14. This stands in for it; nothing that we call uses it.
#pragma once

#if defined(__cplusplus)
#include <version>
#endif

#if !defined(__cpp_lib_source_location) && defined(__GLIBCXX__)
namespace std {
struct source_location {
  constexpr unsigned line() const noexcept { return 0; }
  constexpr const char* file_name() const noexcept { return ""; }
};
}  // namespace std
#endif
