// What the wire format means, apart from where the values go. The decoders of both kinds of message
// follow these: that of documents, and that of the stand-in for onnx.pb.h.
#pragma once

#include <cstdint>
#include <string_view>

#include "message/schema.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/limits.hpp"
#include "wire/token.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

inline constexpr const char* bad_packed_element =
    "a packed field has a partial or overlong element";
inline constexpr const char* endless_group = "a group never ends";

inline Error malformed_error(std::string_view cause) {
  return failure(ErrorCode::malformed, {"invalid protobuf: ", cause});
}

inline Error truncated_error(std::uint64_t size, std::uint64_t missing) {
  return failure(ErrorCode::truncated,
                 {"truncated: it ends after ", size, " bytes, and at least ", missing,
                  missing == 1 ? " more is" : " more are", " missing"});
}

constexpr std::size_t max_length_size_for(std::uint64_t input_size) {
  return input_size > wire::protobuf_size_limit ? wire::max_varint_size
                                                : wire::protobuf_length_size;
}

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

/// libprotobuf cuts an enum to 32 bits even where it keeps the value as an unknown field.
ONNXWIRE_ALWAYS_INLINE void narrow_value(const FieldDescriptor& field, wire::Token& token) {
  const bool narrow = field.type == FieldType::int32 || field.type == FieldType::enumeration;
  if (narrow && token.type == wire::WireType::varint) {
    token.value = slot_from(number_in<std::int32_t>(token.value));
  }
}

/// In proto2, such a value of an enum is kept as an unknown field.
ONNXWIRE_ALWAYS_INLINE bool is_unlisted_value(const FieldDescriptor& field,
                                              const wire::Token& token) {
  return field.enum_type != nullptr &&
         field.enum_type->name_of(number_in<std::int64_t>(token.value)).empty();
}

// An unknown token is kept as libprotobuf would write it: a header of shortest varints, and a body.
inline constexpr std::size_t longest_token_header = wire::max_tag_size + 2 * wire::max_varint_size;

/// Returns the size.
inline std::size_t write_unknown_header(char* header, const wire::Token& token) {
  char* end = wire::write_varint(header, wire::make_tag(token.number, token.type));
  if (token.type == wire::WireType::varint || token.type == wire::WireType::delimited) {
    end = wire::write_varint(end, token.value);
  }
  return static_cast<std::size_t>(end - header);
}

inline std::string_view unknown_body(const wire::Token& token) {
  return token.type == wire::WireType::varint ? "" : token.payload;
}

/// Follows the groups within one unknown field.
class OpenGroups {
 public:
  OpenGroups() noexcept {}  // NOLINT(modernize-use-equals-default): that could zero `numbers_`.

  bool empty() const { return count_ == 0; }

  /// Ask before each `take`. `depth` is at most `highest_max_depth`.
  bool would_exceed(int depth, const wire::Token& token) const {
    return token.type == wire::WireType::start_group && count_ == depth;
  }

  /// Null, or what is wrong with the token.
  const char* take(const wire::Token& token) {
    if (token.type == wire::WireType::start_group) numbers_[count_++] = token.number;
    if (token.type != wire::WireType::end_group) return nullptr;
    if (empty()) return "a group ends that never began";
    if (numbers_[--count_] == token.number) return nullptr;
    return "a group ends with another number than it began with";
  }

 private:
  int count_ = 0;
  std::uint32_t numbers_[highest_max_depth];
};

}  // namespace onnxwire::detail
