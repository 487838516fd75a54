// Writing sizes as Python's expressions, and reading them back.
#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <tuple>

#include "onnxwire/error_text.hpp"
#include "shape/size/size.hpp"

namespace onnxwire {
namespace detail::inference {
namespace {

bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

bool is_part_of_name(char c) {
  return is_decimal_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         c == '.' || static_cast<unsigned char>(c) >= 0x80;
}

std::string expression_text(const Size& size);

/// Whether it needs brackets beside `*`.
bool is_loose(const Atom& atom) {
  return atom.kind != Atom::Kind::symbol && atom.kind != Atom::Kind::smaller &&
         atom.kind != Atom::Kind::larger;
}

std::string operand_text(const Size& size) {
  const auto atom = atom_of(size);
  const bool is_tight = atom ? !is_loose(*atom) : size.number().value_or(-1) >= 0;
  return is_tight ? expression_text(size) : concat({"(", expression_text(size), ")"});
}

std::string atom_text(const Atom& atom) {
  const auto operands = [&] {
    return concat({expression_text(atom.a), ", ", expression_text(atom.b)});
  };
  switch (atom.kind) {
    case Atom::Kind::symbol:
      if (atom.name.empty()) return "?";
      // Exporters write names such as "past + 1".
      if (std::all_of(atom.name.begin(), atom.name.end(), is_part_of_name))
        return std::string(atom.name);
      return concat({"(", atom.name, ")"});
    case Atom::Kind::smaller:
      return concat({"min(", operands(), ")"});
    case Atom::Kind::larger:
      return concat({"max(", operands(), ")"});
    case Atom::Kind::broadcast:  // The second factor is for 0 with 1, which gives 0.
      return concat({"max(", operands(), ") * min(", operands(), ", 1)"});
    default:
      return concat({operand_text(atom.a), atom.kind == Atom::Kind::quotient ? " // " : " / ",
                     operand_text(atom.b)});
  }
}

/// Without its sign. `follows_sign` if a minus sign will lead the expression.
std::string term_text(const Term& term, const SizePool& pool, bool follows_sign) {
  const std::string digits = concat({term.coefficient}).substr(term.coefficient < 0 ? 1 : 0);
  const bool shows_number = digits != "1" || term.factors[0] == 0;
  const bool is_alone = !shows_number && term.factors[1] == 0 && !follows_sign;
  std::multimap<std::pair<bool, std::string>, bool> factors;  // Names first.
  for (const std::uint32_t factor : atoms_in(term)) {
    const Atom& atom = pool.atom(factor);
    factors.insert(
        {{atom.kind != Atom::Kind::symbol, atom_text(atom)}, is_loose(atom) && !is_alone});
  }
  std::string text = shows_number ? digits : "";
  for (const auto& [key, bracketed] : factors)
    text +=
        concat({text.empty() ? "" : " * ", bracketed ? "(" : "", key.second, bracketed ? ")" : ""});
  return text;
}

/// The text does not depend on the order in which the names were met.
std::string expression_text(const Size& size) {
  if (size.number()) return concat({*size.number()});
  const Terms terms = terms_of(size);
  const auto is_negative = [](const Term& term) { return term.coefficient < 0; };
  const bool leads_with_sign = std::all_of(terms.begin(), terms.end(), is_negative);
  std::multiset<std::tuple<bool, std::ptrdiff_t, std::string>> parts;
  for (const Term& term : terms) {
    const std::ptrdiff_t unused = std::count(term.factors.begin(), term.factors.end(), 0U);
    parts.emplace(is_negative(term), unused, term_text(term, *pool_of(size), leads_with_sign));
  }
  std::string text;
  for (const auto& [negative, unused, part] : parts)
    text += concat({text.empty() ? (negative ? "-" : "") : (negative ? " - " : " + "), part});
  return text;
}

class SizeParser {
 public:
  SizeParser(std::string_view text, const std::function<Size(std::string_view)>& size_of_name)
      : rest_(text), size_of_name_(size_of_name) {}

  Size whole() {
    const Size size = sum();
    return is_valid_ && take("") && rest_.empty() ? size : Size();
  }

 private:
  static constexpr int deepest = 32;

  bool take(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Size sum() {
    for (Size size = product();;) {
      if (take("+")) {
        size = size + product();
      } else if (take("-")) {
        size = size - product();
      } else {
        return size;
      }
    }
  }

  Size product() {
    for (Size size = factor();;) {
      if (take("*")) {
        size = size * factor();
      } else if (take("//")) {
        size = floor_divide(size, factor());
      } else if (take("%")) {
        size = floor_remainder(size, factor());
      } else {
        return size;
      }
    }
  }

  Size factor() {
    const Size size = ++depth_ > deepest || !is_valid_ ? Size() : nested_factor();
    --depth_;
    is_valid_ = is_valid_ && size.is_known();
    return size;
  }

  Size nested_factor() {
    if (take("-")) return 0 - factor();
    const bool is_min = take("min(") || take("Min(");
    const bool is_max = !is_min && (take("max(") || take("Max("));
    if (is_min || is_max || take("(")) {
      Size size = sum();
      while ((is_min || is_max) && take(",")) size = (is_min ? smaller_of : larger_of)(size, sum());
      return take(")") ? size : Size();
    }
    const auto end = std::find_if_not(rest_.begin(), rest_.end(), is_part_of_name);
    const std::string_view word = rest_.substr(0, static_cast<std::size_t>(end - rest_.begin()));
    rest_.remove_prefix(word.size());
    if (word.empty()) return {};
    if (!is_decimal_digit(word[0])) return size_of_name_(word);
    std::int64_t number = 0;
    const auto [stop, fault] = std::from_chars(word.data(), word.data() + word.size(), number);
    return fault == std::errc() && stop == word.data() + word.size() ? Size(number) : Size();
  }

  std::string_view rest_;
  const std::function<Size(std::string_view)>& size_of_name_;
  int depth_ = 0;
  bool is_valid_ = true;
};

}  // namespace

Size parse_size(std::string_view text, const std::function<Size(std::string_view)>& size_of_name) {
  return SizeParser(text, size_of_name).whole();
}

}  // namespace detail::inference

std::string SymbolicSize::string() const {
  if (!is_known_) return "?";
  const auto atom = detail::inference::atom_of(*this);
  if (atom && !atom->name.empty()) return std::string(atom->name);
  return detail::inference::expression_text(*this);
}

}  // namespace onnxwire
