// Names and ranges of the schema's enums.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxwire/descriptor.hpp"

namespace onnxwire {
namespace detail {

/// Specialised for each enum, with a member `descriptor`.
template <class Enum>
struct EnumTable {};

}  // namespace detail

template <class Enum>
concept SchemaEnum = requires {
  detail::EnumTable<Enum>::descriptor;
};

template <SchemaEnum Enum>
constexpr const EnumDescriptor& enum_descriptor() {
  return detail::EnumTable<Enum>::descriptor;
}

/// Such as "FLOAT". Empty for a number that the enum lacks.
template <SchemaEnum Enum>
constexpr std::string_view enum_name(Enum value) {
  return enum_descriptor<Enum>().name_of(value);
}

template <SchemaEnum Enum>
constexpr std::optional<Enum> enum_parse(std::string_view name) {
  const std::optional<int> number = enum_descriptor<Enum>().number_of(name);
  return number ? std::optional(static_cast<Enum>(*number)) : std::nullopt;
}

template <SchemaEnum Enum>
constexpr bool enum_is_valid(std::int64_t number) {
  return !enum_descriptor<Enum>().name_of(number).empty();
}

template <SchemaEnum Enum>
constexpr Enum enum_min() {
  return static_cast<Enum>(enum_descriptor<Enum>().values.front().number);
}

template <SchemaEnum Enum>
constexpr Enum enum_max() {
  return static_cast<Enum>(enum_descriptor<Enum>().values.back().number);
}

}  // namespace onnxwire
