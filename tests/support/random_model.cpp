#include "support/random_model.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "onnxwire/helper.hpp"

namespace onnxwire::test {
namespace {

using Names = std::vector<std::string>;

class ModelMaker {
 public:
  explicit ModelMaker(const Choose& choose) : choose_(choose) {}

  Document<ModelProto> make() {
    is_old_ = one_in(8);
    model_->set_ir_version(is_old_ ? 3 : 11);
    add_imports(*model_);
    for (std::size_t count = is_old_ ? 0 : choose_(4); count > 0; --count) add_function();
    Names visible;
    GraphProto& graph = *model_->mutable_graph();
    for (std::size_t count = 1 + choose_(2); count > 0; --count) {
      declare(*graph.add_input(), visible.emplace_back(unused_name(visible)));
    }
    fill(graph, visible, 0);
    if (!is_old_ && one_in(4)) add_training(visible);
    return std::move(model_);
  }

 private:
  bool one_in(std::size_t count) { return choose_(count) == count - 1; }
  std::string any_of(const Names& names) { return names[choose_(names.size())]; }

  /// From few, and of the form that fresh names have, so that clashes are common.
  std::string unused_name(const Names& taken) {
    std::string name(1, static_cast<char>('a' + choose_(8)));
    while (std::count(taken.begin(), taken.end(), name) > 0) name += "_1";
    return name;
  }

  template <class Importer>
  static void add_imports(Importer& importer) {
    importer.add_opset_import(make_opsetid("", 21));
    importer.add_opset_import(make_opsetid("made.up", 1));
    importer.add_opset_import(make_opsetid("local", 1));
  }

  static void declare(ValueInfoProto& value, std::string_view name) {
    value.copy_from(make_tensor_value_info(name, TensorProto::FLOAT, {2}));
  }

  void fill_weight(TensorProto& tensor, std::string_view name) {
    tensor.set_name(name);
    tensor.set_data_type(TensorProto::FLOAT);
    tensor.add_dims(2);
    tensor.mutable_float_data()->add_all({1.0F, static_cast<float>(choose_(3))});
  }

  void fill_sparse_weight(SparseTensorProto& sparse, std::string_view name) {
    fill_weight(*sparse.mutable_values(), name);
    sparse.add_dims(2);
    sparse.mutable_indices()->set_data_type(TensorProto::INT64);
    sparse.mutable_indices()->add_dims(2);
    sparse.mutable_indices()->mutable_int64_data()->add_all({0, 1});
  }

  void add_weights(GraphProto& graph, Names& visible, int depth) {
    Names own;
    for (const ValueInfoProto& input : graph.input()) own.emplace_back(input.name());
    for (std::size_t count = is_old_ && depth > 0 ? 0 : choose_(4); count > 0; --count) {
      const std::string name = own.emplace_back(unused_name(own));
      visible.push_back(name);
      if (!is_old_ && one_in(6)) {
        fill_sparse_weight(*graph.add_sparse_initializer(), name);
        continue;
      }
      fill_weight(*graph.add_initializer(), name);
      if (depth == 0 && (is_old_ || one_in(5))) declare(*graph.add_input(), name);
    }
  }

  void fill(GraphProto& graph, Names& visible, int depth) {
    graph.set_name("g");
    add_weights(graph, visible, depth);
    const Names made = add_nodes(graph, visible, depth);
    Names outputs = {made.back()};
    if (depth == 0 && one_in(2)) outputs.push_back(any_of(visible));
    if (outputs.front() == outputs.back()) outputs.resize(1);
    for (const std::string& name : outputs) declare(*graph.add_output(), name);
    for (const std::string& name : made) {
      if (!one_in(8)) declare(*graph.add_value_info(), name);
    }
    if (is_old_ || !one_in(4)) return;
    TensorAnnotation& annotation = *graph.add_quantization_annotation();
    annotation.set_tensor_name(any_of(made));
    annotation.add_quant_parameter_tensor_names()->set_key("SCALE_TENSOR");
    annotation.mutable_quant_parameter_tensor_names(0)->set_value(any_of(visible));
  }

  template <class Body>
  Names add_nodes(Body& body, Names& visible, int depth) {
    Names made;
    for (std::size_t count = 1 + choose_(depth == 0 ? 7 : 3); count > 0; --count) {
      NodeProto& node = *body.add_node();
      for (std::size_t outputs = fill_node(node, visible, depth); outputs > 0; --outputs) {
        const bool is_left_out = outputs == 2 && one_in(4);
        node.add_output(
            is_left_out ? "" : made.emplace_back(visible.emplace_back(unused_name(visible))));
      }
      if (one_in(3)) node.set_name("node_" + made.back());
    }
    return made;
  }

