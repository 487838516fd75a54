// Short forms for the models that inference is tested on.
#pragma once

#include <string>

#include "onnxwire/helper.hpp"
#include "onnxwire/shapes.hpp"
#include "support/models.hpp"

namespace onnxwire::test {

/// Builds a graph whose values are named as the test chooses.
class SmallModel {
 public:
  explicit SmallModel(int opset = 21) {
    document->set_ir_version(10);
    document->add_opset_import(make_opsetid("", opset));
  }

  GraphProto& graph() { return *document->mutable_graph(); }

  SmallModel& input(std::string_view name, const Shape& shape,
                    std::int32_t type = TensorProto::FLOAT) {
    graph().add_input(make_tensor_value_info(name, type, shape));
    return *this;
  }

  SmallModel& declare(std::string_view name, const Shape& shape,
                      std::int32_t type = TensorProto::FLOAT) {
    graph().add_value_info(make_tensor_value_info(name, type, shape));
    return *this;
  }

  SmallModel& integers(std::string_view name, const std::vector<std::int64_t>& values) {
    graph().add_initializer(
        must(make_tensor(name, TensorProto::INT64, {std::ssize(values)}, values)));
    return *this;
  }

  SmallModel& node(std::string_view op, const std::vector<std::string>& inputs,
                   std::string_view output, const ListOf<AttributeProto>& attributes = {}) {
    graph().add_node(make_node(op, inputs, {output}, attributes));
    return *this;
  }

  /// Such as "[batch, 3]", with "?" for whatever is unknown.
  std::string shape_of(std::string_view name, const ShapeOptions& options = {}) const {
    const auto type = must(infer_shapes(document, options)).type_of(name);
    return type ? spelled(type->root()) : "?";
  }

  static std::string spelled(const TypeProto& type) {
    if (!type.tensor_type().has_shape()) return "?";
    std::string text;
    for (const auto& dim : type.tensor_type().shape().dim()) {
      text += text.empty() ? "" : ", ";
      text += dim.has_dim_value() ? std::to_string(dim.dim_value())
                                  : std::string(dim.has_dim_param() ? dim.dim_param() : "?");
    }
    return "[" + text + "]";
  }

  std::string findings(const ShapeOptions& options = {}) const {
    const InferredShapes shapes = must(infer_shapes(document, options));
    std::string lines;
    for (const Finding& finding : shapes.report().findings) {
      lines += (finding.severity == Severity::error ? "error " : "warning ") + finding.field_path +
               ": " + finding.message + "\n";
    }
    return lines;
  }

  Document<ModelProto> document;
};

}  // namespace onnxwire::test
