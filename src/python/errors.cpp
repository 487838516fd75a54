#include "errors.hpp"

#include "bindings.hpp"

namespace onnxwire::python {
namespace {

// They live as long as the process.
nb::handle decode_error;
nb::handle validation_error;

nb::handle exception_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::io:
      return PyExc_OSError;
    case ErrorCode::out_of_memory:
      return PyExc_MemoryError;
    case ErrorCode::not_onnx:
    case ErrorCode::truncated:
    case ErrorCode::malformed:
    case ErrorCode::too_deep:
    case ErrorCode::memory_limit:
      return decode_error;
    case ErrorCode::external_data:
      return validation_error;
    default:
      return PyExc_ValueError;
  }
}

nb::handle new_value_error(const char* name, const char* meaning) {
  return own(PyErr_NewExceptionWithDoc(name, meaning, PyExc_ValueError, nullptr)).release();
}

}  // namespace

void raise(nb::handle exception_type, std::string_view message) {
  const nb::object text = own(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
  PyErr_SetObject(exception_type.ptr(), text.ptr());
  throw nb::python_error();
}

void raise(const Error& error) { raise(exception_for(error.code()), error.message()); }

void bind_errors(nb::module_& module) {
  decode_error = new_value_error("onnxwire.DecodeError",
                                 "The input is not the message asked for, or is beyond a limit.");
  validation_error = new_value_error("onnxwire.checker.ValidationError",
                                     "The model has a fault, or its data file cannot be used.");
  module.attr("DecodeError") = decode_error;
  module.attr("ValidationError") = validation_error;
}

}  // namespace onnxwire::python
