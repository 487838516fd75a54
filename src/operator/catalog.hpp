// Finding an operator among the built-in and the added ones, in the form that inference uses.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/operators.hpp"
#include "operator/table.hpp"
#include "operator/types.hpp"

namespace onnxwire::detail::inference {

/// A signature whose types have been read.
struct KnownOperator {
  /// Fails as `Operators::add` does.
  static Result<KnownOperator> from(OperatorSignature signature);

  OperatorSignature signature;

  /// The signature's constraints, and then one for each parameter that spells its type out.
  std::vector<AllowedTypes> constraints = {};
  std::vector<std::size_t> input_constraints = {};
  std::vector<std::size_t> output_constraints = {};

  const ShapeRule* added_rule = nullptr;  ///< Null for a built-in operator.

  /// For each constraint, the input that binds it in the node at hand. It spares an allocation.
  mutable std::vector<std::optional<std::size_t>> scratch = {};
};

class Catalog {
 public:
  /// `operators` outlives the catalog.
  explicit Catalog(const Operators& operators) : operators_(operators) {}

  /// Null if the opset has none. The result lives as long as the catalog.
  const KnownOperator* find(std::string_view domain, std::string_view name, std::int64_t opset);

  /// Why `find` gave null, as words to follow the name of a node.
  std::string why_missing(std::string_view domain, std::string_view name, std::int64_t opset) const;

  /// At most one is set.
  struct Source {
    const Operators::Added* added = nullptr;
    const SignatureRow* row = nullptr;
  };
  Source source_of(std::string_view domain, std::string_view name, std::int64_t opset) const;

 private:
  const Operators& operators_;
  std::map<const void*, KnownOperator> by_source_;
};

}  // namespace onnxwire::detail::inference
