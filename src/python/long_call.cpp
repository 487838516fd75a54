#include "long_call.hpp"

namespace onnxwire::python {

using namespace std::chrono_literals;

void without_gil(const std::function<void()>& work) {
  PyThreadState* const state = PyEval_SaveThread();
  work();
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    // Python is exiting, and ends this daemon thread by unwinding it, which would abort.
    while (true) std::this_thread::sleep_for(1h);
  }
}

void answer_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void await(const std::function<bool(std::chrono::milliseconds)>& is_done, Stop& stop,
           OnInterrupt on_interrupt) {
  const auto ends_within = [&](std::chrono::milliseconds timeout) {
    bool done = false;
    without_gil([&] { done = is_done(timeout); });
    return done;
  };
  try {
    while (!ends_within(20ms)) answer_signals();
  } catch (...) {
    const bool waits = !stop.request() || on_interrupt == OnInterrupt::wait;
    while (!ends_within(250ms) && waits) continue;
    throw;
  }
}

}  // namespace onnxwire::python
