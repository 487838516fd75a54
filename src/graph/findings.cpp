#include "graph/findings.hpp"

namespace onnxwire::detail {

void Findings::add(Severity severity, const Place& place, Words words) {
  std::size_t& count = severity == Severity::error ? report_.error_count : report_.warning_count;
  if (count++ < most_listed_) report_.findings.push_back({severity, place.string(), concat(words)});
}

void Findings::add_once(Words cause, Severity severity, const Place& place, Words words) {
  const auto [known, is_new] = causes_.try_emplace({severity, concat(cause)});
  if (!is_new) {
    ++known->second.count;
    return;
  }
  const std::size_t next = report_.findings.size();
  add(severity, place, words);
  if (report_.findings.size() != next) known->second.listed_at = next;
}

CheckReport Findings::finish() && {
  for (const auto& [cause, repeats] : causes_) {
    if (!repeats.listed_at || repeats.count == 0) continue;
    report_.findings[*repeats.listed_at].message +=
        concat({" (and in ", repeats.count, repeats.count == 1 ? " more place)" : " more places)"});
  }
  return std::move(report_);
}

}  // namespace onnxwire::detail
