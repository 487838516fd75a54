// Where the parts of `check` put what they find.
#pragma once

#include <initializer_list>

#include "base/compiler.hpp"
#include "base/place.hpp"
#include "base/strings.hpp"
#include "onnxwire/check.hpp"

namespace onnxwire::detail {

class Findings {
 public:
  explicit Findings(std::size_t most_listed) : most_listed_(most_listed) {}

  void error(const Place& place, std::initializer_list<Word> words) {
    add(Severity::error, place, words);
  }
  void warning(const Place& place, std::initializer_list<Word> words) {
    add(Severity::warning, place, words);
  }

  ONNXWIRE_NEVER_INLINE void add(Severity severity, const Place& place,
                                 std::initializer_list<Word> words) {
    std::size_t& count = severity == Severity::error ? report.error_count : report.warning_count;
    if (count++ < most_listed_)
      report.findings.push_back({severity, place.string(), concat(words)});
  }

  CheckReport report;

 private:
  std::size_t most_listed_;
};

}  // namespace onnxwire::detail
