// Errors as Python's exceptions. All of this needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/result.hpp"

namespace onnxwire::python {

namespace nb = nanobind;

[[noreturn]] void raise(nb::handle exception_type, std::string_view message);
[[noreturn]] void raise(const Error& error);

/// Raises a caught exception again, with a line added to its traceback.
[[noreturn]] void raise_with_note(nb::python_error& caught, const char* note);

/// A message of the library, with advice that a script can follow. This needs no GIL.
std::string in_python(std::string message);

template <class T>
T take(Result<T> result) {
  if (!result.has_value()) raise(result.error());
  return std::move(result).value();
}

/// For what a call of Python's C API returned, which is null if it raised.
inline nb::object own(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

/// For a function that Python calls without nanobind: sets the exception, and returns `failed`.
template <class Value, class Work>
Value guard(Value failed, Work work) noexcept {
  try {
    return work();
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_TypeError, error.what());
  }
  return failed;
}

}  // namespace onnxwire::python
