#include "held_list.hpp"

#include <vector>

#include "onnxwire/detail/storage.hpp"

namespace onnxwire::python {
namespace {

/// Null if there is none.
HeldList* any_held_at(const Tree& tree, const Step& step) {
  const auto found = tree.held_lists.find(step);
  return found == tree.held_lists.end() ? nullptr : found->second;
}

}  // namespace

HeldList::HeldList(Place owner, const FieldDescriptor& list)
    : field(&list),
      owner_(std::move(owner)),
      entry_(owner_.tree()->held_lists.emplace(next_step(), this)) {}

HeldList::~HeldList() { owner_.tree()->held_lists.erase(entry_); }

Step HeldList::next_step() const {
  return {owner_.base_, owner_.absent_.empty() ? field : owner_.absent_.front()};
}

void HeldList::list_anew() {
  auto& lists = owner_.tree()->held_lists;
  auto entry = lists.extract(entry_);
  entry.key() = next_step();
  entry_ = lists.insert(std::move(entry));
}

void HeldList::hand_over(Tree& tree, Message& owner, const FieldDescriptor* field,
                         const std::function<void()>& change) {
  std::vector<std::pair<Step, Message*>> heirs;
  for (const FieldDescriptor& list : owner.descriptor().fields) {
    const Step step(&owner, &list);
    if (list.repeated && (field == nullptr || field == &list) && tree.held_lists.contains(step))
      heirs.emplace_back(step, &detail::Storage::share_list(owner, list.number));
  }
  change();
  for (const auto& [step, heir] : heirs) {
    while (HeldList* const held = any_held_at(tree, step)) {
      held->owner_.base_ = heir;
      held->list_anew();
    }
  }
}

void HeldList::follow(Tree& tree, const Step& step) {
  while (HeldList* const held = any_held_at(tree, step)) {
    while (held->owner_.step_down()) continue;
    held->list_anew();
  }
}

}  // namespace onnxwire::python
