#include "format/onnx_syntax/read_values.hpp"

#include "format/element_range.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail::syntax {
namespace {

/// Returns the type too.
Result<std::int32_t> read_element_type(Scanner& in, const Target& target, std::string_view field) {
  const std::string_view word = in.identifier();
  const std::int32_t type = number_for(element_words(), word);
  if (type == 0) return in.expected("a type, such as float or int64");
  in.skip(word);
  ONNXWIRE_TRY(target.put_number(field, type));
  return type;
}

Result<void> read_dimension(Scanner& in, const Target& shape) {
  ONNXWIRE_TRY_VALUE(const Target dim, shape.put_child("dim"));
  if (in.take('?')) return {};
  if (in.at_name()) return read_name(in, dim, "dim_param", "a name");
  if (in.word().empty() && !in.at('-')) return in.expected("a size, a name or '?'");
  return read_scalar(in, dim, dim.field("dim_value"));
}

/// `float` is a scalar, and `float[]` has an unknown rank.
Result<void> read_shaped_type(Scanner& in, const Target& type) {
  ONNXWIRE_TRY(read_element_type(in, type, "elem_type"));
  if (Scanner ahead = in; ahead.take('[') && ahead.take(']')) {
    in = ahead;
    return {};
  }
  ONNXWIRE_TRY_VALUE(const Target shape, type.put_child("shape"));
  if (!in.at('[')) return {};
  return read_list(in, "[]", [&] { return read_dimension(in, shape); });
}

Result<void> read_tensor_dims(Scanner& in, const Target& tensor) {
  if (!in.at('[')) return {};
  if (Scanner ahead = in; ahead.take('[') && ahead.at(']')) {
    return Error(ErrorCode::malformed, "a tensor needs its sizes; a scalar has no brackets");
  }
  return read_list(in, "[]", [&]() -> Result<void> {
    if (in.at_name() || in.at('?')) return in.expected("a number for the size of a tensor");
    return read_scalar(in, tensor, tensor.field("dims"));
  });
}

Result<void> read_elements(Scanner& in, const Target& tensor, const ElementType& type) {
  const FieldDescriptor& field = *typed_field_of(type);
  const std::optional<EntryRange> range = exact_entries(type);
  const char* remark = type.bits == 2 || type.bits == 4 ? ", as such elements are packed into bytes"
                       : type.kind == ElementKind::floating
                           ? ", as floats narrower than 32 bits are given by their bits"
                           : "";
  return read_list(in, "{}", [&]() -> Result<void> {
    if (!range) return read_scalar(in, tensor, field);
    Scanner after = in;
    const Result<Slot> entry = after.take_number(FieldType::int64);
    if (!entry || !range->contains(static_cast<std::int64_t>(*entry))) {
      return in.expected(concat({"an integer from ", range->least, " to ", range->most, remark}));
    }
    in = after;
    return tensor.put(field, *entry);
  });
}

}  // namespace

Result<void> read_scalar(Scanner& in, const Target& target, const FieldDescriptor& field) {
  if (field.type == FieldType::string || field.type == FieldType::bytes) {
    ONNXWIRE_TRY_VALUE(const std::string& text, in.take_string());
    return target.put_text(field.name, text);
  }
  ONNXWIRE_TRY_VALUE(const Slot number, in.take_number(field.type));
  return target.put(field, number);
}

Result<void> read_name(Scanner& in, const Target& target, std::string_view field,
                       std::string_view what) {
  ONNXWIRE_TRY_VALUE(const std::string& name, in.take_name(what));
  return target.put_text(field, name);
}

Result<void> read_pairs(Scanner& in, const Target& target, std::string_view field) {
  return read_list(in, "[]", [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const Target pair, target.put_child(field));
    ONNXWIRE_TRY(read_scalar(in, pair, pair.type().fields[0]));
    ONNXWIRE_TRY(in.expect(":"));
    return read_scalar(in, pair, pair.type().fields[1]);
  });
}

