// Short listings for people, as Python's onnx.helper prints them. They are safe on a terminal, work
// at any depth of nesting, and open no file. They leave much out, and do not parse back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/schema/graph.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// The inputs, initializers and nodes, a line each after `prefix`; then each subgraph, without the
/// prefix. No line break follows the last line.
ONNXWIRE_API std::string printable_graph(const GraphProto& graph, std::string_view prefix = {});

/// The imports, the graph and each function. Unlike onnx's listing, it gives operators with their
/// domains and overloads, as in `com.example::Norm:fast`.
ONNXWIRE_API std::string printable_model(const ModelProto& model);

/// Such as `%y = Softmax[axis = 1](%x)`. Graphs in attributes are only named; they are appended to
/// `subgraphs` if that is given.
ONNXWIRE_API std::string printable_node(const NodeProto& node, std::string_view prefix = {},
                                        std::vector<const GraphProto*>* subgraphs = nullptr);

/// Such as `pads = [1, 1]`.
ONNXWIRE_API std::string printable_attribute(const AttributeProto& attribute,
                                             std::vector<const GraphProto*>* subgraphs = nullptr);

/// Such as `%x[FLOAT, Nx3]`.
ONNXWIRE_API std::string printable_value_info(const ValueInfoProto& value);

/// Such as `FLOAT, Nx3` or `sequence(INT64, scalar)`.
ONNXWIRE_API std::string printable_type(const TypeProto& type);

/// The size, its name, or `?`.
ONNXWIRE_API std::string printable_dim(const TensorShapeProto::Dimension& dim);

/// Such as `%weight[FLOAT, 8x3]`, without the elements.
ONNXWIRE_API std::string printable_tensor_proto(const TensorProto& tensor);

}  // namespace onnxwire
