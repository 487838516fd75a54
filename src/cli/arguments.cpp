#include "arguments.hpp"

#include <algorithm>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/try.hpp"
#include "sizes.hpp"

namespace onnxwire::cli {
namespace {

/// Replacing the file that /dev/stdout leads to would undo a shell's `>>`.
std::string with_dash_for_streams(const std::string& word) {
  return word == "/dev/stdout" ? "-" : word;
}

bool takes_size(const Flag& flag) { return flag.value == "BYTES" || flag.value == "N"; }

Error bad_value(const Flag& flag, std::string_view wanted, std::string_view value,
                std::string_view advice = {}) {
  return usage_error(std::string(flag.name) + " needs " + std::string(wanted) + ", not " +
                     quote(value) + std::string(advice));
}

Result<std::string> choose(const Flag& flag, const std::string& value) {
  std::string typed = simplified(value);
  NearMisses misses(typed);
  for (std::string_view rest = flag.value; !rest.empty();) {
    const std::string_view choice = rest.substr(0, rest.find('|'));
    if (choice == typed) return typed;
    misses.consider(choice);
    rest.remove_prefix(std::min(rest.size(), choice.size() + 1));
  }
  return bad_value(flag, "one of " + std::string(flag.value), value, misses.advice());
}

/// The value in the spelling that the commands expect.
Result<std::string> checked_value(const Flag& flag, const std::string& value) {
  if (takes_size(flag)) {
    const Result<std::uint64_t> size = parse_size(value);
    if (size) return value;
    return bad_value(flag, "a number such as 64, 4K or 1.5GiB", value,
                     "; " + size.error().message());
  }
  if (flag.value.find('|') != std::string_view::npos) return choose(flag, value);
  if (flag.value == "TEXT") return value;
  if (value.empty()) return bad_value(flag, "a name", value);
  return with_dash_for_streams(value);
}

Result<Flag> find_flag(const std::vector<Flag>& flags, const std::string& name) {
  NearMisses misses(name);
  for (const Flag& flag : flags) {
    if (flag.name == name) return flag;
    misses.consider(flag.name);
  }
  return usage_error("unknown option " + quote(name) + misses.advice());
}

/// For a size whose unit is the next word. That is a fault only if the word is one too many, as
/// a file may have such a name.
std::optional<Error> stray_unit(const Flag& flag, const std::string& value,
                                const std::string& next) {
  if (!takes_size(flag) || !is_size_unit(next) || !parse_size(value + next)) return std::nullopt;
  return usage_error("unexpected argument " + quote(next) + "; if it is the unit of " +
                     std::string(flag.name) + ", leave out the space: " + quote(value + next));
}

/// Takes the values of the flag in `words[at]`, and leaves `at` on the last word that it used.
Result<GivenFlag> take_values(const Flag& flag, const std::vector<Flag>& flags,
                              std::span<const std::string> words, std::size_t& at) {
  const std::string name(flag.name);
  std::vector<std::string> values;
  if (words[at] != name) values.push_back(words[at].substr(name.size() + 1));
  if (flag.value.empty()) {
    if (!values.empty()) return usage_error(name + " takes no value");
    return GivenFlag{flag.name, {}, {}};
  }

  // A second value cannot be attached with `=`, so it may look like a flag that we do not have.
  const bool is_pair = flag.value.find(' ') != std::string_view::npos;
  const auto is_flag = [&](const std::string& word) {
    return word.starts_with("--") && (values.empty() || find_flag(flags, word).has_value());
  };
  while (values.size() < (is_pair ? 2 : 1)) {
    if (at + 1 == words.size() || is_flag(words[at + 1])) {
      return usage_error(name + (is_pair ? " needs two values: " : " needs a value: ") +
                         std::string(flag.value));
    }
    values.push_back(words[++at]);
  }
  if (is_pair) return GivenFlag{flag.name, values[0], values[1]};
  ONNXWIRE_TRY_VALUE(const std::string value, checked_value(flag, values[0]));
  return GivenFlag{flag.name, value, {}};
}

}  // namespace

Result<Arguments> Arguments::parse(const Command& command, std::span<const std::string> words) {
  std::vector<Flag> flags = loading_flags();
  flags.insert(flags.end(), command.flags.begin(), command.flags.end());

  Arguments arguments;
  bool only_operands = false;
  std::optional<Error> split_size;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (only_operands || word == "-" || !word.starts_with('-')) {
      arguments.operands_.push_back(with_dash_for_streams(word));
      continue;
    }
    only_operands = word == "--";
    if (only_operands) continue;

    ONNXWIRE_TRY_VALUE(const Flag flag, find_flag(flags, word.substr(0, word.find('='))));
    ONNXWIRE_TRY_VALUE(const GivenFlag given, take_values(flag, flags, words, i));
    if (!split_size && i + 1 < words.size())
      split_size = stray_unit(flag, given.value, words[i + 1]);
    arguments.flags_.push_back(given);
  }

  const std::size_t given = arguments.operands_.size();
  const std::size_t wanted = command.operands.size();
  if (given < wanted) return usage_error("missing " + std::string(command.operands[given]));
  if (given > wanted && split_size) return *split_size;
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
  for (const GivenFlag& given : flags_) {
    if (given.name == flag) all.push_back(given.value);
  }
  return all;
}

std::optional<std::uint64_t> Arguments::size(std::string_view flag) const {
  const std::optional<std::string> text = value(flag);
  return text ? std::optional(*parse_size(*text)) : std::nullopt;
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