namespace {

/// Nothing, a name, or a domain and a name. The first word may have dots.
Result<void> read_opaque_type(Scanner& in, const Target& opaque) {
  if (in.at(')')) return {};
  ONNXWIRE_TRY_VALUE(const std::string& first, in.take_dotted_name("the name of a type"));
  if (!in.take(',')) return opaque.put_text("name", first);
  ONNXWIRE_TRY(opaque.put_text("domain", first));
  ONNXWIRE_TRY_VALUE(const std::string_view name, in.take_identifier("the name of a type"));
  return opaque.put_text("name", name);
}

}  // namespace

Result<void> read_type(Scanner& in, const Target& type) {
  const CompoundType* compound = compound_type_named(in.identifier());
  ONNXWIRE_TRY_VALUE(const Target kind,
                     type.put_child(compound != nullptr ? compound->field : "tensor_type"));
  if (compound == nullptr) return read_shaped_type(in, kind);

  in.skip(compound->word);
  ONNXWIRE_TRY(in.expect("("));
  if (&kind.type() == &TypeProto::Map::descriptor()) {
    ONNXWIRE_TRY(read_element_type(in, kind, "key_type"));
    ONNXWIRE_TRY(in.expect(","));
  }
  if (&kind.type() == &TypeProto::Opaque::descriptor()) {
    ONNXWIRE_TRY(read_opaque_type(in, kind));
  } else if (compound->inner.empty()) {
    ONNXWIRE_TRY(read_shaped_type(in, kind));
  } else {
    ONNXWIRE_TRY_VALUE(const Target inner, kind.put_child(compound->inner));
    ONNXWIRE_TRY(read_type(in, inner));
  }
  return in.expect(")");
}

Result<std::string> read_value_info(Scanner& in, const Target& value) {
  if (at_type(in)) {
    ONNXWIRE_TRY_VALUE(const Target type, value.put_child("type"));
    ONNXWIRE_TRY(read_type(in, type));
  }
  ONNXWIRE_TRY_VALUE(std::string name, in.take_name("the name of a value"));
  ONNXWIRE_TRY(value.put_text("name", name));
  return name;
}

Result<void> read_tensor(Scanner& in, const Target& tensor) {
  if (compound_type_named(in.identifier()) != nullptr) {
    return in.expected("the element type of a dense tensor");
  }
  ONNXWIRE_TRY_VALUE(const std::int32_t type, read_element_type(in, tensor, "data_type"));
  ONNXWIRE_TRY(read_tensor_dims(in, tensor));
  const bool named = in.at_name();
  ONNXWIRE_TRY(named ? read_name(in, tensor, "name", "a name") : tensor.put_text("name", ""));
  const bool assigned = in.take('=');

  if (in.at('{')) return read_elements(in, tensor, element_type(type));
  if (in.at('[')) {
    ONNXWIRE_TRY(tensor.put_number("data_location", TensorProto::EXTERNAL));
    return read_pairs(in, tensor, "external_data");
  }
  if (in.rest().starts_with("...")) {
    return Error(ErrorCode::malformed,
                 "onnx.printer left this tensor's values out; print the model with onnxwire");
  }
  // For some types onnx.printer writes no values at all, and onnx.parser takes that.
  if (named || assigned) return {};
  return in.expected("the tensor's values in braces");
}

bool at_type(Scanner in) {
  const std::string_view word = in.identifier();
  if (starts_type(word)) return true;
  in.skip(word);
  return !word.empty() && (in.at('[') || in.at('(') || in.at_name());
}

std::optional<Scanner> after_tensor_type(Scanner in) {
  const std::string_view word = in.identifier();
  if (number_for(element_words(), word) == 0) return std::nullopt;
  in.skip(word);
  const auto skip_dimension = [&in]() -> Result<void> {
    if (in.at_name()) {
      ONNXWIRE_TRY(in.take_name("a name"));
    } else if (!in.take('?')) {
      ONNXWIRE_TRY(in.take_number(FieldType::int64));
    }
    return {};
  };
  if (in.at('[') && !read_list(in, "[]", skip_dimension)) return std::nullopt;
  return in;
}

}  // namespace onnxwire::detail::syntax
