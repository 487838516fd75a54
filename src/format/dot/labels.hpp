// The words in a drawing. Each result can stand between DOT's quotes, and has a bounded size.
#pragma once

#include <string>
#include <string_view>

#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail::dot {

/// Text that Graphviz shows as it is, on one line. A long one loses its middle.
std::string label_for(std::string_view text);

/// Such as `FLOAT[batch, 3]`. Empty if the type is.
std::string label_for(const TypeProto& type);

/// The type, and the elements too if they are few and at hand: `INT64[2] = {1, -1}`.
std::string label_for(const TensorProto& tensor);
std::string label_for(const SparseTensorProto& tensor);

/// Such as `pads = [1, 1]`.
std::string label_for(const AttributeProto& attribute);

/// For the attribute that holds a Constant's value.
std::string label_for_constant(const AttributeProto& attribute);

}  // namespace onnxwire::detail::dot
