#include "format/onnx_syntax/vocabulary.hpp"

#include <algorithm>

#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail::syntax {
namespace {

constexpr std::string_view model_keys[] = {
    "ir_version", "opset_import",  "producer_name", "producer_version",
    "domain",     "model_version", "doc_string",    "metadata_props",
};
constexpr std::string_view function_keys[] = {"domain", "overload", "opset_import", "doc_string"};

constexpr CompoundType compound_types[] = {
    {"seq", "sequence_type", "elem_type"},
    {"map", "map_type", "value_type"},
    {"optional", "optional_type", "elem_type"},
    {"sparse_tensor", "sparse_tensor_type", ""},
    {"opaque", "opaque_type", ""},
};

char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

}  // namespace

Result<void> check_root_type(const Descriptor& type) {
  if (&type == &ModelProto::descriptor() || &type == &GraphProto::descriptor() ||
      &type == &FunctionProto::descriptor()) {
    return {};
  }
  return failure(ErrorCode::invalid_argument,
                 {"ONNX's syntax is for a model, a graph or a function, not a ", type.name});
}

std::span<const std::string_view> header_keys(const Descriptor& type) {
  if (&type == &ModelProto::descriptor()) return model_keys;
  return function_keys;
}

std::string_view leading_identifier(std::string_view text) noexcept {
  if (text.empty() || (text[0] >= '0' && text[0] <= '9')) return {};
  std::size_t size = 0;
  while (size != text.size() && is_identifier_character(text[size])) ++size;
  return text.substr(0, size);
}

std::string word_for(const EnumDescriptor& type, std::int32_t number) {
  std::string word(number == 0 ? "" : type.name_of(number));
  for (char& c : word) c = lowered(c);
  return word;
}

std::int32_t number_for(const EnumDescriptor& type, std::string_view word) noexcept {
  const auto spells = [](char given, char named) { return given == lowered(named); };
  for (const EnumValue& value : type.values) {
    if (std::equal(word.begin(), word.end(), value.name.begin(), value.name.end(), spells)) {
      return value.number;
    }
  }
  return 0;
}

const CompoundType* compound_type_named(std::string_view word) noexcept {
  for (const CompoundType& compound : compound_types) {
    if (compound.word == word) return &compound;
  }
  return nullptr;
}

const CompoundType* compound_type_of(const TypeProto& type) noexcept {
  for (const CompoundType& compound : compound_types) {
    if (is_present(type, *TypeProto::descriptor().find_field(compound.field))) return &compound;
  }
  return nullptr;
}

}  // namespace onnxwire::detail::syntax
