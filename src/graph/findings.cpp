#include "graph/findings.hpp"

namespace onnxwire {

std::string Finding::message_with(std::string_view words) const {
  if (advice == Advice::none) return message;
  const std::size_t cause_size = message.size() - advice_text(advice).size() - 2;
  return concat({message.substr(0, cause_size), words.empty() ? "" : "; ", words});
}

namespace detail {

void Findings::add(Severity severity, const Place& place, Words words) {
  std::size_t& count = severity == Severity::error ? report_.error_count : report_.warning_count;
  if (count++ >= most_listed_) return;
  const Error fault = failure(ErrorCode::invalid_model, words);
  report_.findings.push_back({severity, place.string(), fault.message(), fault.advice()});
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
    Finding& first = report_.findings[*repeats.listed_at];
    const char* places = repeats.count == 1 ? " more place)" : " more places)";
    first.message = failure(ErrorCode::invalid_model, {first.message_with(""), " (and in ",
                                                       repeats.count, places, first.advice})
                        .message();
  }
  return std::move(report_);
}

}  // namespace detail
}  // namespace onnxwire
