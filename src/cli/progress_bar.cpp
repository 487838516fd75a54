#include "progress_bar.hpp"

#include "format.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

constexpr std::size_t bar_width = 25;
constexpr std::size_t line_width = 60;

}  // namespace

ProgressBar::ProgressBar() : visible_(is_terminal(stderr)) {}

ProgressBar::~ProgressBar() {
  if (percent_ >= 0) print_to_errors('\r' + pad("", line_width) + '\r');
}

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
  print_to_errors('\r' + pad('[' + bar + "] " + std::to_string(percent) + "%  " + byte_count(done) +
                                 " of " + byte_count(total),
                             line_width));
}

}  // namespace onnxwire::cli
