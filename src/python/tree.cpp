#include "tree.hpp"

#include <unistd.h>

#include <algorithm>

#include "long_call.hpp"
#include "onnxwire/load.hpp"
#include "snapshots.hpp"

namespace onnxwire::python {
namespace {

using Clock = std::chrono::steady_clock;

void pause_briefly() {
  without_gil([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
  answer_signals();
}

/// A check costs a system call a file, so a run of accesses spends only a twentieth of its time so.
void refuse_changed_files(const Tree& tree) {
  if (!has_unguarded_mappings()) return;
  const Clock::time_point start = Clock::now();
  if (start < tree.trusted_until) return;
  take(check_unchanged(tree.document.root()));
  constexpr Clock::duration longest_trust = std::chrono::milliseconds(10);
  tree.trusted_until = start + std::min(20 * (Clock::now() - start), longest_trust);
}

}  // namespace

void pause_for(const Tree& tree) {
  if (!tree.can_edit() && tree.held_in_process != getpid()) {
    raise(PyExc_RuntimeError, "another thread was using this message when the process was forked");
  }
  pause_briefly();
}

void wait_to_read(const Tree& a, const Tree& b) {
  while (!a.can_read() || !b.can_read()) pause_for(a.can_read() ? b : a);
  refuse_changed_files(a);
  refuse_changed_files(b);
}

void wait_to_edit(Tree& target, const Tree& source) {
  while (!target.can_edit() || !source.can_read()) {
    target.reserved_until = Clock::now() + std::chrono::milliseconds(100);
    pause_for(target.can_edit() ? source : target);
  }
  target.reserved_until = {};
  refuse_changed_files(target);
  refuse_changed_files(source);
  ++target.edits;
}

Hold::Hold(std::shared_ptr<Tree> tree, To use) : tree_(std::move(tree)), use_(use) {
  if (use_ == To::edit) {
    wait_to_edit(*tree_, *tree_);
  } else {
    while (Clock::now() < tree_->reserved_until) pause_briefly();
    wait_to_read(*tree_, *tree_);
  }
  if (tree_->can_edit()) tree_->held_in_process = getpid();
  if (use_ == To::edit) {
    tree_->has_editor = true;
  } else {
    ++tree_->readers;
  }
}

Hold::~Hold() {
  if (tree_ == nullptr) return;
  if (use_ == To::edit) {
    tree_->has_editor = false;
  } else {
    --tree_->readers;
  }
}

}  // namespace onnxwire::python
