#include "arguments.hpp"

#include <algorithm>
#include <charconv>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::cli {
namespace {

/// Digits, and then perhaps K, M, G or T for powers of 1024, and perhaps B or iB.
std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc()) return std::nullopt;
  std::string unit(end, text.data() + text.size());
  for (char& c : unit) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  if (unit.empty() || unit == "B") return number;

  const std::size_t power = std::string_view("KMGT").find(unit[0]);
  unit.erase(0, 1);
  if (power == std::string_view::npos || !(unit.empty() || unit == "B" || unit == "IB")) return {};
  const std::size_t shift = 10 * (power + 1);
  if (number > ~std::uint64_t{0} >> shift) return std::nullopt;
  return number << shift;
}

/// Replacing the file that /dev/stdout leads to would undo a shell's `>>`.
std::string with_dash_for_streams(const std::string& word) {
  return word == "/dev/stdout" ? "-" : word;
}

Result<void> check_value(const Flag& flag, const std::string& value) {
  const auto refuse = [&](std::string_view wanted) {
    return usage_error(std::string(flag.name) + " needs " + std::string(wanted) + ", not " +
                       quote(value));
  };
  if (flag.value == "BYTES" || flag.value == "N") {
    if (!parse_size(value)) return refuse("a number such as 64, 4K or 2G");
  } else if (flag.value.find('|') != std::string_view::npos) {
    const std::string choices = '|' + std::string(flag.value) + '|';
    const bool listed = choices.find('|' + value + '|') != std::string::npos;
    if (!listed || value.find('|') != std::string::npos)
      return refuse("one of " + std::string(flag.value));
  } else if (value.empty()) {
    return refuse("a name");
  }
  return {};
}

}  // namespace

Result<Arguments> Arguments::parse(const Command& command, std::span<const std::string> words) {
  std::vector<Flag> flags = loading_flags();
  flags.insert(flags.end(), command.flags.begin(), command.flags.end());

  Arguments arguments;
  bool only_operands = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (only_operands || word == "-" || !word.starts_with('-')) {
      arguments.operands_.push_back(with_dash_for_streams(word));
      continue;
    }
    only_operands = word == "--";
    if (only_operands) continue;

    const std::string name = word.substr(0, word.find('='));
    const auto flag =
        std::find_if(flags.begin(), flags.end(), [&](const Flag& f) { return f.name == name; });
    if (flag == flags.end()) return usage_error("unknown option " + quote(name));
    const bool attached = name.size() != word.size();
    std::string value;
    if (flag->value.empty()) {
      if (attached) return usage_error(name + " takes no value");
    } else {
      if (!attached && (i + 1 == words.size() || words[i + 1].starts_with("--"))) {
        return usage_error(name + " needs a value: " + std::string(flag->value));
      }
      value = attached ? word.substr(name.size() + 1) : words[++i];
      ONNXWIRE_TRY(check_value(*flag, value));
    }
    arguments.flags_.emplace_back(flag->name, with_dash_for_streams(value));
  }

  const std::size_t given = arguments.operands_.size();
  const std::size_t wanted = command.operands.size();
  if (given < wanted) return usage_error("missing " + std::string(command.operands[given]));
  if (given > wanted)
    return usage_error("unexpected argument " + quote(arguments.operands_[wanted]));
  ONNXWIRE_TRY(check_loading_flags(arguments));
  return arguments;
}

std::optional<std::string> Arguments::value(std::string_view flag) const {
  const std::vector<std::string> all = values(flag);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> Arguments::values(std::string_view flag) const {
  std::vector<std::string> all;
  for (const auto& [name, text] : flags_) {
    if (name == flag) all.push_back(text);
  }
  return all;
}

std::optional<std::uint64_t> Arguments::size(std::string_view flag) const {
  const std::optional<std::string> text = value(flag);
  return text ? parse_size(*text) : std::nullopt;
}

std::size_t Arguments::count(std::string_view flag, std::size_t otherwise) const {
  return static_cast<std::size_t>(
      std::min<std::uint64_t>(size(flag).value_or(otherwise), SIZE_MAX));
}

Result<void> Arguments::allow_one_of(std::initializer_list<std::string_view> flags) const {
  std::string given;
  for (const std::string_view flag : flags) {
    if (!has(flag)) continue;
    if (!given.empty())
      return usage_error(given + " and " + std::string(flag) + " exclude each other");
    given = flag;
  }
  return {};
}

}  // namespace onnxwire::cli
