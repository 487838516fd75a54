// From models, graphs and functions to ONNX's syntax.
#include "onnxwire/onnx_syntax.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "format/onnx_syntax/literals.hpp"
#include "format/onnx_syntax/vocabulary.hpp"
#include "format/onnx_syntax/write_values.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "save/references.hpp"

namespace onnxwire {
namespace detail::syntax {
namespace {

Result<void> write_graph(Output& out, const GraphProto& graph, const Site& site);

/// Items between commas, either on one line or each on its own.
class ListWriter {
 public:
  ListWriter(Output& out, std::string_view opening, bool tall) : out_(out), tall_(tall) {
    out_.text += opening;
    if (tall_) ++out_.indent;
  }

  /// Call it before each item.
  void next() {
    if (!std::exchange(empty_, false)) out_.text += tall_ ? "," : ", ";
    if (tall_) out_.new_line();
  }

  /// Calls `write(out, item, site)` for each item of `field`, which lies in the message at `site`.
  template <class Item, class Write>
  Result<void> add(const Repeated<Item>& items, const Site& site, std::string_view field,
                   Write write) {
    std::size_t index = 0;
    for (const Item& item : items) {
      next();
      ONNXWIRE_TRY(write(out_, item, site.in(field, index++)));
      ONNXWIRE_TRY(out_.flush_if_full());
    }
    return {};
  }

  void add(const Repeated<std::string_view>& names) {
    for (const std::string_view name : names) {
      next();
      write_name(out_, name);
    }
  }

  void close(std::string_view closing) {
    if (tall_) {
      --out_.indent;
      out_.new_line();
    }
    out_.text += closing;
  }

