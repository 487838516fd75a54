#include "onnxwire/near_misses.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire {
namespace {

/// Removes the first character, and gives it in lower case if it is ASCII. Zero at the end.
char32_t take_folded(std::string_view& text) {
  if (text.empty()) return 0;
  const detail::CodePoint c = detail::first_code_point(text);
  text.remove_prefix(c.size);
  return c.value >= 'A' && c.value <= 'Z' ? c.value - 'A' + 'a' : c.value;
}

/// A slip changes, adds or drops a character, or swaps two. Letter case does not count.
bool is_within_slips(std::string_view a, std::string_view b, int slips) {
  while (!a.empty() || !b.empty()) {
    std::string_view rest_of_a = a;
    std::string_view rest_of_b = b;
    const char32_t from_a = take_folded(rest_of_a);
    const char32_t from_b = take_folded(rest_of_b);
    if (from_a != from_b || a.empty() || b.empty()) {
      if (slips-- == 0) return false;
      if (is_within_slips(rest_of_a, rest_of_b, slips) || is_within_slips(rest_of_a, b, slips) ||
          is_within_slips(a, rest_of_b, slips)) {
        return true;
      }
      if (take_folded(rest_of_a) != from_b || take_folded(rest_of_b) != from_a) return false;
    }
    a = rest_of_a;
    b = rest_of_b;
  }
  return true;
}

}  // namespace

NearMisses::Likeness NearMisses::likeness_of(std::string_view name) const {
  const bool is_longer = name.size() > wanted_.size();
  const std::string_view longer = is_longer ? name : wanted_;
  const std::string_view shorter = is_longer ? wanted_ : name;
  // Very short names would all be near each other.
  if (shorter.empty()) return Likeness::none;
  if (is_within_slips(longer, shorter, 0)) return Likeness::other_case;
  if (longer.size() >= 2 && is_within_slips(longer, shorter, 1)) return Likeness::one_slip;
  if (shorter.size() >= 3 &&
      (is_within_slips(longer.substr(0, shorter.size()), shorter, 0) ||
       is_within_slips(longer.substr(longer.size() - shorter.size()), shorter, 0))) {
    return Likeness::more_at_one_end;
  }
  if (shorter.size() >= 5 && is_within_slips(longer, shorter, 2)) return Likeness::two_slips;
  return Likeness::none;
}

void NearMisses::consider(std::string_view name) {
  constexpr std::size_t most = 3;
  const std::pair entry(likeness_of(name), name);
  if (entry.first == Likeness::none || name == wanted_) return;
  if (std::find(nearest_.begin(), nearest_.end(), entry) != nearest_.end()) return;
  const auto worse = [&](const auto& other) { return other.first > entry.first; };
  nearest_.insert(std::find_if(nearest_.begin(), nearest_.end(), worse), entry);
  if (nearest_.size() > most) nearest_.pop_back();
  // Two slips are a guess, and only worth showing when there is nothing better.
  while (nearest_.back().first == Likeness::two_slips && nearest_[0].first != Likeness::two_slips) {
    nearest_.pop_back();
  }
}

std::string NearMisses::advice(std::string_view otherwise) const {
  if (nearest_.empty()) return std::string(otherwise);
  std::string text = "; did you mean ";
  for (std::size_t i = 0; i < nearest_.size(); ++i) {
    if (i != 0) text += i + 1 == nearest_.size() ? " or " : ", ";
    text += quoted_name(nearest_[i].second);
  }
  return text += '?';
}

Error not_among(const std::vector<std::string_view>& names, std::string_view kind,
                std::string_view name) {
  constexpr std::size_t most_listed = 8;
  NearMisses misses(name);
  std::string listing = names.empty()       ? "; there is none"
                        : names.size() == 1 ? "; the only one is "
                                            : "; there are ";
  for (std::size_t i = 0; i < names.size(); ++i) {
    misses.consider(names[i]);
    if (i < most_listed) listing += concat({i > 0 ? ", " : "", quoted_name(names[i])});
  }
  if (names.size() > most_listed) listing += " and more";
  return failure(ErrorCode::not_found,
                 {"no ", kind, " is called ", quoted_name(name), misses.advice(listing)});
}

}  // namespace onnxwire
