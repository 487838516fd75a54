#include "onnxwire/printable.hpp"

#include <algorithm>
#include <functional>

#include "base/utf8.hpp"
#include "format/listing/python_repr.hpp"
#include "format/text/numbers.hpp"
#include "message/sources.hpp"
#include "message/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/text_format.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire {
namespace {

using Subgraphs = std::vector<const GraphProto*>;

template <class Items, class Show>
std::string show_each(const Items& items, std::string_view separator, const Show& show) {
  std::string out;
  bool first = true;
  for (const auto& item : items) {
    if (!std::exchange(first, false)) out += separator;
    out += show(item);
  }
  return out;
}

template <class Items, class Show>
std::string show_list(const Items& items, const Show& show) {
  return concat({"[", show_each(items, ", ", show), "]"});
}

std::string show_name(std::string_view name) { return concat({"%", escape_for_terminal(name)}); }

std::string show_integer(Word number) { return concat({number}); }

std::string show_float(float value) {
  std::string out;
  detail::append_rounded(out, value, 15);
  return out;
}

/// The first 64 characters, and a count of the rest.
std::string show_string(std::string_view text) {
  constexpr std::size_t longest = 64;
  std::size_t count = 0;
  std::size_t shown_size = 0;
  for (std::size_t at = 0; at != text.size();) {
    at += detail::first_code_point(text.substr(at)).size;
    if (++count <= longest) shown_size = at;
  }
  if (count < longest) return detail::str_repr(text);
  return detail::str_repr(concat({text.substr(0, shown_size), "...<+len=", count - longest, ">"}));
}

template <class Dims, class Show>
std::string show_shape(const Dims& dims, const Show& show) {
  return dims.empty() ? "scalar" : show_each(dims, "x", show);
}

/// For dense and sparse tensor types.
template <class TensorType>
std::string show_tensor_type(const TensorType& type) {
  std::string element = data_type_name(type.elem_type());
  if (!type.has_shape()) return element;
  return concat({element, ", ", show_shape(type.shape().dim(), printable_dim)});
}

/// A type that holds no other type.
std::string show_innermost_type(const TypeProto& type) {
  if (type.has_tensor_type()) return show_tensor_type(type.tensor_type());
  if (type.has_sparse_tensor_type()) {
    return concat({"sparse_tensor(", show_tensor_type(type.sparse_tensor_type()), ")"});
  }
  if (!type.has_opaque_type()) return "";
  const TypeProto::Opaque& opaque = type.opaque_type();
  return escape_for_terminal(concat({"opaque(", opaque.domain(), ", ", opaque.name(), ")"}));
}

std::string show_stored_value(FieldType type, detail::Slot value) {
  if (type == FieldType::bytes) return detail::bytes_repr(detail::text_in(value));
  if (type == FieldType::float32) return detail::float_repr(detail::number_in<float>(value));
  if (type == FieldType::float64) return detail::float_repr(detail::number_in<double>(value));
  if (type == FieldType::uint64) return show_integer(value);
  return show_integer(detail::number_in<std::int64_t>(value));
}

/// The typed field's entries as they are stored, which for narrow floats are their bits.
std::optional<std::string> show_typed_scalar(const TensorProto& tensor) {
  const int number = static_cast<int>(detail::element_type(tensor.data_type()).field);
  const FieldDescriptor* field = TensorProto::descriptor().find_field(number);
  if (field == nullptr) return std::nullopt;
  std::string out;
  for (detail::ValueReader values(tensor, *field); values.left() != 0;) {
    out += show_stored_value(field->type, values.next());
    if (values.left() != 0) out += ", ";
  }
  return out;
}

template <class Element, class Show>
std::optional<std::string> show_elements_as(const TensorView& view, const Show& show) {
  const Result<std::vector<Element>> values = view.to_vector<Element>();
  if (!values) return std::nullopt;
  return show_each(*values, ", ", show);
}

std::optional<std::string> show_raw_scalar(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view) return std::nullopt;
  switch (element_kind(tensor.data_type())) {
    case ElementKind::floating:
      return show_elements_as<double>(*view, detail::float_repr);
    case ElementKind::complex:
      return show_elements_as<Complex128>(*view, [](Complex128 value) {
        return concat({detail::float_repr(value.real), ", ", detail::float_repr(value.imag)});
      });
    case ElementKind::signed_integer:
      return show_elements_as<std::int64_t>(*view, show_integer);
    default:
      return show_elements_as<std::uint64_t>(*view, show_integer);
  }
}

