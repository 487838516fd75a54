// What the wire format means. These rules read any field in any encoding by its table row, for both
// kinds of message: those of documents, and those of the stand-in for onnx.pb.h.
#pragma once

#include <string_view>

#include "decode/reader.hpp"
#include "wire/packed.hpp"

namespace onnxwire::detail {

ONNXWIRE_ALWAYS_INLINE bool is_packed_run(const FieldDescriptor& field, const wire::Token& token) {
  return token.type == wire::WireType::delimited && field.repeated && is_number(field.type);
}

/// Null if the schema lacks the token's number, or gives it another wire type.
ONNXWIRE_ALWAYS_INLINE const FieldDescriptor* field_for(const Descriptor& type,
                                                        const wire::Token& token) {
  if (token.number > highest_field_number) return nullptr;
  const FieldDescriptor* field = type.find_field(static_cast<int>(token.number));
  if (field == nullptr) return nullptr;
  return token.type == wire_type_of(field->type) || is_packed_run(*field, token) ? field : nullptr;
}

/// Reads fields into messages of the class `M`. `Store` derives from this, and puts the values in
/// their places. It has these members:
///
///     descriptor_of(message)
///     row_of(message, field)                     what the others take as `row`
///     count_of(message, field)                   the size of a repeated field
///     open_child(message, row, rest)             the child to merge into; new if it repeats
///     read_fields(child, row, at, end, depth)    reads all fields of that child
///     store_text(message, row, text, rest)
///     store_number(message, row, value, rest)
///     store_packed(message, row, payload, census, at)
///     survey_varints(payload)                    as `wire::survey_varints`
///     has_closed_enums()                         true in proto2
///     read_unknown(message, token, at, end, depth)
///     read_run(message, field, at, end)          any more elements that it cares to take at once
///
/// A row converts to its FieldDescriptor. `rest` starts with the field, and runs to the end of its
/// message. Those that fail record the error, and return false or null.
template <class Store, class M>
class DecodingRules : public WireReader {
 public:
  /// Reads the field at `at` into `message`.
  const char* read_by_rules(M& message, const char* at, const char* end, int depth);

 protected:
  using WireReader::WireReader;

  /// For a whole token that belongs to the row's field. The caller adds the field to an error's
  /// path.
  template <class Row>
  const char* read_known(M& message, const Row& row, wire::Token token, const char* at,
                         const char* end, int depth);

  /// Appends the elements of `payload`. `at` is only for errors.
  template <class Row>
  bool read_packed(M& message, const Row& row, std::string_view payload, const char* at);

  /// Null if the child would lie too deep.
  template <class Row>
  M* enter_child(M& message, const Row& row, std::string_view rest, int depth);

 private:
  template <class Row>
  ONNXWIRE_COLD const char* fail_known(M& message, const Row& row, const wire::Token& token,
                                       const char* at, const char* end, int depth);

  Store& store() { return static_cast<Store&>(*this); }
};

template <class Store, class M>
ONNXWIRE_NEVER_INLINE const char* DecodingRules<Store, M>::read_by_rules(M& message, const char* at,
                                                                         const char* end,
                                                                         int depth) {
  reading_to(at);
  const wire::Token token = read_token(at, end);
  const FieldDescriptor* const field = field_for(Store::descriptor_of(message), token);
  if (field == nullptr) return store().read_unknown(message, token, at, end, depth);

  const auto& row = Store::row_of(message, *field);
  const std::size_t index = field->repeated ? Store::count_of(message, *field) : 0;
  const char* next = token.fault == wire::Fault::none
                         ? read_known(message, row, token, at, end, depth)
                         : fail_known(message, row, token, at, end, depth);
  if (next == nullptr) return fail_within(*field, index);

  if (field->repeated) {
    next = store().read_run(message, *field, next, end);
    return next != nullptr ? next : fail_within(*field, index);
  }
  if (field->type == FieldType::int32 && next - at == 2) {
    // Aligned files are padded with thousands of such repeats, which change nothing.
    while (end - next >= 2 && next[0] == at[0] && next[1] == at[1]) next += 2;
  }
  return next;
}

template <class Store, class M>
template <class Row>
ONNXWIRE_ALWAYS_INLINE const char* DecodingRules<Store, M>::read_known(M& message, const Row& row,
                                                                       wire::Token token,
                                                                       const char* at,
                                                                       const char* end, int depth) {
  const FieldDescriptor& field = row;
  const std::string_view rest(at, static_cast<std::size_t>(end - at));
  if (field.type == FieldType::message) {
    M* const child = enter_child(message, row, rest, depth);
    if (child == nullptr) return nullptr;
    return store().read_fields(*child, row, token.payload.data(), token.end, depth - 1);
  }
  if (is_text(field.type))
    return store().store_text(message, row, token.payload, rest) ? token.end : nullptr;
  if (is_packed_run(field, token))
    return read_packed(message, row, token.payload, at) ? token.end : nullptr;

  // libprotobuf cuts an enum to 32 bits even where it keeps the value as an unknown field.
  if (field.type == FieldType::int32 || field.type == FieldType::enumeration)
    token.value = slot_from(number_in<std::int32_t>(token.value));
  if (field.enum_type != nullptr && store().has_closed_enums() &&
      field.enum_type->name_of(number_in<std::int64_t>(token.value)).empty()) {
    return store().read_unknown(message, token, at, end, depth);
  }
  return store().store_number(message, row, token.value, rest) ? token.end : nullptr;
}

template <class Store, class M>
template <class Row>
bool DecodingRules<Store, M>::read_packed(M& message, const Row& row, std::string_view payload,
                                          const char* at) {
  const FieldDescriptor& field = row;
  const std::size_t width = element_size(field.type);
  wire::VarintCensus census = {payload.size() / width, payload.size() % width == 0};
  if (is_varint(field.type)) {
    reading_to(payload.data() + payload.size());
    census = store().survey_varints(payload);
  }
  if (!census.valid)
    return fail_malformed("a packed field has a partial or overlong element", at) != nullptr;
  return census.count == 0 || store().store_packed(message, row, payload, census, at);
}

template <class Store, class M>
template <class Row>
ONNXWIRE_ALWAYS_INLINE M* DecodingRules<Store, M>::enter_child(M& message, const Row& row,
                                                               std::string_view rest, int depth) {
  M* const child = store().open_child(message, row, rest);
  if (child == nullptr || depth != 0) return child;
  fail_too_deep(rest.data());
  return nullptr;
}

/// It reads what there is of a truncated message, to find the innermost field that is cut.
template <class Store, class M>
template <class Row>
const char* DecodingRules<Store, M>::fail_known(M& message, const Row& row,
                                                const wire::Token& token, const char* at,
                                                const char* end, int depth) {
  const FieldDescriptor& field = row;
  if (!is_truncated(token, depth) || field.type != FieldType::message || token.payload.empty())
    return fail_token(token, at, depth);
  if (missing_bytes_ == 0) missing_bytes_ = token.missing_bytes();
  --truncated_depth_;
  M* const child = enter_child(message, row, {at, end}, depth);
  if (child == nullptr ||
      store().read_fields(*child, row, token.payload.data(), end, depth - 1) == nullptr)
    return nullptr;
  return fail_truncated(missing_bytes_, at);
}

}  // namespace onnxwire::detail
