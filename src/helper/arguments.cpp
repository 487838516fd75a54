#include "onnxwire/detail/arguments.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire::detail {

SlotList::SlotList() = default;

void SlotList::add(std::int64_t number) { store_->add_uint64_data(slot_from(number)); }
void SlotList::add(float number) { store_->add_uint64_data(slot_from(number)); }

void SlotList::add(std::string_view text) {
  store_->add_uint64_data(Storage::store_text(*store_, text));
}

void SlotList::add(const Message& message) {
  store_->add_uint64_data(Storage::store_copy(*store_, message));
}

void SlotList::refer_to(const Message& message) { store_->add_uint64_data(slot_for(&message)); }

const Slot* SlotList::begin() const { return store_->uint64_data().data(); }
std::size_t SlotList::size() const { return store_->uint64_data().size(); }

}  // namespace onnxwire::detail
