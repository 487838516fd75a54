#include "tree.hpp"

#include "long_call.hpp"

namespace onnxwire::python {

void pause() {
  without_gil([] { std::this_thread::sleep_for(std::chrono::microseconds(200)); });
  answer_signals();
}

Lease::Lease(std::shared_ptr<Tree> tree, To use) : tree_(std::move(tree)), use_(use) {
  if (use_ == To::edit) {
    wait_to_edit(*tree_, *tree_);
    tree_->has_editor = true;
  } else {
    wait_to_read(*tree_, *tree_);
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
