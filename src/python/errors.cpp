#include "errors.hpp"

#include <string>

#include "bindings.hpp"

namespace onnxwire::python {
namespace {

// They live as long as the process.
nb::handle decode_error;
nb::handle validation_error;

constexpr std::pair<Advice, const char*> words_in_python[] = {
    {Advice::raise_max_depth, "load and save take a higher max_depth"},
    {Advice::raise_max_memory, "load takes a higher max_memory"},
    {Advice::raise_max_inlining_memory, "pass a higher max_memory"},
    {Advice::raise_max_pipe_size, "load from a file"},
    {Advice::set_base_folder, "give load a path or base_folder, or to_array a base_dir"},
    {Advice::repair_location, "to repair it, load with base_folder, and save the model"},
    {Advice::allow_folder, "to trust it, add the folder that it is really in to allowed_folders"},
    {Advice::add_prefix,
     "unless that is an output to connect to an input, pass first_prefix or second_prefix"},
    {Advice::declare_type, "give it one with edit.declare_type"},
    {Advice::set_opset, "convert it first with edit.set_opset"},
    {Advice::allow_hard_links, "load accepts it with allow_hard_links=True"},
    {Advice::read_as_binary, "if it is ONNX, read it with format=\"protobuf\""},
    {Advice::read_as_text, "read it with format=\"textproto\""},
    {Advice::read_as_json, "if it is a model, read it with format=\"json\""},
    {Advice::read_as_onnx_syntax, "read it with format=\"onnxtxt\""},
    {Advice::read_as_safetensors, "give it to a model with edit.set_weights"},
    {Advice::read_as_npy, "read it with numpy"},
    {Advice::read_as_tensor, "read it with load_tensor"},
    {Advice::write_as_text, "format=\"textproto\" can"},
    {Advice::drop_unknown_fields, "leave them out with DiscardUnknownFields"},
    {Advice::use_external_data, "move the weights to a data file with save_as_external_data=True"},
    {Advice::allow_over_2gib, "give save save_as_external_data=True, or allow_over_2gib=True"},
    {Advice::keep_references,
     "load with base_folder, or save without the data with keep_references=True"},
    {Advice::clear_external_data,
     "to keep that, call ClearField for data_location and external_data"},
    {Advice::force, "choose another name or folder, or insist with force=True"},
    {Advice::saturate, "to store the largest value in their place, pass saturate=True"},
    {Advice::skip_size_check, "mend that first, or pass check=False"},
};

nb::object decoded(std::string_view message) {
  return own(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "replace"));
}

nb::handle exception_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::io:
      return PyExc_OSError;
    case ErrorCode::out_of_memory:
      return PyExc_MemoryError;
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

std::string_view advice_in_python(Advice advice) {
  for (const auto& [value, words] : words_in_python) {
    if (value == advice) return words;
  }
  return {};
}

void raise(const Error& error) {
  const std::string message = in_python(error);
  if (error.code() != ErrorCode::io || error.error_number() == 0)
    raise(exception_for(error.code()), message);
  // By the number, Python chooses a subclass such as FileNotFoundError.
  PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.error_number(), decoded(message)).ptr());
  throw nb::python_error();
}

void raise_from_decoding(const Error& error) {
  switch (error.code()) {
    case ErrorCode::not_onnx:
    case ErrorCode::truncated:
    case ErrorCode::malformed:
    case ErrorCode::too_deep:
    case ErrorCode::memory_limit:
      raise(decode_error, in_python(error));
    default:
      raise(error);
  }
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
