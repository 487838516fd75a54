// Errors as Python's exceptions. All of this needs the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/check.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::python {

namespace nb = nanobind;

[[noreturn]] void raise(nb::handle exception_type, std::string_view message);
[[noreturn]] void raise(const Error& error);

/// Raises a caught exception again, with a line added to its traceback.
[[noreturn]] void raise_with_note(nb::python_error& caught, const char* note);

/// For loading and parsing, which alone raise DecodeError.
[[noreturn]] void raise_from_decoding(const Error& error);

/// Empty if the package has no such option. This and `in_python` need no GIL.
std::string_view advice_in_python(Advice advice);

inline std::string in_python(const Error& error) {
  return error.message_with(advice_in_python(error.advice()));
}

inline std::string in_python(const Finding& finding) {
  return finding.message_with(advice_in_python(finding.advice));
}

template <class T>
T take(Result<T> result, void (*raise_error)(const Error&) = raise) {
  if (!result.has_value()) raise_error(result.error());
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
