#include "format/onnx_syntax/write_values.hpp"

#include "base/limits.hpp"
#include "format/onnx_syntax/literals.hpp"
#include "format/onnx_syntax/vocabulary.hpp"
#include "message/values.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "tensor/bit_stream.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail::syntax {
namespace {

Error nan_with_payload(const Site& site) { return cannot_hold(site, "the payload of a NaN"); }

/// Calls `write_next()` for each of `count` values, or for as many as are to be shown.
template <class WriteNext>
Result<void> write_values(Output& out, std::uint64_t count, WriteNext write_next) {
  constexpr std::uint64_t values_on_a_line = 16;
  for (std::uint64_t i = 0; i < count; ++i) {
    if (i != 0) {
      out.text += ',';
      if (i % values_on_a_line == 0) {
        ONNXWIRE_TRY(out.flush_if_full());
        out.new_line();
        out.text += ' ';
      }
      out.text += ' ';
    }
    if (i == out.options.shorten_to) {
      out.text += concat({"... (", count - i, " more)"});
      break;
    }
    ONNXWIRE_TRY(write_next());
  }
  return {};
}

void write_data_string(Output& out, std::string_view text) {
  const std::string_view shown =
      whole_characters(text, out.options.shorten_to.value_or(text.size()));
  append_string(out.text, shown, out.options.verbatim);
  if (shown.size() != text.size()) {
    out.text += concat({"... (", text.size() - shown.size(), " more bytes)"});
  }
}

/// The values that the typed field would hold, wherever the tensor has them.
Result<void> write_numbers(Output& out, const TensorView& view, const Site& site) {
  const ElementType& type = element_type(view.data_type());
  const std::uint64_t count = typed_values_for(type, view.element_count());
  const bool in_bytes = type.bits == 2 || type.bits == 4;
  const int width = in_bytes ? 8 : type.scalar_bits();
  const bool real = type.field == TypedField::float_data || type.field == TypedField::double_data;
  const bool has_sign = type.kind == ElementKind::signed_integer && !in_bytes;

  RawReader reader(view);
  std::string_view piece;
  std::uint64_t next = 0;  // Within the piece.
  return write_values(out, count, [&]() -> Result<void> {
    if (next * static_cast<unsigned>(width) == 8 * piece.size()) {
      piece = reader.next();
      next = 0;
    }
    const std::uint64_t code = load_code(piece.data(), next++, width);
    if (real) {
      if (!append_real(out.text, code, width)) return nan_with_payload(site);
    } else if (has_sign) {
      Word(static_cast<std::int64_t>(code << (64 - width)) >> (64 - width)).append_to(out.text);
    } else {
      Word(type.kind == ElementKind::boolean && code != 0 ? 1 : code).append_to(out.text);
    }
    return {};
  });
}

Result<void> write_tensor_values(Output& out, const TensorProto& tensor, const Site& site) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view) return view.error().at({}, site.place.string());
  out.text += '{';
  const ElementType& type = element_type(tensor.data_type());
  ONNXWIRE_TRY(type.is_numeric() ? write_numbers(out, *view, site)
                                 : write_scalars(out, tensor, *typed_field_of(type), site));
  out.text += '}';
  return {};
}

Result<void> write_element_type(Output& out, std::int32_t type, const Site& site) {
  const std::string word = word_for(element_words(), type);
  if (word.empty()) return cannot_hold(site, concat({"elements of ", data_type_name(type)}));
  out.text += word;
  return {};
}

/// For a dense or a sparse tensor's type.
template <class Shaped>
Result<void> write_shaped_type(Output& out, const Shaped& type, const Site& site) {
  ONNXWIRE_TRY(write_element_type(out, type.elem_type(), site));
  if (type.has_shape() && type.shape().dim().empty()) return {};
  out.text += '[';
  const char* separator = "";
  for (const TensorShapeProto::Dimension& dim : type.shape().dim()) {
    out.text += std::exchange(separator, ", ");
    if (dim.has_dim_value()) {
      Word(dim.dim_value()).append_to(out.text);
    } else if (dim.has_dim_param()) {
      write_name(out, dim.dim_param());
    } else {
      out.text += '?';
    }
  }
  out.text += ']';
  return {};
}

/// The type within a sequence's, map's or optional's. Null for any other.
const TypeProto* inner_type(const TypeProto& type) {
  if (type.has_sequence_type()) return &type.sequence_type().elem_type();
  if (type.has_optional_type()) return &type.optional_type().elem_type();
  return type.has_map_type() ? &type.map_type().value_type() : nullptr;
}

bool has_part_missing(const TypeProto& outermost) {
  const TypeProto* type = &outermost;
  while (const TypeProto* inner = inner_type(*type)) type = inner;
  return !type->has_opaque_type() && type->tensor_type().elem_type() == TensorProto::UNDEFINED &&
         type->sparse_tensor_type().elem_type() == TensorProto::UNDEFINED;
}

Result<void> write_opaque_type(Output& out, const TypeProto::Opaque& opaque, const Site& site) {
  if (opaque.domain().empty())
    return opaque.name().empty() ? Result<void>()
                                 : write_dotted_name(out, opaque.name(), site.in("name"));
  ONNXWIRE_TRY(write_dotted_name(out, opaque.domain(), site.in("domain")));
  out.text += ", ";
  return write_identifier(out, opaque.name(), site.in("name"));
}

}  // namespace

