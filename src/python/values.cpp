#include "values.hpp"

#include <limits>
#include <string>
#include <type_traits>
#include <variant>

#include "long_call.hpp"

namespace onnxwire::python {
namespace {

[[noreturn]] void raise_wrong_kind(const FieldDescriptor& field, std::string_view wanted,
                                   nb::handle given) {
  raise(PyExc_TypeError, std::string(field.name) + " takes " + std::string(wanted) + ", not " +
                             Py_TYPE(given.ptr())->tp_name);
}

std::string_view text_in(nb::handle text) {
  Py_ssize_t size = 0;
  const char* data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (data == nullptr) throw nb::python_error();
  return {data, static_cast<std::size_t>(size)};
}

FieldValue integer_in(const FieldDescriptor& field, nb::handle given) {
  if (PyIndex_Check(given.ptr()) == 0) raise_wrong_kind(field, "an integer", given);
  const nb::object integer = own(PyNumber_Index(given.ptr()));
  if (std::int64_t number = 0; nb::try_cast(integer, number)) return number;
  if (std::uint64_t number = 0; nb::try_cast(integer, number)) return number;
  raise(PyExc_ValueError, "the value is out of the range of " + std::string(field.name));
}

/// As in protobuf, a number beyond the range of a float is infinite.
FieldValue real_in(const FieldDescriptor& field, nb::handle given) {
  static_assert(std::numeric_limits<float>::is_iec559);
  const double number = PyFloat_AsDouble(given.ptr());
  if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return field.type == FieldType::float32 ? FieldValue(static_cast<float>(number)) : number;
}

}  // namespace

nb::object bytes_object(std::string_view bytes) {
  if (bytes.size() < smallest_long_work)
    return own(PyBytes_FromStringAndSize(bytes.empty() ? "" : bytes.data(), std::ssize(bytes)));
  nb::object copy = own(PyBytes_FromStringAndSize(nullptr, std::ssize(bytes)));
  char* const out = PyBytes_AS_STRING(copy.ptr());
  for (std::size_t done = 0; done < bytes.size(); answer_signals())
    without_gil([&] { done += bytes.copy(out + done, 32 * smallest_long_work, done); });
  return copy;
}

nb::object text_object(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), nullptr);
  if (decoded != nullptr || PyErr_ExceptionMatches(PyExc_UnicodeDecodeError) == 0)
    return own(decoded);
  PyErr_Clear();
  return bytes_object(text);
}

HeldBuffer::HeldBuffer(nb::handle buffer) {
  if (PyObject_GetBuffer(buffer.ptr(), &view_, PyBUF_SIMPLE) != 0) throw nb::python_error();
}

nb::object as_ours(nb::handle object) {
  if (nb::isinstance<MessageObject>(object)) return nb::borrow(object);
  return nb::module_::import_("onnxwire._interop").attr("as_ours")(object);
}

Bytes copy_of_buffer(nb::handle buffer) {
  const HeldBuffer held(buffer);
  const std::string_view bytes = held.bytes();
  const auto copy = [&](const Stop& /*stop*/) { return Bytes(bytes.data(), bytes.size()); };
  return call_for_size(bytes.size(), copy, OnInterrupt::wait);
}

nb::object value_object(const Place& owner, const FieldDescriptor& field, const FieldValue& value) {
  const auto convert = [&]<class Held>(Held held) -> nb::object {
    if constexpr (std::is_same_v<Held, const Message*>) {
      return owner.object_for(*held, *field.message_type);
    } else if constexpr (std::is_same_v<Held, std::string_view>) {
      return field.type == FieldType::string ? text_object(held) : bytes_object(held);
    } else {
      return nb::cast(held);
    }
  };
  return std::visit(convert, value);
}

Given::Given(const FieldDescriptor& field, nb::handle object) : kept_(nb::borrow(object)) {
  const bool takes_text = field.type == FieldType::string || field.type == FieldType::enumeration;
  if (takes_text && PyUnicode_Check(object.ptr())) {
    scalar_ = text_in(object);
  } else if (field.type == FieldType::string || field.type == FieldType::bytes) {
    if (!PyBytes_Check(object.ptr())) raise_wrong_kind(field, takes_text ? "str" : "bytes", object);
    const auto bytes = nb::borrow<nb::bytes>(object);
    scalar_ = std::string_view(bytes.c_str(), bytes.size());
  } else if (field.type == FieldType::message) {
    kept_ = as_ours(object);
    message_ = &as_message(kept_, *field.message_type);
  } else if (field.type == FieldType::float32 || field.type == FieldType::float64) {
    scalar_ = real_in(field, object);
  } else {
    scalar_ = integer_in(field, object);
  }
}

}  // namespace onnxwire::python
