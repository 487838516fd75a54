// Where the checks of a model put what they find.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "base/place.hpp"
#include "onnxwire/check.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

/// What ONNX Runtime lets pass is at most a warning.
inline Severity error_if(bool refused) { return refused ? Severity::error : Severity::warning; }

class Findings {
 public:
  using Words = std::initializer_list<Word>;

  explicit Findings(std::size_t most_listed) : most_listed_(most_listed) {}

  void error(const Place& place, Words words) { add(Severity::error, place, words); }
  void warning(const Place& place, Words words) { add(Severity::warning, place, words); }
  void add(Severity severity, const Place& place, Words words);

  /// For a cause that can show in many places. Of the findings with one severity and one `cause`,
  /// which is never shown, the first is listed and says how many more there are.
  void add_once(Words cause, Severity severity, const Place& place, Words words);

  /// Whether the next finding of this severity would be listed.
  bool has_room_for(Severity severity) const {
    return (severity == Severity::error ? report_.error_count : report_.warning_count) <
           most_listed_;
  }

  CheckReport finish() &&;

 private:
  struct Repeats {
    std::optional<std::size_t> listed_at;
    std::size_t count = 0;
  };

  CheckReport report_;
  std::size_t most_listed_;
  std::map<std::pair<Severity, std::string>, Repeats> causes_;
};

}  // namespace onnxwire::detail
