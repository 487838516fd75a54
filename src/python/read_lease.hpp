// Linux's read leases. Whoever opens a leased file for writing is held up, and one thread of ours
// gets a signal. The writer goes on when the lease ends, or when it times out.
//
// A lease is ended by closing its descriptor, and never by unlocking it. So it goes on protecting a
// forked child, which shares it, until the child has taken one of its own.
#pragma once

#include <chrono>
#include <functional>

#include "owned_file.hpp"

namespace onnxwire::python {

/// The system's number for a thread, or 0 for none.
using ThreadId = int;

/// Starts a thread that calls `on_signal` each time that it is woken, until that returns false. It
/// needs no signal handler, and runs none of the host's. Returns 0 if there can be no such thread.
ThreadId start_watcher(std::function<bool()> on_signal);

void wake(ThreadId watcher);

struct LeaseAttempt {
  OwnedFile leased;         ///< Closed if there is no lease.
  bool has_writer = false;  ///< The cause is that someone has the file open for writing.
};

/// Opens the file again, with a lease that wakes `watcher`.
LeaseAttempt take_lease(int descriptor, ThreadId watcher);

/// Whether no writer has come since the lease was taken.
bool is_undisturbed(const OwnedFile& leased);

/// Whether the lease still holds writers up.
bool is_in_force(const OwnedFile& leased);

/// How long a writer is held up at most, unless the system was set up otherwise.
inline constexpr std::chrono::seconds lease_timeout{45};

}  // namespace onnxwire::python