std::string show_tensor_attribute(const TensorProto& tensor) {
  if (!tensor.dims().empty()) return "<Tensor>";
  if (is_external(tensor)) return "<Scalar Tensor, external>";
  const bool raw = !tensor.raw_data().empty() && tensor.data_type() != TensorProto::STRING;
  const std::optional<std::string> value =
      raw ? show_raw_scalar(tensor) : show_typed_scalar(tensor);
  return value ? concat({"<Scalar Tensor [", *value, "]>"}) : "<Scalar Tensor, invalid>";
}

/// For an attribute with no value: it refers to another, or its writer left out a default.
std::string show_absent_value(const AttributeProto& attribute) {
  if (!attribute.ref_attr_name().empty()) {
    return concat({"@", escape_for_terminal(attribute.ref_attr_name())});
  }
  const FieldDescriptor* field = attribute_field(attribute.type());
  if (field != nullptr && field->repeated) return "[]";
  if (field == nullptr || field->type == FieldType::message) return "<Unknown>";
  return field->type == FieldType::bytes ? "''" : "0";
}

/// Shows each kind of value that an attribute can hold.
struct ShowValue {
  Subgraphs* subgraphs;

  std::string operator()(float value) const { return show_float(value); }
  std::string operator()(std::int64_t value) const { return show_integer(value); }
  std::string operator()(std::string_view text) const { return show_string(text); }
  std::string operator()(const TensorProto& tensor) const { return show_tensor_attribute(tensor); }
  std::string operator()(const SparseTensorProto& /*tensor*/) const { return "<Sparse Tensor>"; }
  std::string operator()(const TypeProto& type) const {
    return concat({"<Type Proto ", to_string(type), ">"});
  }
  std::string operator()(const GraphProto& graph) const {
    if (subgraphs != nullptr) subgraphs->push_back(&graph);
    return concat({"<graph ", escape_for_terminal(graph.name()), ">"});
  }

  std::string operator()(Repeated<TensorProto> /*list*/) const { return "[<Tensor>, ...]"; }
  std::string operator()(Repeated<SparseTensorProto> /*list*/) const {
    return "[<Sparse Tensor>, ...]";
  }
  template <class Form>
  std::string operator()(Repeated<Form> list) const {
    const char* space = std::is_base_of_v<Message, Form> ? " " : "";
    return concat({"[", space, show_each(list, ", ", *this), space, "]"});
  }
};

/// The first of these forms of which the attribute has one value or, with `Lists`, a list.
template <bool Lists, class... Forms>
std::optional<std::string> show_first_of(const AttributeProto& attribute, ShowValue show) {
  std::optional<std::string> shown;
  const auto try_form = [&](auto fields) {
    if constexpr (Lists) {
      if (!shown && !fields.list(attribute).empty()) shown = show(fields.list(attribute));
    } else {
      if (!shown && fields.has_single(attribute)) shown = show(fields.single(attribute));
    }
  };
  (try_form(detail::AttributeFields<Forms>()), ...);
  return shown;
}

/// The first field that is present decides, whatever `type` says. The order is Python's.
std::string show_attribute_value(const AttributeProto& attribute, Subgraphs* subgraphs) {
  auto shown = show_first_of<false, float, std::int64_t, std::string_view, TensorProto, GraphProto,
                             TypeProto, SparseTensorProto>(attribute, {subgraphs});
  if (!shown) {
    shown = show_first_of<true, float, std::int64_t, std::string_view, TensorProto,
                          SparseTensorProto, TypeProto, GraphProto>(attribute, {subgraphs});
  }
  return shown ? *std::move(shown) : show_absent_value(attribute);
}

