#include "errors.hpp"

#include <cstring>
#include <string>

#include "bindings.hpp"
#include "onnxwire/detail/rewording.hpp"

namespace onnxwire::python {
namespace {

// They live as long as the process.
nb::handle decode_error;
nb::handle validation_error;

constexpr detail::Rewording in_names_of_python[] = {
    {"; raise max_depth to allow it", "; load and save take a higher max_depth"},
    {"; raise max_memory to allow it", "; load takes a higher max_memory"},
    {"; raise max_pipe_size, or load from a file", "; load from a file"},
    {"; set base_folder or a resolver",
     "; give load a path or base_folder, or to_array a base_dir"},
    {"; read it with load_text", "; read it with format=\"textproto\""},
    {"; read it with load_onnx_syntax", "; read it with format=\"onnxtxt\""},
    {"a model, read it with load_json", "a model, read it with format=\"json\""},
    {"if it is ONNX, read it with load", "if it is ONNX, read it with format=\"protobuf\""},
    {"; read it with load_safetensors", "; read it with the safetensors package"},
    {"; read it with load_npy", "; read it with numpy"},
    {"; load it as a TensorProto", "; read it with load_tensor"},
    {"; text format can, with print_text", "; format=\"textproto\" can"},
    {"out with drop_unknown_fields", "out with DiscardUnknownFields"},
    {"use set_tensor_bytes, or call clear_data_location() and clear_external_data()",
     "call ClearField for data_location and external_data"},
    {"with DataPlacement::external", "with save(..., save_as_external_data=True)"},
    {"with DataPlacement::keep_references", "with keep_references=True"},
    {"ask to saturate", "pass saturate=True"},
    {"turn the check of sizes off", "pass check=False"},
    {"which refuse_hard_links forbids", "which load accepts only with allow_hard_links=True"},
    {"insist with force", "insist with force=True"},
    {"or set allow_over_2gib", "or give save allow_over_2gib=True"},
};

/// An Error keeps only the system's words. Zero if it ends in none.
int error_number_in(std::string_view message) {
  constexpr int beyond_all = 256;
  for (int number = 1; number < beyond_all; ++number) {
    if (message.ends_with(std::string(": ") + std::strerror(number))) return number;
  }
  return 0;
}

nb::object decoded(std::string_view message) {
  return own(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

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
  PyErr_SetObject(exception_type.ptr(), decoded(message).ptr());
  throw nb::python_error();
}

std::string in_python(std::string message) {
  detail::reword(message, in_names_of_python);
  return message;
}

void raise(const Error& error) {
  const int number = error.code() == ErrorCode::io ? error_number_in(error.message()) : 0;
  if (number == 0) raise(exception_for(error.code()), in_python(error.message()));
  // By the number, Python chooses a subclass such as FileNotFoundError.
  PyErr_SetObject(PyExc_OSError, nb::make_tuple(number, decoded(error.message())).ptr());
  throw nb::python_error();
}

void raise_with_note(nb::python_error& caught, const char* note) {
  caught.restore();
  PyObject* type = nullptr;
  PyObject* value = nullptr;
  PyObject* trace = nullptr;
  PyErr_Fetch(&type, &value, &trace);
  PyErr_NormalizeException(&type, &value, &trace);  // Until now it may be only a class.
  Py_XDECREF(PyObject_CallMethod(value, "add_note", "s", note));
  PyErr_Restore(type, value, trace);
  throw nb::python_error();
}

void bind_errors(nb::module_& module) {
  decode_error = new_value_error("onnxwire.DecodeError",
                                 "The input is not the message asked for, or is beyond a limit.");
  validation_error = new_value_error("onnxwire.checker.ValidationError",
                                     "The model has a fault, or its data file cannot be used.");
  module.attr("DecodeError") = decode_error;
  module.attr("ValidationError") = validation_error;
}

}  // namespace onnxwire::python
