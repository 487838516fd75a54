// The built-in signatures. They stay as text until one is asked for.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "onnxwire/operators.hpp"

namespace onnxwire::detail::inference {

/// Where the table has the operators that ONNX Runtime adds to the default domain.
inline constexpr std::string_view unofficial_domain = "(onnxruntime)";

struct SignatureRow {
  const char* domain;
  const char* name;
  int since_version;

  /// Such as "T=3 T1=5", with the numbers of type sets. A set lists types, and `|` separates
  /// innermost names that share the rest: "tensor(float|double) seq(tensor(float))".
  const char* constraints;

  /// "INPUTS > OUTPUTS | ATTRIBUTES", or empty for the same as in the row above. A parameter is
  /// `name:type`. After the name, `?` is optional, and `*N` and `+N` are N or more values, of one
  /// type or mixed. An attribute is `name:TYPE`, `name!:TYPE` if required, or `name:TYPE=default`.
  const char* form;

  bool deprecated = false;
};

/// By domain, name and version.
std::span<const SignatureRow> signature_rows();

/// The rows of one operator, oldest first.
std::span<const SignatureRow> versions_of(std::string_view domain, std::string_view name);

/// The version that an opset has, or null.
const SignatureRow* find_row(std::string_view domain, std::string_view name, std::int64_t opset);

OperatorSignature signature_of(const SignatureRow& row);

/// The last opset of a domain for which the table has every operator. Nothing for other domains.
std::optional<std::int64_t> newest_opset_of(std::string_view domain);

}  // namespace onnxwire::detail::inference