  /// Gives the number of outputs that it needs.
  std::size_t fill_node(NodeProto& node, const Names& visible, int depth) {
    const std::size_t kind = choose_(7);
    if (kind == 0) return fill_constant(node);
    node.add_input(any_of(visible));
    if (kind == 1) {
      node.set_op_type("Identity");
      return 1;
    }
    if (one_in(2)) node.add_input(one_in(4) ? "" : any_of(visible));
    if (kind <= 3 && finished_functions_ > 0) {
      const FunctionProto& callee = model_->functions(choose_(finished_functions_));
      node.set_domain("local");
      node.set_op_type(callee.name());
      node.set_overload(callee.overload());
      if (node.input_size() == 1 || node.input(1).empty()) node.add_input(any_of(visible));
      node.mutable_input()->erase_if([](std::string_view name) { return name.empty(); });
      add_attributes(node, visible, depth);
      return callee.output().size();
    }
    node.set_domain("made.up");
    node.set_op_type(one_in(2) ? "This" : "That");
    add_attributes(node, visible, depth);
    return 1 + choose_(2);
  }

  std::size_t fill_constant(NodeProto& node) {
    node.set_op_type("Constant");
    if (!is_old_ && one_in(3)) {
      node.add_attribute(make_attribute("value_floats", {1.0F, 2.0F}));
    } else {
      Document<TensorProto> tensor;
      fill_weight(tensor, "");
      node.add_attribute(make_attribute("value", *tensor));
    }
    return 1;
  }

  void add_attributes(NodeProto& node, const Names& visible, int depth) {
    if (one_in(2)) {
      node.add_attribute(in_function_ && one_in(2)
                             ? make_attribute_ref("alpha", AttributeProto::FLOAT)
                             : make_attribute("alpha", static_cast<float>(choose_(4))));
    }
    if (in_function_ && one_in(6)) {
      node.add_attribute(make_attribute_ref("body", AttributeProto::GRAPH));
      return;
    }
    for (const char* name : {"body", "other"}) {
      if (depth >= 2 || !one_in(3)) return;
      Document<GraphProto> subgraph;
      Names inside = visible;
      if (one_in(2)) declare(*subgraph->add_input(), inside.emplace_back(unused_name({})));
      fill(subgraph, inside, depth + 1);
      node.add_attribute(make_attribute(name, *subgraph));
    }
  }

  void add_function() {
    FunctionProto& function = *model_->add_functions();
    function.set_domain("local");
    function.set_name(finished_functions_ < 2 ? "F" : "G");
    if (finished_functions_ == 1) function.set_overload("second");
    add_imports(function);
    function.mutable_attribute()->add_all({"body", "other"});
    if (one_in(2)) {
      function.add_attribute("alpha");
    } else {
      function.add_attribute_proto(make_attribute("alpha", 9.0F));
    }
    Names visible;
    for (int i = 0; i < 2; ++i) function.add_input(visible.emplace_back(unused_name(visible)));
    in_function_ = true;
    const Names made = add_nodes(function, visible, 1);
    in_function_ = false;
    if (made.size() > 1 && one_in(2)) function.add_output(made.front());
    function.add_output(made.back());
    if (one_in(2)) declare(*function.add_value_info(), made.front());
    ++finished_functions_;
  }

  void add_training(const Names& visible) {
    if (model_->graph().initializer().empty()) return;
    const std::string_view trained = model_->graph().initializer(0).name();
    TrainingInfoProto& step = *model_->add_training_info();
    GraphProto& algorithm = *step.mutable_algorithm();
    algorithm.set_name("algorithm");
    algorithm.add_node(
        make_node("This", {any_of(visible), trained}, {"updated"}, {}, {.domain = "made.up"}));
    declare(*algorithm.add_output(), "updated");
    step.add_update_binding()->set_key(trained);
    step.mutable_update_binding(0)->set_value("updated");
  }

  const Choose& choose_;
  Document<ModelProto> model_;
  std::size_t finished_functions_ = 0;
  bool is_old_ = false;
  bool in_function_ = false;
};

}  // namespace

Document<ModelProto> random_model(const Choose& choose) { return ModelMaker(choose).make(); }

}  // namespace onnxwire::test