Error cannot_hold(const Site& site, std::string_view what) {
  return failure(ErrorCode::invalid_model,
                 {"ONNX's syntax cannot hold ", what, Advice::write_as_text})
      .at({}, site.place.string());
}

void write_name(Output& out, std::string_view name) {
  append_name(out.text, name, out.options.verbatim);
}

Result<void> write_identifier(Output& out, std::string_view word, const Site& site) {
  if (!is_identifier(word)) {
    return cannot_hold(site, concat({quoted_name(word), " where it needs an identifier"}));
  }
  out.text += word;
  return {};
}

Result<void> write_dotted_name(Output& out, std::string_view name, const Site& site) {
  for (std::size_t start = 0; start <= name.size();) {
    const std::string_view part = name.substr(start, name.find('.', start) - start);
    if (start != 0) out.text += '.';
    ONNXWIRE_TRY(write_identifier(out, part, site));
    start += part.size() + 1;
  }
  return {};
}

Result<void> write_scalars(Output& out, const Message& message, const FieldDescriptor& field,
                           const Site& site) {
  ValueReader values(message, field);
  const auto write_next = [&]() -> Result<void> {
    // Writers that follow proto3 leave out a zero or an empty string.
    const Slot value = values.left() != 0 ? values.next() : 0;
    if (field.type == FieldType::bytes) {
      write_data_string(out, text_in(value));
    } else if (field.type == FieldType::int64) {
      Word(number_in<std::int64_t>(value)).append_to(out.text);
    } else {
      const std::size_t start = out.text.size();
      if (!append_real(out.text, value, 32)) return nan_with_payload(site);
      if (out.text.find_first_not_of("-0123456789", start) == std::string::npos) out.text += ".0";
    }
    return {};
  };
  return field.repeated ? write_values(out, values.left(), write_next) : write_next();
}

void write_header_value(Output& out, const Message& message, const FieldDescriptor& field) {
  if (field.type == FieldType::int64) {
    return Word(number_in<std::int64_t>(slot_of(message, field))).append_to(out.text);
  }
  if (field.type == FieldType::string) {
    return append_string(out.text, text_in(slot_of(message, field)), out.options.verbatim);
  }
  out.text += '[';
  const char* separator = "";
  for (const Slot pair : values_in(message, field)) {
    out.text += std::exchange(separator, ", ");
    write_header_value(out, message_in(pair), field.message_type->fields[0]);
    out.text += ": ";
    write_header_value(out, message_in(pair), field.message_type->fields[1]);
  }
  out.text += ']';
}

Result<void> write_type(Output& out, const TypeProto& type, const Site& site) {
  if (site.depth > out.options.max_depth) return too_deep_error(out.options.max_depth);
  if (type.has_tensor_type()) return write_shaped_type(out, type.tensor_type(), site);
  const CompoundType* compound = compound_type_of(type);
  if (compound == nullptr) return cannot_hold(site, "an empty type");
  out.text.append(compound->word).append("(");
  if (type.has_opaque_type()) {
    ONNXWIRE_TRY(write_opaque_type(out, type.opaque_type(), site.in(compound->field)));
    out.text += ')';
    return {};
  }
  if (type.has_map_type()) {
    ONNXWIRE_TRY(write_element_type(out, type.map_type().key_type(), site));
    out.text += ", ";
  }
  const TypeProto* inner = inner_type(type);
  ONNXWIRE_TRY(inner != nullptr
                   ? write_type(out, *inner, site.in(compound->field).in(compound->inner))
                   : write_shaped_type(out, type.sparse_tensor_type(), site));
  out.text += ')';
  return {};
}

Result<void> write_value_info(Output& out, const ValueInfoProto& value, const Site& site) {
  if (!has_part_missing(value.type())) {
    ONNXWIRE_TRY(write_type(out, value.type(), site.in("type")));
    out.text += ' ';
  }
  write_name(out, value.name());
  return {};
}

Result<void> write_tensor(Output& out, const TensorProto& tensor, TensorRole role,
                          const Site& site) {
  if (tensor.has_segment()) return cannot_hold(site, "a segment of a tensor");
  ONNXWIRE_TRY(write_element_type(out, tensor.data_type(), site));
  const char* separator = "[";
  for (const std::int64_t dim : tensor.dims()) {
    out.text += concat({std::exchange(separator, ", "), dim});
  }
  out.text += tensor.dims().empty() ? " " : "] ";

  if (role == TensorRole::initializer) {
    write_name(out, tensor.name());
    out.text += " = ";
  } else if (is_identifier(tensor.name())) {  // onnx.parser allows no quotes here.
    out.text.append(tensor.name()).append(" = ");
  } else if (is_external(tensor)) {
    out.text += "= ";  // Or the brackets could pass for a shape.
  }
  if (!is_external(tensor)) return write_tensor_values(out, tensor, site);
  if (tensor.external_data().empty()) return cannot_hold(site, "external data with no location");
  write_header_value(out, tensor, *TensorProto::descriptor().find_field("external_data"));
  return {};
}

}  // namespace onnxwire::detail::syntax
