// The domains that runtimes know. A program that uses only these links no signatures.
#pragma once

#include <string_view>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// ONNX's operators, on data that has its channels last. Its versions follow the default domain's.
inline constexpr const char* channels_last_domain = "com.ms.internal.nhwc";

/// Whether ONNX Runtime has operators in the domain, and imports it for a model that does not.
bool is_built_in_domain(std::string_view domain);

/// Whether the domain is ONNX's or a known vendor's, and the version is later than any that we
/// know.
bool is_newer_than_known(const OperatorSetIdProto& opset);

/// Early releases of ONNX had these without a version, and its checker still lets them pass.
bool is_experimental_operator(std::string_view domain, std::string_view name);

/// Whether runtimes refuse to run the operator on any sizes that its specification rules out. Some
/// others, such as Gemm, they run if they only learn of the wrong rank then.
bool checks_sizes_when_run(std::string_view domain, std::string_view name);

}  // namespace onnxwire::detail
