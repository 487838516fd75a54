#include "mapped_files.hpp"

#include "errors.hpp"

#include <fcntl.h>
#include <pthread.h>

#include <string>
#include <string_view>

namespace onnxwire::python {
namespace {

/// `file` is a path or a descriptor. Anything else is for the audited call itself to refuse.
void detach(nb::handle file, bool may_have_dir_fd) {
  if (int descriptor = 0; nb::try_cast(file, descriptor, false))
    return take(mapped_files().detach("/dev/fd/" + std::to_string(descriptor)));
  PyObject* name = nullptr;
  if (PyUnicode_FSConverter(file.ptr(), &name) == 0) return PyErr_Clear();
  const std::string path = nb::steal<nb::bytes>(name).c_str();
  take(mapped_files().detach(path));
  // The event does not say which folder that is.
  if (may_have_dir_fd && !path.starts_with('/')) take(mapped_files().detach_in_open_folders(path));
}

/// The arguments are (file, mode, flags) for "open", where `os.open` has no mode, and
/// (file, length) for "os.truncate".
int audit(const char* name, PyObject* arguments, void* /*context*/) noexcept {
  const std::string_view event = name;
  if ((event != "open" && event != "os.truncate") || !nb::is_alive()) return 0;
  return guard(-1, [&] {
    const auto given = nb::borrow<nb::tuple>(arguments);
    int flags = O_RDWR;
    if (given.size() == 3) nb::try_cast(given[2], flags, false);
    if (given.size() >= 2 && (flags & (O_WRONLY | O_RDWR | O_TRUNC)) != 0)
      detach(given[0], given[1].is_none());
    return 0;
  });
}

}  // namespace

detail::MappedFiles& mapped_files() {
  static auto& files = *new detail::MappedFiles;  // Arrays may outlive all static objects.
  return files;
}

void watch_for_rewrites() {
  const auto unlock = [] { mapped_files().unlock(); };
  if (pthread_atfork([] { mapped_files().lock(); }, unlock, unlock) != 0) throw std::bad_alloc();
  if (PySys_AddAuditHook(audit, nullptr) != 0) throw nb::python_error();
}

}  // namespace onnxwire::python
