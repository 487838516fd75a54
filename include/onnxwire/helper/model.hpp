// Making models, and what stands beside their graphs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/metadata.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

ONNXWIRE_API Document<OperatorSetIdProto> make_opsetid(std::string_view domain,
                                                       std::int64_t version);

/// Python's other name for `make_opsetid`.
ONNXWIRE_API Document<OperatorSetIdProto> make_operatorsetid(std::string_view domain,
                                                             std::int64_t version);

/// The lowest IR version, at least 3, that has all these operator sets. A domain or version that
/// this release does not know is an error, unless `ignore_unknown`.
ONNXWIRE_API Result<std::int64_t> find_min_ir_version_for(const ListOf<OperatorSetIdProto>& opsets,
                                                          bool ignore_unknown = false);

/// The version that the model imports for `domain`; of several, the last.
ONNXWIRE_API std::optional<std::int64_t> find_opset_version(const ModelProto& model,
                                                            std::string_view domain = {});

struct ModelOptions {
  /// If empty, version 27 of the standard operators, as in onnx 1.22. This default will not change.
  /// Few runtimes are that new.
  ListOf<OperatorSetIdProto> opset_imports = {};

  ListOf<FunctionProto> functions = {};

  /// By default the lowest that `opset_imports` need, as runtimes refuse versions newer than they
  /// are. Other domains than ONNX's need nothing; versions newer than this release, `IR_VERSION`.
  std::optional<std::int64_t> ir_version = {};

  std::optional<std::string> producer_name = {};
  std::optional<std::string> producer_version = {};
  std::optional<std::string> domain = {};
  std::optional<std::int64_t> model_version = {};
  std::optional<std::string> doc_string = {};
};

///     make_model(graph, {.opset_imports = {make_opsetid("", 21)}})
ONNXWIRE_API Document<ModelProto> make_model(const GraphProto& graph,
                                             const ModelOptions& options = {});

struct FunctionOptions {
  ListOf<std::string_view> attributes = {};      ///< The names of those that have no default.
  ListOf<AttributeProto> attribute_protos = {};  ///< Those that have one.
  std::string doc_string = {};
  std::optional<std::string> overload = {};
  ListOf<ValueInfoProto> value_info = {};
};

ONNXWIRE_API Document<FunctionProto> make_function(std::string_view domain, std::string_view name,
                                                   const ListOf<std::string_view>& inputs,
                                                   const ListOf<std::string_view>& outputs,
                                                   const detail::Parts<NodeProto>& nodes,
                                                   const ListOf<OperatorSetIdProto>& opset_imports,
                                                   const FunctionOptions& options = {});

/// Each binding is the name of an initializer, and of the graph's output that is assigned to it.
ONNXWIRE_API Document<TrainingInfoProto> make_training_info(
    const GraphProto& algorithm, const StringEntries& algorithm_bindings);
ONNXWIRE_API Document<TrainingInfoProto> make_training_info(
    const GraphProto& algorithm, const StringEntries& algorithm_bindings,
    const GraphProto& initialization, const StringEntries& initialization_bindings);

}  // namespace onnxwire
