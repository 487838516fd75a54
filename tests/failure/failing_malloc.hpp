// Stands in for glibc's malloc, and so for what operator new and the C library allocate too.
#pragma once

#include <cstddef>

namespace onnxwire::test {

enum class Shortage { passing, lasting };

/// While it lives, allocation number `n` fails, counting from zero. In a lasting shortage so do all
/// later ones.
class FailingMalloc {
 public:
  FailingMalloc(std::size_t n, Shortage shortage);
  FailingMalloc(const FailingMalloc&) = delete;
  FailingMalloc& operator=(const FailingMalloc&) = delete;
  ~FailingMalloc();

  /// Whether the latest one got as far as its `n`.
  static bool struck();

  /// How many blocks the program holds.
  static std::ptrdiff_t live_blocks();
};

}  // namespace onnxwire::test
