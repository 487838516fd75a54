// The key-value pair that metadata and external data are made of.
// Both entry.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// One key and its value.
class StringStringEntryProto final : public ONNXWIRE_BASE(StringStringEntryProto, 1, 2) {
  ONNXWIRE_MESSAGE(StringStringEntryProto)

  /// What the entry is looked up by.
  ONNXWIRE_STRING(1, key, Key)  // has_key() set_key() clear_key()

  /// Always text, even where it spells a number.
  ONNXWIRE_STRING(2, value, Value)  // has_value() set_value() clear_value()
};
