// Adding and removing outputs of the main graph.
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/type.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/passes.hpp"
#include "onnxwire/shapes.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/type_checks.hpp"

namespace onnxwire {
namespace {

Result<void> require_fitting_type(const GraphValue& value, const TypeProto& type) {
  std::optional<std::string> fault = has_kind(type) ? fault_of_type(type, false) : "is empty";
  const auto compare = [&](const TypeProto& known) {
    const auto conflict = conflict_between(type, known);
    if (conflict && !fault) fault = "disagrees with the model: " + *conflict;
  };
  if (const auto outline = outline_of(value); outline && !value.is_input) {
    Document<TypeProto> constant;
    describe_initializer(constant, **outline);
    compare(constant);
  }
  if (value.type != nullptr) compare(*value.type);
  if (!fault) return {};
  return failure(ErrorCode::invalid_argument,
                 {"the type given for ", quoted_name(value.name), " ", *fault});
}

}  // namespace

Result<void> pass::add_output(GraphEditor& graph, std::string_view name, ValueTypes& types) {
  ONNXWIRE_TRY_VALUE(const GraphValue* value, graph.find_in(graph.main_scope(), name));
  if (value->is_output) return {};
  ONNXWIRE_TRY_VALUE(const auto& declaration, types.declaration_of(*value));
  graph.add_output(*value, declaration);
  return {};
}

Result<void> pass::remove_output(GraphEditor& graph, std::string_view name) {
  const GraphValue* value = graph.find(name);
  if (value != nullptr && value->is_output) return graph.remove_output(*value);
  std::vector<std::string_view> names;
  for (const GraphValue* output : graph.main_scope().outputs) {
    if (output != nullptr) names.push_back(output->name);
  }
  return not_among(names, "output", name);
}

Result<void> add_output(ModelProto& model, std::string_view name) {
  ValueTypes types(model);
  return edit_graph(model,
                    [&](GraphEditor& graph) { return pass::add_output(graph, name, types); });
}

Result<void> add_output(ModelProto& model, std::string_view name, const TypeProto& type) {
  return edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    ONNXWIRE_TRY_VALUE(const GraphValue* value, graph.find_in(graph.main_scope(), name));
    ONNXWIRE_TRY(require_fitting_type(*value, type));
    if (!value->is_output) graph.add_output(*value, make_value_info(name, type));
    return {};
  });
}

Result<void> declare_type(ModelProto& model, std::string_view name, const TypeProto& type) {
  Document<TypeProto> declared = type.clone();
  ONNXWIRE_TRY(edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    ONNXWIRE_TRY_VALUE(const GraphValue* value, graph.find_in(graph.main_scope(), name));
    if (value->producer_node == nullptr)
      return failure(ErrorCode::invalid_argument, {quoted_name(name), " is no output of a node"});
    ONNXWIRE_TRY(require_fitting_type(*value, type));
    ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(model));
    if (const auto known = shapes.type_of(name)) {
      if (const auto conflict = conflict_between(type, *known)) {
        return failure(ErrorCode::invalid_argument, {"the type given for ", quoted_name(name),
                                                     " disagrees with its node: ", *conflict});
      }
      if (type.has_tensor_type() && !type.tensor_type().has_shape() &&
          known->root().tensor_type().has_shape())
        declared->mutable_tensor_type()->mutable_shape()->copy_from(
            known->root().tensor_type().shape());
    }
    if (!value->is_output) graph.declare(*value, make_value_info(name, declared));
    return {};
  }));
  for (ValueInfoProto& output : *model.mutable_graph()->mutable_output()) {
    if (output.name() == name) output.mutable_type()->copy_from(declared);
  }
  return {};
}

Result<void> add_outputs(ModelProto& model, const std::vector<std::string>& names) {
  ValueTypes types(model);
  return edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    for (const std::string& name : names) ONNXWIRE_TRY(pass::add_output(graph, name, types));
    return {};
  });
}

Result<void> remove_output(ModelProto& model, std::string_view name) {
  return edit_graph(model, [&](GraphEditor& graph) { return pass::remove_output(graph, name); });
}

Result<void> remove_outputs(ModelProto& model, const std::vector<std::string>& names) {
  return edit_graph(model, [&](GraphEditor& graph) -> Result<void> {
    for (const std::string& name : names) ONNXWIRE_TRY(pass::remove_output(graph, name));
    return {};
  });
}

}  // namespace onnxwire
