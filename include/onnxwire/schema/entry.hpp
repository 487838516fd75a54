// The key-value pair that metadata and external data are made of.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"

namespace onnxwire {

/// One key and its value.
class StringStringEntryProto final : public detail::MessageOf<StringStringEntryProto, 1, 2> {
  ONNXWIRE_MESSAGE(StringStringEntryProto)

  /// What the entry is looked up by.
  ONNXWIRE_STRING(1, key)  // has_key() set_key() clear_key()

  /// Always text, even where it spells a number.
  ONNXWIRE_STRING(2, value)  // has_value() set_value() clear_value()
};

}  // namespace onnxwire
