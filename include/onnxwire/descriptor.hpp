// The schema as data: what messages, fields and enums there are.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "onnxwire/detail/api.hpp"
#include "onnxwire/detail/layout.hpp"

namespace onnxwire {

struct Descriptor;

struct EnumValue {
  std::string_view name;
  int number;
};

struct EnumDescriptor {
  std::string_view name;              ///< Such as `TensorProto.DataType`.
  std::span<const EnumValue> values;  ///< By ascending number.

  /// Empty if no value has this number.
  constexpr std::string_view name_of(std::int64_t number) const {
    for (const EnumValue& value : values) {
      if (value.number == number) return value.name;
    }
    return {};
  }

  constexpr std::optional<int> number_of(std::string_view value_name) const {
    for (const EnumValue& value : values) {
      if (value.name == value_name) return value.number;
    }
    return std::nullopt;
  }
};

enum class FieldType : std::uint8_t {
  int32,
  int64,
  uint64,
  float32,
  float64,
  enumeration,
  string,
  bytes,
  message,
};

struct FieldDescriptor {
  std::string_view name;
  std::string_view oneof;                     ///< The oneof that it belongs to, or empty.
  const Descriptor* message_type = nullptr;   ///< For `FieldType::message`.
  const EnumDescriptor* enum_type = nullptr;  ///< For `FieldType::enumeration`.
  int number = 0;
  FieldType type = FieldType::int32;
  bool repeated = false;
  bool packed = false;  ///< Written as one length-delimited run.

  /// Not part of the API.
  struct {
    detail::SlotIndex slot = 0;
    detail::FieldSet rivals = 0;  // The other members of its oneof.
  } internal;
};

/// A message type. There is one object for each, so compare them by address.
struct ONNXWIRE_API Descriptor {
  std::string_view name;                    ///< Such as `TypeProto.Tensor`.
  std::span<const FieldDescriptor> fields;  ///< By ascending number.

  /// Null if there is no such field.
  const FieldDescriptor* find_field(std::string_view field_name) const noexcept;
  const FieldDescriptor* find_field(int number) const noexcept {
    if (number < 0 || number > detail::highest_field_number) return nullptr;
    const int position = internal.positions[number];
    return position == 0 ? nullptr : fields.data() + position - 1;
  }

  /// Not part of the API.
  struct {
    std::uint8_t id = 0;
    std::uint8_t common_slots = 0;
    std::uint8_t extra_slots = 0;
    std::uint8_t field_tied_to_origin = 0;                          // Its number, if there is one.
    std::uint8_t positions[detail::highest_field_number + 1] = {};  // From 1, by number.
    detail::FieldSet lists = 0;                                     // The repeated fields.
  } internal;
};

/// Every message type of ONNX.
ONNXWIRE_API std::span<const Descriptor> all_descriptors() noexcept;

}  // namespace onnxwire
