// Making the library's system calls fail. The linker sends those that fuzz/meson.build lists here.
#pragma once

#include <functional>

namespace onnxwire::fuzz {

struct Faults {
  int calls_before_failure = -1;  ///< Negative for none.
  int error = 0;
  bool refuse_links = false;

  /// Called after each change to a folder, which is where a killed process could leave it. Its own
  /// calls succeed.
  std::function<void()> observe;
};

/// Runs `work` under these faults.
void with_faults(Faults faults, const std::function<void()>& work);

}  // namespace onnxwire::fuzz
