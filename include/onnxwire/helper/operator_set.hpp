// Making, searching and validating operator sets. `load<OperatorSetProto>` and `save` do the rest.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/helper/list.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/operator_set.hpp"

namespace onnxwire {

ONNXWIRE_API Document<OperatorProto> make_operator(std::string_view op_type,
                                                   std::int64_t since_version,
                                                   OperatorStatus status = STABLE,
                                                   std::string_view doc_string = {});

struct OperatorSetOptions {
  ListOf<FunctionProto> functions = {};
  std::optional<std::int64_t> ir_version = {};  ///< By default, what `make_model` would choose.
  std::string doc_string = {};
};

ONNXWIRE_API Document<OperatorSetProto> make_operator_set(std::string_view domain,
                                                          std::int64_t opset_version,
                                                          const ListOf<OperatorProto>& operators,
                                                          const OperatorSetOptions& options = {});

/// The newest version of the operator that is no newer than `version`, which by default is the
/// set's own. Null if there is none.
ONNXWIRE_API const OperatorProto* find_operator(const OperatorSetProto& set,
                                                std::string_view op_type,
                                                std::optional<std::int64_t> version = {});

/// Null if there is none.
ONNXWIRE_API const FunctionProto* find_function(const OperatorSetProto& set, std::string_view name,
                                                std::string_view overload = {});

/// Fails with `ErrorCode::invalid_model`, and the field's path, at the first fault: the wrong
/// magic, no IR version, an operator or function without a name, an operator newer than the set,
/// two operators of one name and version, or two functions of one name and overload.
ONNXWIRE_API Result<void> validate_operator_set(const OperatorSetProto& set);

}  // namespace onnxwire
