#include "tree.hpp"

#include <unistd.h>

#include "long_call.hpp"

namespace onnxwire::python {
namespace {

using Clock = std::chrono::steady_clock;

void pause_briefly() {
  without_gil([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
  answer_signals();
}

}  // namespace

void pause_for(const Tree& tree) {
  if (!tree.can_edit() && tree.leased_in_process != getpid()) {
    raise(PyExc_RuntimeError, "another thread was using this message when the process was forked");
  }
  pause_briefly();
}

void wait_to_edit(Tree& target, const Tree& source) {
  while (!target.can_edit() || !source.can_read()) {
    target.reserved_until = Clock::now() + std::chrono::milliseconds(100);
    pause_for(target.can_edit() ? source : target);
  }
  target.reserved_until = {};
}

Lease::Lease(std::shared_ptr<Tree> tree, To use) : tree_(std::move(tree)), use_(use) {
  if (use_ == To::edit) {
    wait_to_edit(*tree_, *tree_);
  } else {
    while (Clock::now() < tree_->reserved_until) pause_briefly();
    wait_to_read(*tree_, *tree_);
  }
  if (tree_->can_edit()) tree_->leased_in_process = getpid();
  if (use_ == To::edit) {
    tree_->has_editor = true;
  } else {
    ++tree_->readers;
  }
}

Lease::~Lease() {
  if (tree_ == nullptr) return;
  if (use_ == To::edit) {
    tree_->has_editor = false;
  } else {
    --tree_->readers;
  }
}

}  // namespace onnxwire::python
