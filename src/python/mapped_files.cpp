#include "mapped_files.hpp"

#include "errors.hpp"

#include <fcntl.h>

#include <string>
#include <string_view>

namespace onnxwire::python {
namespace {

/// `file` is a path or a descriptor. Anything else is for the audited call itself to refuse.
void detach(nb::handle file) {
  std::string path;
  if (int descriptor = 0; nb::try_cast(file, descriptor, false)) {
    path = "/dev/fd/" + std::to_string(descriptor);
  } else if (PyObject* name = nullptr; PyUnicode_FSConverter(file.ptr(), &name) != 0) {
    path = nb::steal<nb::bytes>(name).c_str();
  } else {
    return PyErr_Clear();
  }
  take(mapped_files().detach(path));
}

/// The arguments are (file, mode, flags) for "open", and (file, length) for "os.truncate".
int audit(const char* name, PyObject* arguments, void* /*context*/) noexcept {
  const std::string_view event = name;
  if ((event != "open" && event != "os.truncate") || !nb::is_alive()) return 0;
  return guard(-1, [&] {
    const auto given = nb::borrow<nb::tuple>(arguments);
    int flags = O_RDWR;
    if (given.size() == 3) nb::try_cast(given[2], flags, false);
    if (given.size() != 0 && (flags & (O_WRONLY | O_RDWR | O_TRUNC)) != 0) detach(given[0]);
    return 0;
  });
}

}  // namespace

detail::MappedFiles& mapped_files() {
  static auto& files = *new detail::MappedFiles;  // Arrays may outlive all static objects.
  return files;
}

void watch_for_rewrites() {
  if (PySys_AddAuditHook(audit, nullptr) != 0) throw nb::python_error();
}

}  // namespace onnxwire::python
