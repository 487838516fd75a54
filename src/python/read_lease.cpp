#include "read_lease.hpp"

#if defined(__linux__)

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <future>
#include <string>
#include <string_view>
#include <thread>

namespace onnxwire::python {
namespace {

/// Unlike the default, SIGIO, it ends no process, and unlike a real-time signal it has no queue
/// that could overflow.
constexpr int lease_signal = SIGURG;

/// These grant leases, though writers on the other side of the mount do not wait for them.
bool hides_writers(int descriptor) {
  constexpr long fuse = 0x65735546;
  struct statfs mount = {};
  return ::fstatfs(descriptor, &mount) != 0 || mount.f_type == fuse || mount.f_type == V9FS_MAGIC;
}

void watch(std::promise<ThreadId> started, const std::function<bool()>& on_signal) {
  started.set_value(static_cast<ThreadId>(::syscall(SYS_gettid)));
  sigset_t awaited;
  ::sigemptyset(&awaited);
  ::sigaddset(&awaited, lease_signal);
  do {
    ::sigwaitinfo(&awaited, nullptr);
  } while (on_signal());
}

}  // namespace

ThreadId start_watcher(std::function<bool()> on_signal) {
  // A thread inherits the signals that are blocked, so this one never has any of them open.
  sigset_t all;
  sigset_t before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  ThreadId watcher = 0;
  try {
    std::promise<ThreadId> started;
    std::future<ThreadId> number = started.get_future();
    std::thread(watch, std::move(started), std::move(on_signal)).detach();
    watcher = number.get();
  } catch (const std::exception&) {
    watcher = 0;  // The process is at its limit of threads or memory.
  }
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return watcher;
}

void wake(ThreadId watcher) { ::syscall(SYS_tgkill, ::getpid(), watcher, lease_signal); }

LeaseAttempt take_lease(int descriptor, ThreadId watcher) {
  if (watcher == 0 || hides_writers(descriptor)) return {};
  OwnedFile file = reopen(descriptor);
  const f_owner_ex owner = {F_OWNER_TID, watcher};
  if (::fcntl(file.descriptor(), F_SETSIG, lease_signal) != 0 ||
      ::fcntl(file.descriptor(), F_SETOWN_EX, &owner) != 0)
    return {};
  if (::fcntl(file.descriptor(), F_SETLEASE, F_RDLCK) != 0) return {{}, errno == EAGAIN};
  return {std::move(file)};
}

bool is_undisturbed(const OwnedFile& leased) {
  return ::fcntl(leased.descriptor(), F_GETLEASE) == F_RDLCK;
}

/// F_GETLEASE does not tell a lease that holds a writer up from one that has timed out.
bool is_in_force(const OwnedFile& leased) {
  const std::string path = "/proc/self/fdinfo/" + std::to_string(leased.descriptor());
  const OwnedFile report(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  char text[1024] = {};
  return ::read(report.descriptor(), text, sizeof text - 1) > 0 &&
         std::string_view(text).find("LEASE") != std::string_view::npos;
}

}  // namespace onnxwire::python

#else

namespace onnxwire::python {

ThreadId start_watcher(std::function<bool()> /*on_signal*/) { return 0; }
void wake(ThreadId /*watcher*/) {}
LeaseAttempt take_lease(int /*descriptor*/, ThreadId /*watcher*/) { return {}; }
bool is_undisturbed(const OwnedFile& /*leased*/) { return false; }
bool is_in_force(const OwnedFile& /*leased*/) { return false; }

}  // namespace onnxwire::python

#endif