 private:
  Output& out_;
  bool tall_;
  bool empty_ = true;
};

void write_names(Output& out, const Repeated<std::string_view>& names) {
  ListWriter list(out, "(", false);
  list.add(names);
  list.close(")");
}

/// As declared, or in the oldest models by the field that is set.
AttributeProto::AttributeType type_held_by(const AttributeProto& attribute) {
  AttributeProto::AttributeType type = attribute.type();
  any_attribute_fields([&](auto row) {
    if (type != AttributeProto::UNDEFINED) return true;
    if (row.has_single(attribute)) type = row.single_type;
    if (!row.list(attribute).empty()) type = row.list_type;
    return false;
  });
  return type;
}

Result<void> write_attribute_value(Output& out, const AttributeProto& attribute,
                                   const FieldDescriptor& field, const Site& site) {
  if (field.type != FieldType::message) return write_scalars(out, attribute, field, site);
  if (field.repeated && !is_present(attribute, field)) return {};
  if (field.message_type == &SparseTensorProto::descriptor()) {
    return cannot_hold(site, "a sparse tensor");
  }
  // onnx.parser would read it as an empty list.
  if (field.repeated) return cannot_hold(site, concat({"a list of ", field.name}));
  const Site inside = site.in(field.name);
  if (field.message_type == &GraphProto::descriptor()) {
    out.text += subgraph_name(attribute.g().name());
    return write_graph(out, attribute.g(), inside);
  }
  if (field.message_type == &TensorProto::descriptor()) {
    return write_tensor(out, attribute.t(), TensorRole::attribute, inside);
  }
  return write_type(out, attribute.tp(), inside);
}

Result<void> write_attribute(Output& out, const AttributeProto& attribute, const Site& site) {
  ONNXWIRE_TRY(write_identifier(out, attribute.name(), site));
  const AttributeProto::AttributeType type = type_held_by(attribute);
  const FieldDescriptor* field = attribute_field(type);
  const bool refers = !attribute.ref_attr_name().empty();
  if (field != nullptr && (refers || (field->repeated && !is_present(attribute, *field)))) {
    out.text.append(": ").append(word_for(attribute_words(), type));
  }
  out.text += " = ";
  if (refers) {
    out.text += '@';
    write_name(out, attribute.ref_attr_name());
    return {};
  }
  if (field == nullptr) return cannot_hold(site, "an attribute with no type and no value");
  if (field->repeated) out.text += '[';
  ONNXWIRE_TRY(write_attribute_value(out, attribute, *field, site));
  if (field->repeated) out.text += ']';
  return {};
}

Result<void> write_operator(Output& out, const NodeProto& node, const Site& site) {
  if (!node.domain().empty()) {
    ONNXWIRE_TRY(write_dotted_name(out, node.domain(), site.in("domain")));
    out.text += '.';
  }
  ONNXWIRE_TRY(write_identifier(out, node.op_type(), site.in("op_type")));
  if (node.overload().empty()) return {};
  out.text += ':';
  return write_identifier(out, node.overload(), site.in("overload"));
}

Result<void> write_node(Output& out, const NodeProto& node, const Site& site) {
  if (!node.name().empty()) {
    out.text += '[';
    write_name(out, node.name());
    out.text += "] ";
  }
  ListWriter outputs(out, "", false);
  outputs.add(node.output());
  outputs.close(node.output().empty() ? "= " : " = ");
  ONNXWIRE_TRY(write_operator(out, node, site));

  // Subgraphs are long, so the inputs go before them.
  const Repeated<AttributeProto> attributes = node.attribute();
  const bool tall = std::any_of(attributes.begin(), attributes.end(),
                                [](const AttributeProto& each) { return each.has_g(); });
  if (tall) write_names(out, node.input());
  if (!attributes.empty()) {
    ListWriter list(out, " <", tall);
    ONNXWIRE_TRY(list.add(attributes, site, "attribute", write_attribute));
    list.close(tall ? ">" : "> ");
  }
  if (!tall) write_names(out, node.input());
  return {};
}

Result<void> write_nodes(Output& out, const Repeated<NodeProto>& nodes, const Site& site) {
  out.text += " {";
  ++out.indent;
  std::size_t index = 0;
  for (const NodeProto& node : nodes) {
    out.new_line();
    ONNXWIRE_TRY(write_node(out, node, site.in("node", index++)));
    ONNXWIRE_TRY(out.flush_if_full());
  }
  --out.indent;
  out.new_line();
  out.text += '}';
  return {};
}

Result<void> write_interface(Output& out, const Repeated<ValueInfoProto>& values, const Site& site,
                             std::string_view field) {
  constexpr std::size_t most_on_a_line = 4;
  ListWriter list(out, "(", values.size() > most_on_a_line);
  ONNXWIRE_TRY(list.add(values, site, field, write_value_info));
  list.close(")");
  return {};
}

Result<void> write_initializer(Output& out, const TensorProto& tensor, const Site& site) {
  return write_tensor(out, tensor, TensorRole::initializer, site);
}

/// All that follows its name.
Result<void> write_graph(Output& out, const GraphProto& graph, const Site& site) {
  if (site.depth > out.options.max_depth) return too_deep_error(out.options.max_depth);
  if (!graph.sparse_initializer().empty()) {
    return cannot_hold(site.in("sparse_initializer", 0), "a sparse tensor");
  }
  out.text += ' ';
  ONNXWIRE_TRY(write_interface(out, graph.input(), site, "input"));
  out.text += " => ";
  ONNXWIRE_TRY(write_interface(out, graph.output(), site, "output"));
  if (!graph.initializer().empty() || !graph.value_info().empty()) {
    ListWriter list(out, " <", true);
    ONNXWIRE_TRY(list.add(graph.initializer(), site, "initializer", write_initializer));
    ONNXWIRE_TRY(list.add(graph.value_info(), site, "value_info", write_value_info));
    list.close(">");
  }
  return write_nodes(out, graph.node(), site);
}

void write_header(Output& out, const Message& owner) {
  std::optional<ListWriter> list;  // onnx.parser refuses an empty one.
  for (const std::string_view key : header_keys(type_of(owner))) {
    const FieldDescriptor& field = *type_of(owner).find_field(key);
    if (!is_present(owner, field)) continue;
    if (!list) list.emplace(out, "<", true);
    list->next();
    out.text.append(key).append(": ");
    write_header_value(out, owner, field);
  }
  if (list) list->close(">\n");
}

Result<void> write_function(Output& out, const FunctionProto& function, const Site& site) {
  write_header(out, function);
  write_name(out, function.name());
  if (!function.attribute().empty() || !function.attribute_proto().empty()) {
    ListWriter list(out, " <", false);
    list.add(function.attribute());
    ONNXWIRE_TRY(list.add(function.attribute_proto(), site, "attribute_proto", write_attribute));
    list.close(">");
  }
  out.text += ' ';
  write_names(out, function.input());
  out.text += " => ";
  write_names(out, function.output());
  if (!function.value_info().empty()) {
    ListWriter list(out, " <", true);
    ONNXWIRE_TRY(list.add(function.value_info(), site, "value_info", write_value_info));
    list.close(">");
  }
  return write_nodes(out, function.node(), site);
}

Result<void> write_model(Output& out, const ModelProto& model, const Site& site) {
  if (!model.has_graph()) return cannot_hold(site, "a model with no graph");
  if (!model.training_info().empty()) {
    return cannot_hold(site.in("training_info", 0), "the graphs of training");
  }
  write_header(out, model);
  write_name(out, model.graph().name());
  ONNXWIRE_TRY(write_graph(out, model.graph(), site.in("graph")));
  std::size_t index = 0;
  for (const FunctionProto& function : model.functions()) {
    out.text += "\n\n";
    ONNXWIRE_TRY(write_function(out, function, site.in("functions", index++)));
  }
  return {};
}

Result<void> write_root(Output& out, const Message& root) {
  const Descriptor& type = type_of(root);
  ONNXWIRE_TRY(check_root_type(type));
  if (&type == &ModelProto::descriptor()) {
    return write_model(out, static_cast<const ModelProto&>(root), {});
  }
  if (&type == &FunctionProto::descriptor()) {
    return write_function(out, static_cast<const FunctionProto&>(root), {});
  }
  const auto& graph = static_cast<const GraphProto&>(root);
  write_name(out, graph.name());
  return write_graph(out, graph, {});
}

}  // namespace
}  // namespace detail::syntax

Result<void> print_onnx_syntax(const Message& root, const Sink& sink,
                               const OnnxSyntaxOptions& options) {
  return detail::print_faithfully(root, sink, [&](const Sink& checked) -> Result<void> {
    ONNXWIRE_TRY(detail::check_depth_option(options.max_depth));
    detail::syntax::Output out(checked, options);
    ONNXWIRE_TRY(detail::syntax::write_root(out, root));
    out.new_line();
    return out.flush();
  });
}

Result<std::string> to_onnx_syntax(const Message& root, const OnnxSyntaxOptions& options) {
  std::string text;
  const auto append = [&text](std::string_view piece) {
    text += piece;
    return true;
  };
  ONNXWIRE_TRY(print_onnx_syntax(root, append, options));
  return text;
}

}  // namespace onnxwire
