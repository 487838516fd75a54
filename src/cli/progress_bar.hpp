// Showing how far a save has come.
#pragma once

#include <cstdint>

namespace onnxwire::cli {

/// Draws on standard error if that is a terminal, and wipes itself at the end.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::uint64_t done, std::uint64_t total);

 private:
  bool visible_;
  int waits_ = 0;
  int percent_ = -1;  // As last drawn.
};

}  // namespace onnxwire::cli
