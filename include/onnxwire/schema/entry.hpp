// The key-value pair that metadata and external data are made of.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"

namespace onnxwire {

/// One key and its value.
class StringStringEntryProto final : public detail::MessageOf<StringStringEntryProto, 1, 2> {
  ONNXWIRE_MESSAGE(StringStringEntryProto)
  ONNXWIRE_STRING(1, key)
  ONNXWIRE_STRING(2, value)
};

}  // namespace onnxwire
