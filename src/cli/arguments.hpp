// The words after a subcommand's name, checked against its flags.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::cli {

/// One use of a flag.
struct GivenFlag {
  std::string_view name;
  std::string value;
  std::string second_value;
};

class Arguments {
 public:
  /// Flags may stand anywhere, as `--flag value` or `--flag=value`, until a `--`.
  static Result<Arguments> parse(const Command& command, std::span<const std::string> words);

  const std::string& operand(std::size_t index) const { return operands_[index]; }
  const std::vector<std::string>& operands() const { return operands_; }
  bool has(std::string_view flag) const { return value(flag).has_value(); }

  /// The last, if the flag is repeated.
  std::optional<std::string> value(std::string_view flag) const;
  std::vector<std::string> values(std::string_view flag) const;
  std::optional<std::uint64_t> size(std::string_view flag) const;
  std::size_t count(std::string_view flag, std::size_t otherwise) const;

  /// All of them, in the order given.
  const std::vector<GivenFlag>& flags() const { return flags_; }

  /// Fails if more than one of these is given.
  Result<void> allow_one_of(std::initializer_list<std::string_view> flags) const;

 private:
  std::vector<std::string> operands_;
  std::vector<GivenFlag> flags_;
};

/// An error that ends the command with `Status::bad_usage` when given to `fail_usage`.
inline Error usage_error(std::string_view cause) { return {ErrorCode::invalid_argument, cause}; }

}  // namespace onnxwire::cli
