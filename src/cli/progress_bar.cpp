#include "progress_bar.hpp"

#include "format.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

constexpr std::size_t bar_width = 25;

}  // namespace

ProgressBar::ProgressBar() : visible_(is_terminal(stderr)) {}

ProgressBar::~ProgressBar() { show_status(""); }

void ProgressBar::show(std::uint64_t done, std::uint64_t total) {
  if (total == 0) {
    constexpr int calls_in_a_few_seconds = 500;
    if (done == 0 && ++waits_ == calls_in_a_few_seconds)
      print_to_errors("onnxwire: waiting for another program, which has locked the folder\n");
    return;
  }
  const int percent = done >= total ? 100 : static_cast<int>(100 * done / total);
  if (!visible_ || percent == percent_) return;
  percent_ = percent;
  const std::string bar =
      pad(std::string(static_cast<std::size_t>(percent) * bar_width / 100, '#'), bar_width);
  show_status('[' + bar + "] " + std::to_string(percent) + "%  " + byte_count(done) + " of " +
              byte_count(total));
}

}  // namespace onnxwire::cli
