// The words of ONNX's syntax, which its parser and printer share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onnxwire/enum.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail::syntax {

/// Fails unless `type` is that of a model, a graph or a function.
Result<void> check_root_type(const Descriptor& type);

/// The fields that a model or function has between `<` and `>` at its start, in printing order.
std::span<const std::string_view> header_keys(const Descriptor& type);

constexpr bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// The identifier, as in C, that `text` starts with. Empty if there is none.
std::string_view leading_identifier(std::string_view text) noexcept;

inline bool is_identifier(std::string_view text) noexcept {
  return !text.empty() && leading_identifier(text).size() == text.size();
}

/// Types of elements and of attributes go by their names in the schema, in lower case. Empty for
/// UNDEFINED, and for a number that the enum lacks.
std::string word_for(const EnumDescriptor& type, std::int32_t number);

/// The reverse. Zero for any other word.
std::int32_t number_for(const EnumDescriptor& type, std::string_view word) noexcept;

inline const EnumDescriptor& element_words() { return enum_descriptor<TensorProto::DataType>(); }
inline const EnumDescriptor& attribute_words() {
  return enum_descriptor<AttributeProto::AttributeType>();
}

/// A type that is written as a word and its contents in parentheses.
struct CompoundType {
  std::string_view word;
  std::string_view field;  ///< Of TypeProto.
  std::string_view inner;  ///< The field of that which holds a further type. Empty if none does.
};

/// Null for any other word.
const CompoundType* compound_type_named(std::string_view word) noexcept;
const CompoundType* compound_type_of(const TypeProto& type) noexcept;

inline bool starts_type(std::string_view word) noexcept {
  return number_for(element_words(), word) != 0 || compound_type_named(word) != nullptr;
}

}  // namespace onnxwire::detail::syntax