/// Sorted, because a file can choose names that make a hash table quadratic.
template <class Messages>
std::vector<std::string_view> sorted_names_of(const Messages& messages) {
  std::vector<std::string_view> names;
  names.reserve(messages.size());
  for (const auto& message : messages) names.push_back(message.name());
  std::sort(names.begin(), names.end());
  return names;
}

/// The lists of inputs and initializers between a graph's name and its body.
std::string show_signature(const GraphProto& graph, std::string_view prefix) {
  if (graph.input().empty()) return "";
  const auto input_names = sorted_names_of(graph.input());
  const auto initializer_names = sorted_names_of(graph.initializer());
  const auto line = [prefix](const std::string& text) {
    return concat({prefix, "  ", text, "\n"});
  };

  std::string required;
  std::string optional;
  for (const ValueInfoProto& input : graph.input()) {
    const bool has_default =
        std::binary_search(initializer_names.begin(), initializer_names.end(), input.name());
    (has_default ? optional : required) += line(printable_value_info(input));
  }
  std::string constants;
  for (const TensorProto& tensor : graph.initializer()) {
    if (std::binary_search(input_names.begin(), input_names.end(), tensor.name())) continue;
    constants += line(printable_tensor_proto(tensor));
  }

  std::string out = required.empty() ? " ( )" : concat({" (\n", required, prefix, ")"});
  if (!optional.empty()) {
    out += concat({" optional inputs with matching initializers (\n", optional, prefix, ")"});
  }
  if (!constants.empty()) out += concat({" initializers (\n", constants, prefix, ")"});
  return out;
}

/// Such as `com.example::Norm:fast`.
std::string show_qualified(std::string_view domain, std::string_view name,
                           std::string_view overload) {
  const bool is_standard = is_default_domain(domain);
  return escape_for_terminal(concat({is_standard ? "" : domain, is_standard ? "" : "::", name,
                                     overload.empty() ? "" : ":", overload}));
}

std::string show_imports(const Repeated<OperatorSetIdProto>& imports) {
  return "imports " + show_list(imports, [](const OperatorSetIdProto& opset) {
           return concat({opset.domain().empty() ? "ai.onnx" : escape_for_terminal(opset.domain()),
                          " ", opset.version()});
         });
}

enum class OperatorNames { bare, qualified };

std::string show_node(const NodeProto& node, std::string_view prefix, OperatorNames names,
                      Subgraphs* subgraphs) {
  std::vector<std::string> attributes;
  for (const AttributeProto& attribute : node.attribute()) {
    attributes.push_back(printable_attribute(attribute, subgraphs));
  }
  std::sort(attributes.begin(), attributes.end());
  return concat({prefix, show_each(node.output(), ", ", show_name),
                 node.output().empty() ? "" : " = ",
                 names == OperatorNames::bare
                     ? escape_for_terminal(node.op_type())
                     : show_qualified(node.domain(), node.op_type(), node.overload()),
                 attributes.empty() ? "" : show_list(attributes, std::identity()), "(",
                 show_each(node.input(), ", ", show_name), ")"});
}

/// Writes one graph or function, and after it each subgraph that it names.
class Lister {
 public:
  explicit Lister(OperatorNames names) : names_(names) {}

  std::string list(const GraphProto& graph, std::string_view prefix) {
    append(graph, prefix);
    return with_subgraphs();
  }

  std::string list(const FunctionProto& function) {
    std::vector<std::string> attributes;
    for (const std::string_view name : function.attribute())
      attributes.push_back(escape_for_terminal(name));
    for (const AttributeProto& fallback : function.attribute_proto()) {
      attributes.push_back(printable_attribute(fallback, &named_));
    }
    out_ += concat({"function ",
                    show_qualified(function.domain(), function.name(), function.overload()),
                    attributes.empty() ? "" : show_list(attributes, std::identity()), "(",
                    show_each(function.input(), ", ", show_name), ") ",
                    show_imports(function.opset_import())});
    append_body(function.node(), show_each(function.output(), ", ", show_name), "");
    return with_subgraphs();
  }

