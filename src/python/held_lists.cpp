#include "held_lists.hpp"

#include <vector>

#include "onnxwire/detail/storage.hpp"

namespace onnxwire::python {

HeldLists::Hold::~Hold() {
  if (heir == nullptr) lists.holds_.erase(key);
}

std::shared_ptr<HeldLists::Hold> HeldLists::hold(const Message& owner,
                                                 const FieldDescriptor& field) {
  const Key key(&owner, &field);
  std::weak_ptr<Hold>& listed = holds_[key];
  std::shared_ptr<Hold> found = listed.lock();
  if (found == nullptr) listed = found = std::make_shared<Hold>(*this, key);
  return found;
}

void HeldLists::clear(Message& owner, const FieldDescriptor* field,
                      const std::function<void()>& change) {
  std::vector<std::pair<std::shared_ptr<Hold>, Message*>> heirs;
  for (auto each = holds_.lower_bound({&owner, nullptr});
       each != holds_.end() && each->first.first == &owner; ++each) {
    const FieldDescriptor* const held = each->first.second;
    if (!each->second.expired() && (field == nullptr || field == held))
      heirs.emplace_back(each->second.lock(), &detail::Storage::share_list(owner, held->number));
  }
  change();
  for (const auto& [hold, heir] : heirs) {
    hold->heir = heir;
    holds_.erase(hold->key);
  }
}

}  // namespace onnxwire::python
