#include "onnxwire/helper/model.hpp"

#include <algorithm>

#include "helper/versions.hpp"

namespace onnxwire {

Document<OperatorSetIdProto> make_opsetid(std::string_view domain, std::int64_t version) {
  Document<OperatorSetIdProto> opset;
  opset->set_domain(domain);
  opset->set_version(version);
  return opset;
}

Document<OperatorSetIdProto> make_operatorsetid(std::string_view domain, std::int64_t version) {
  return make_opsetid(domain, version);
}

Document<ModelProto> make_model(const GraphProto& graph, const ModelOptions& options) {
  constexpr std::int64_t default_opset = 27;

  Document<ModelProto> model;
  model->mutable_graph()->merge_from(graph);
  model->mutable_functions()->add_all(options.functions);
  model->mutable_opset_import()->add_all(options.opset_imports);
  if (options.opset_imports.empty()) model->add_opset_import()->set_version(default_opset);

  std::int64_t needed = 0;
  for (const OperatorSetIdProto& opset : model->opset_import()) {
    needed = std::max(needed, detail::default_ir_version_for(opset.domain(), opset.version()));
  }
  model->set_ir_version(options.ir_version.value_or(needed));

  if (options.producer_name) model->set_producer_name(*options.producer_name);
  if (options.producer_version) model->set_producer_version(*options.producer_version);
  if (options.domain) model->set_domain(*options.domain);
  if (options.model_version) model->set_model_version(*options.model_version);
  if (options.doc_string) model->set_doc_string(*options.doc_string);
  return model;
}

Document<FunctionProto> make_function(std::string_view domain, std::string_view name,
                                      const ListOf<std::string_view>& inputs,
                                      const ListOf<std::string_view>& outputs,
                                      const detail::Parts<NodeProto>& nodes,
                                      const ListOf<OperatorSetIdProto>& opset_imports,
                                      const FunctionOptions& options) {
  Document<FunctionProto> function;
  function->set_domain(domain);
  function->set_name(name);
  function->mutable_input()->add_all(inputs);
  function->mutable_output()->add_all(outputs);
  function->mutable_node()->add_all(nodes);
  function->mutable_opset_import()->add_all(opset_imports);
  function->mutable_attribute()->add_all(options.attributes);
  function->mutable_attribute_proto()->add_all(options.attribute_protos);
  function->mutable_value_info()->add_all(options.value_info);
  if (!options.doc_string.empty()) function->set_doc_string(options.doc_string);
  if (options.overload) function->set_overload(*options.overload);
  return function;
}

Document<TrainingInfoProto> make_training_info(const GraphProto& algorithm,
                                               const StringEntries& algorithm_bindings) {
  Document<TrainingInfoProto> info;
  info->mutable_algorithm()->merge_from(algorithm);
  info->mutable_update_binding()->add_all(algorithm_bindings);
  return info;
}

Document<TrainingInfoProto> make_training_info(const GraphProto& algorithm,
                                               const StringEntries& algorithm_bindings,
                                               const GraphProto& initialization,
                                               const StringEntries& initialization_bindings) {
  Document<TrainingInfoProto> info = make_training_info(algorithm, algorithm_bindings);
  info->mutable_initialization()->merge_from(initialization);
  info->mutable_initialization_binding()->add_all(initialization_bindings);
  return info;
}

}  // namespace onnxwire
