// The values of fields, to and from Python.
#pragma once

#include <string_view>

#include "onnxwire/bytes.hpp"
#include "place.hpp"

namespace onnxwire::python {

/// A `str`, or as in protobuf `bytes` if it is not UTF-8.
nb::object text_object(std::string_view text);

/// A long copy lets other threads run. No edit frees or changes the text of a document.
nb::object bytes_object(std::string_view bytes);

/// The memory of anything contiguous that has the buffer protocol, for as long as this lives.
class HeldBuffer {
 public:
  explicit HeldBuffer(nb::handle buffer);
  HeldBuffer(const HeldBuffer&) = delete;
  HeldBuffer& operator=(const HeldBuffer&) = delete;
  ~HeldBuffer() { PyBuffer_Release(&view_); }

  std::string_view bytes() const {
    return {static_cast<const char*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }

 private:
  Py_buffer view_ = {};
};

/// The object itself, or our copy if it is a message of the onnx package. It may run Python code.
nb::object as_ours(nb::handle object);

/// A copy of a buffer. A document keeps no Python object, so that it can end in any thread and at
/// any time.
Bytes copy_of_buffer(nb::handle buffer);

/// One value of a field of the message at `owner`. It must be present if it is a message.
nb::object value_object(const Place& owner, const FieldDescriptor& field, const FieldValue& value);

/// What Python gives for a field. Making one may run Python code, so do that before any waiting.
class Given {
 public:
  /// Raises TypeError for a value of the wrong kind.
  Given(const FieldDescriptor& field, nb::handle object);

  /// Where it lives if it is a message, or else `other`.
  const Place& source(const Place& other) const { return message_ != nullptr ? *message_ : other; }

  FieldValue value() const { return message_ != nullptr ? &message_->read() : scalar_; }

 private:
  nb::object kept_;
  FieldValue scalar_;
  Place* message_ = nullptr;
};

}  // namespace onnxwire::python
