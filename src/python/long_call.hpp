// Work that lets other threads run, and that Ctrl-C ends.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <type_traits>
#include <utility>

#include "errors.hpp"

namespace onnxwire::python {

/// Work on fewer bytes is over sooner than a thread could start.
inline constexpr std::uint64_t smallest_long_work = 1 << 20;

/// Runs `work`, which must not throw or use Python, and takes the GIL back.
void without_gil(const std::function<void()>& work);

/// Runs the handlers of pending signals, and passes on what one raises.
void answer_signals();

/// Is true once the caller has been interrupted.
class Stop {
 public:
  explicit operator bool() const { return state_ == State::stopped; }

  /// For work that is about to do what cannot be undone. If this returns true, the caller waits for
  /// it whatever happens.
  bool begin_last_step() { return settle(State::finishing); }

  /// Returns false if the last step has begun.
  bool request() { return settle(State::stopped); }

 private:
  enum class State { running, stopped, finishing };

  /// The first to ask wins.
  bool settle(State wanted) {
    State found = State::running;
    return state_.compare_exchange_strong(found, wanted) || found == wanted;
  }

  std::atomic<State> state_ = State::running;
};

enum class OnInterrupt {
  leave,  ///< After a moment to clean up. The work owns all that it uses, and may run on.
  wait,   ///< The work heeds `Stop`, and uses something of the caller's.
};

/// `is_done(timeout)` waits for the work.
void await(const std::function<bool(std::chrono::milliseconds)>& is_done, Stop& stop,
           OnInterrupt on_interrupt);

/// Returns `work(stop)`. Most of the library cannot be interrupted, and only this thread may be
/// able to answer signals, so the work gets a thread of its own. It must hold no Python object.
template <class Work>
auto long_call(Work work, OnInterrupt on_interrupt = OnInterrupt::leave) {
  const auto stop = std::make_shared<Stop>();
  std::packaged_task<std::invoke_result_t<Work&, Stop&>()> task(
      [held = std::move(work), stop]() mutable {
        Work running = std::move(held);  // So that its leases have ended when the caller wakes.
        return running(*stop);
      });
  auto outcome = task.get_future();
  const auto is_done = [&](std::chrono::milliseconds timeout) {
    return outcome.wait_for(timeout) == std::future_status::ready;
  };
  const std::function<bool(std::chrono::milliseconds)> waiter = is_done;
  std::thread(std::move(task)).detach();
  await(waiter, *stop, on_interrupt);
  return outcome.get();
}

/// The same, but in this thread and with the GIL if it is about few bytes.
template <class Work>
auto call_for_size(std::uint64_t size, Work work, OnInterrupt on_interrupt = OnInterrupt::leave) {
  return size < smallest_long_work ? work(Stop()) : long_call(std::move(work), on_interrupt);
}

}  // namespace onnxwire::python