 private:
  void append(const GraphProto& graph, std::string_view prefix) {
    out_ += concat(
        {prefix, "graph ", escape_for_terminal(graph.name()), show_signature(graph, prefix)});
    const auto show_output = [](const ValueInfoProto& output) { return show_name(output.name()); };
    append_body(graph.node(), show_each(graph.output(), ", ", show_output), prefix);
  }

  void append_body(const Repeated<NodeProto>& nodes, const std::string& outputs,
                   std::string_view prefix) {
    const std::string indent = concat({prefix, "  "});
    out_ += " {\n";
    for (const NodeProto& node : nodes) {
      out_ += show_node(node, indent, names_, &named_);
      out_ += '\n';
    }
    out_ += concat({indent, outputs.empty() ? "return" : "return ", outputs, "\n", prefix, "}"});
  }

  std::string with_subgraphs() {
    for (Subgraphs pending;;) {  // The next is last.
      pending.insert(pending.end(), named_.rbegin(), named_.rend());
      named_.clear();
      if (pending.empty()) return std::move(out_);
      const GraphProto& next = *pending.back();
      pending.pop_back();
      out_ += "\n\n";
      append(next, "");
    }
  }

  OperatorNames names_;
  std::string out_;
  Subgraphs named_;  // By what was appended last.
};

/// What `list()` returns, or an error in its place if the message's files have changed.
template <class List>
std::string listing_of(const Message& message, List list) {
  Result<std::string> text =
      detail::MappedSources(message).read([&] { return Result<std::string>(list()); });
  return text ? *std::move(text) : concat({"<error: ", text.error().message(), ">"});
}

}  // namespace

std::string printable_model(const ModelProto& model) {
  return listing_of(model, [&] {
    std::string out = concat({show_imports(model.opset_import()), "\n\n",
                              Lister(OperatorNames::qualified).list(model.graph(), "")});
    for (const FunctionProto& function : model.functions()) {
      out += "\n\n" + Lister(OperatorNames::qualified).list(function);
    }
    return out;
  });
}

std::string printable_graph(const GraphProto& graph, std::string_view prefix) {
  return listing_of(graph, [&] { return Lister(OperatorNames::bare).list(graph, prefix); });
}

std::string printable_node(const NodeProto& node, std::string_view prefix,
                           std::vector<const GraphProto*>* subgraphs) {
  return listing_of(node, [&] { return show_node(node, prefix, OperatorNames::bare, subgraphs); });
}

std::string printable_attribute(const AttributeProto& attribute,
                                std::vector<const GraphProto*>* subgraphs) {
  return concat(
      {escape_for_terminal(attribute.name()), " = ", show_attribute_value(attribute, subgraphs)});
}

std::string printable_value_info(const ValueInfoProto& value) {
  return concat({show_name(value.name()), "[", printable_type(value.type()), "]"});
}

std::string printable_type(const TypeProto& type) {
  std::string out;
  std::size_t open_count = 0;
  for (const TypeProto* inner = &type;; ++open_count) {
    if (inner->has_sequence_type()) {
      out += "sequence(";
      inner = &inner->sequence_type().elem_type();
    } else if (inner->has_optional_type()) {
      out += "optional(";
      inner = &inner->optional_type().elem_type();
    } else if (inner->has_map_type()) {
      out += concat({"map(", data_type_name(inner->map_type().key_type()), ", "});
      inner = &inner->map_type().value_type();
    } else {
      return concat({out, show_innermost_type(*inner), std::string(open_count, ')')});
    }
  }
}

std::string printable_dim(const TensorShapeProto::Dimension& dim) {
  if (dim.has_dim_value()) return show_integer(dim.dim_value());
  return dim.has_dim_param() ? escape_for_terminal(dim.dim_param()) : "?";
}

std::string printable_tensor_proto(const TensorProto& tensor) {
  return concat({show_name(tensor.name()), "[", data_type_name(tensor.data_type()), ", ",
                 show_shape(tensor.dims(), show_integer), "]"});
}

}  // namespace onnxwire
