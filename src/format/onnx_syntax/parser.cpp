// Empty fields are set or left absent as onnx.parser leaves them, so that both give the same bytes.
// Looking ahead never passes more than a tensor's type and a name, which keeps the time linear.
#include "format/onnx_syntax/parser.hpp"

#include <algorithm>

#include "format/onnx_syntax/read_values.hpp"
#include "format/text/numbers.hpp"
#include "onnxwire/helper/attribute.hpp"

namespace onnxwire::detail::syntax {
namespace {

using AttributeType = AttributeProto::AttributeType;

Result<void> read_graph(Scanner& in, const Target& graph);

/// The type of the single value that is next, by its looks. UNDEFINED if none is.
AttributeType type_of_next_value(Scanner in) {
  if (std::optional<Scanner> after = after_tensor_type(in)) {
    const bool has_more = after->at('{') || after->at('=') || after->at_name();
    return has_more ? AttributeProto::TENSOR : AttributeProto::TYPE_PROTO;
  }
  if (starts_type(in.identifier())) return AttributeProto::TYPE_PROTO;
  if (in.at_name() || in.at_quote()) {
    const bool quoted = in.identifier().empty();
    const bool spells_number = parse_real(in.identifier()).has_value();
    if (in.take_name("a name") && (in.at('(') || in.at('='))) return AttributeProto::GRAPH;
    if (quoted) return AttributeProto::STRING;
    return spells_number ? AttributeProto::FLOAT : AttributeProto::UNDEFINED;
  }
  in.take('-');
  if (in.word().empty()) return AttributeProto::UNDEFINED;
  const bool whole = in.word().find_first_not_of("0123456789") == std::string_view::npos;
  return whole ? AttributeProto::INT : AttributeProto::FLOAT;
}

AttributeType list_type_for(AttributeType single) {
  AttributeType list = AttributeProto::UNDEFINED;
  any_attribute_fields([&](auto row) {
    if (row.single_type == single) list = row.list_type;
    return row.single_type == single;
  });
  return list;
}

/// What the attribute declares, or else what its value looks like. Moves past the `=`. Only a
/// reference may be UNDEFINED.
Result<AttributeType> read_attribute_type(Scanner& in) {
  if (in.take(':')) {
    const std::int32_t declared = number_for(attribute_words(), in.identifier());
    if (declared == 0) return in.expected("the type of an attribute, such as int or floats");
    in.skip(in.identifier());
    ONNXWIRE_TRY(in.expect("="));
    return static_cast<AttributeType>(declared);
  }
  ONNXWIRE_TRY(in.expect("="));
  if (in.at('@')) return AttributeProto::UNDEFINED;
  Scanner first = in;
  const bool list = first.take('[');
  if (list && first.at(']')) {
    return Error(ErrorCode::malformed, "an empty list needs a type, as in 'axes: ints = []'");
  }
  const AttributeType single = type_of_next_value(first);
  if (single != AttributeProto::UNDEFINED) return list ? list_type_for(single) : single;
  in = first;
  return in.expected("a number, a quoted string, a tensor, a type or a graph");
}

Result<void> read_attribute_value(Scanner& in, const Target& attribute,
                                  const FieldDescriptor& field) {
  if (field.type != FieldType::message) return read_scalar(in, attribute, field);
  if (field.message_type == &SparseTensorProto::descriptor()) {
    return Error(ErrorCode::malformed, "ONNX's syntax cannot hold a sparse tensor");
  }
  ONNXWIRE_TRY_VALUE(const Target value, attribute.put_child(field.name));
  if (field.message_type == &GraphProto::descriptor()) return read_graph(in, value);
  if (field.message_type == &TensorProto::descriptor()) return read_tensor(in, value);
  return read_type(in, value);
}

Result<void> read_attribute(Scanner& in, const Target& owner, std::string_view list) {
  ONNXWIRE_TRY_VALUE(const Target attribute, owner.put_child(list));
  ONNXWIRE_TRY(read_name(in, attribute, "name", "the name of an attribute"));
  ONNXWIRE_TRY_VALUE(const AttributeType type, read_attribute_type(in));
  if (type != AttributeProto::UNDEFINED) ONNXWIRE_TRY(attribute.put_number("type", type));
  if (in.take('@') || type == AttributeProto::UNDEFINED) {
    return read_name(in, attribute, "ref_attr_name", "the name of a function's attribute");
  }
  const FieldDescriptor& field = *attribute_field(type);
  const auto read_value = [&] { return read_attribute_value(in, attribute, field); };
  return field.repeated ? read_list(in, "[]", read_value) : read_value();
}

/// A node's inputs or outputs. Nothing before a comma is the empty name.
Result<void> read_value_names(Scanner& in, const Target& node, std::string_view field) {
  do {
    if (in.at_name()) {
      ONNXWIRE_TRY(read_name(in, node, field, "a name"));
    } else if (in.at(',')) {
      ONNXWIRE_TRY(node.put_text(field, ""));
    }
  } while (in.take(','));
  return {};
}

/// Such as `com.example.Norm:fast`.
Result<void> read_operator(Scanner& in, const Target& node) {
  ONNXWIRE_TRY_VALUE(const std::string& name, in.take_dotted_name("an operator"));
  const std::size_t dot = name.rfind('.');
  const bool has_domain = dot != std::string::npos;
  ONNXWIRE_TRY(node.put_text("domain", has_domain ? name.substr(0, dot) : ""));
  ONNXWIRE_TRY(node.put_text("op_type", has_domain ? name.substr(dot + 1) : name));
  if (!in.take(':')) return {};
  ONNXWIRE_TRY_VALUE(const std::string_view overload, in.take_identifier("an overload"));
  return node.put_text("overload", overload);
}

Result<void> read_node(Scanner& in, const Target& node) {
  if (in.take('[')) {
    ONNXWIRE_TRY(in.at(']') ? node.put_text("name", "")
                            : read_name(in, node, "name", "the name of a node"));
    ONNXWIRE_TRY(in.expect("]"));
  }
  ONNXWIRE_TRY(read_value_names(in, node, "output"));
  ONNXWIRE_TRY(in.expect("="));
  ONNXWIRE_TRY(read_operator(in, node));

  const auto read_attributes = [&] {
    return read_list(in, "<>", [&] { return read_attribute(in, node, "attribute"); });
  };
  const bool attributes_first = in.at('<');
  if (attributes_first) ONNXWIRE_TRY(read_attributes());
  ONNXWIRE_TRY(in.expect("("));
  ONNXWIRE_TRY(read_value_names(in, node, "input"));
  if (!in.take(')')) return in.expected("',' or ')'");
  if (!attributes_first && in.at('<')) return read_attributes();
  return {};
}

Result<void> read_nodes(Scanner& in, const Target& body) {
  ONNXWIRE_TRY(in.expect("{"));
  while (!in.take('}')) {
    if (!in.at_name() && !in.at('[') && !in.at(',') && !in.at('=')) {
      return in.expected("a node or '}'");
    }
    ONNXWIRE_TRY_VALUE(const Target node, body.put_child("node"));
    ONNXWIRE_TRY(read_node(in, node));
  }
  return {};
}

Result<void> read_declaration(Scanner& in, const Target& body, std::string_view field) {
  ONNXWIRE_TRY_VALUE(const Target value, body.put_child(field));
  ONNXWIRE_TRY(read_value_info(in, value));
  return {};
}

Result<void> read_initializer(Scanner& in, const Target& graph) {
  ONNXWIRE_TRY_VALUE(const Target tensor, graph.put_child("initializer"));
  return read_tensor(in, tensor);
}

/// One with a default is an initializer too.
Result<void> read_input(Scanner& in, const Target& graph) {
  const Scanner start = in;
  ONNXWIRE_TRY(read_declaration(in, graph, "input"));
  if (!in.at('=')) return {};
  in = start;
  return read_initializer(in, graph);
}

Result<void> read_initializer_or_declaration(Scanner& in, const Target& graph) {
  std::optional<Scanner> ahead = after_tensor_type(in);
  const bool has_values = ahead && ahead->at_name() && ahead->take_name("a name") && ahead->at('=');
  return has_values ? read_initializer(in, graph) : read_declaration(in, graph, "value_info");
}

Result<void> read_graph(Scanner& in, const Target& graph) {
  ONNXWIRE_TRY(read_name(in, graph, "name", "the name of a graph"));
  if (!in.at('=')) ONNXWIRE_TRY(read_list(in, "()", [&] { return read_input(in, graph); }));
  ONNXWIRE_TRY(in.expect("=>"));
  ONNXWIRE_TRY(read_list(in, "()", [&] { return read_declaration(in, graph, "output"); }));
  if (in.at('<')) {
    ONNXWIRE_TRY(read_list(in, "<>", [&] { return read_initializer_or_declaration(in, graph); }));
  }
  return read_nodes(in, graph);
}

Result<void> read_header(Scanner& in, const Target& owner) {
  if (!in.at('<')) return {};
  const std::span<const std::string_view> keys = header_keys(owner.type());
  return read_list(in, "<>", [&]() -> Result<void> {
    const std::string_view key = in.identifier();
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
      std::string all;
      for (const std::string_view known : keys) all.append(all.empty() ? "" : ", ").append(known);
      return in.expected(concat({"a key of a ", owner.type().name, " (", all, ")"}));
    }
    in.skip(key);
    ONNXWIRE_TRY(in.expect(":"));
    const FieldDescriptor& field = owner.field(key);
    return field.repeated ? read_pairs(in, owner, key) : read_scalar(in, owner, field);
  });
}

/// A bare name, or an attribute that holds its default.
Result<void> read_function_attribute(Scanner& in, const Target& function) {
  Scanner ahead = in;
  if (ahead.take_name("a name") && (ahead.at(':') || ahead.at('='))) {
    return read_attribute(in, function, "attribute_proto");
  }
  return read_name(in, function, "attribute", "the name of an attribute");
}

/// A function's inputs or outputs. Their types, where given, go into `value_info`.
Result<void> read_parameters(Scanner& in, const Target& function, std::string_view field) {
  return read_list(in, "()", [&]() -> Result<void> {
    if (!at_type(in)) return read_name(in, function, field, "the name of a value");
    ONNXWIRE_TRY_VALUE(const Target value, function.put_child("value_info"));
    ONNXWIRE_TRY_VALUE(const std::string& name, read_value_info(in, value));
    return function.put_text(field, name);
  });
}

Result<void> read_function(Scanner& in, const Target& function) {
  ONNXWIRE_TRY(read_header(in, function));
  ONNXWIRE_TRY(read_name(in, function, "name", "the name of a function"));
  if (in.at('<')) {
    ONNXWIRE_TRY(read_list(in, "<>", [&] { return read_function_attribute(in, function); }));
  }
  ONNXWIRE_TRY(read_parameters(in, function, "input"));
  ONNXWIRE_TRY(in.expect("=>"));
  ONNXWIRE_TRY(read_parameters(in, function, "output"));
  if (in.at('<')) {
    ONNXWIRE_TRY(read_list(in, "<>", [&] { return read_declaration(in, function, "value_info"); }));
  }
  return read_nodes(in, function);
}

Result<void> read_model(Scanner& in, const Target& model) {
  ONNXWIRE_TRY(read_header(in, model));
  ONNXWIRE_TRY_VALUE(const Target graph, model.put_child("graph"));
  ONNXWIRE_TRY(read_graph(in, graph));
  while (!in.at_end()) {
    ONNXWIRE_TRY_VALUE(const Target function, model.put_child("functions"));
    ONNXWIRE_TRY(read_function(in, function));
  }
  return {};
}

Result<void> read_root(Scanner& in, const Target& root) {
  if (&root.type() == &ModelProto::descriptor()) return read_model(in, root);
  const bool is_graph = &root.type() == &GraphProto::descriptor();
  ONNXWIRE_TRY(is_graph ? read_graph(in, root) : read_function(in, root));
  if (!in.at_end()) return in.expected("the end of the text");
  return {};
}

}  // namespace

Result<Document<Message>> decode_syntax(const Descriptor& type, std::string_view text,
                                        const DecodeLimits& limits, Shared* origin) {
  ONNXWIRE_TRY(check_root_type(type));
  const auto read = [&](Message& root, std::uint64_t budget) -> Result<void> {
    const Target::Limits bounds = {limits.max_depth, budget};
    Scanner in(text);
    const Result<void> outcome = read_root(in, Target(root, bounds));
    if (outcome) return {};
    return about(in.place(), outcome.error()).at(in.offset());
  };
  return read_document(type, text.size(), limits, origin, read);
}

}  // namespace onnxwire::detail::syntax
