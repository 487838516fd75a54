#include "shape/inference/value_names.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace onnxwire::detail::inference {

ValueNames::ValueNames(std::size_t expected) : slots_(std::bit_ceil(2 * expected + 8)) {
  entries_.reserve(expected);
}

std::size_t ValueNames::slot_of(std::string_view name, std::size_t hash) const {
  for (std::size_t slot = hash;; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0) return slot;
    const Entry& entry = entries_[slots_[slot] - 1];
    if (entry.hash == hash && entry.name == name) return slot;
  }
}

const Value* ValueNames::find(std::string_view name) const {
  constexpr std::size_t recent = 4;
  for (std::size_t back = 1; back <= std::min(recent, entries_.size()); ++back) {
    const Entry& entry = entries_[entries_.size() - back];
    if (entry.name == name) return entry.value;
  }
  if (entries_.size() <= recent) return &unknown_value;
  const std::uint32_t position = slots_[slot_of(name, hash_(name))];
  return position == 0 ? &unknown_value : entries_[position - 1].value;
}

const Value* ValueNames::set(std::string_view name, const Value* value) {
  const std::size_t hash = hash_(name);
  std::uint32_t& position = slots_[slot_of(name, hash)];
  if (position != 0) return std::exchange(entries_[position - 1].value, value);
  entries_.push_back({name, value, hash});
  position = static_cast<std::uint32_t>(entries_.size());
  if (2 * entries_.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    std::uint32_t next = 0;
    for (const Entry& entry : entries_) slots_[slot_of(entry.name, entry.hash)] = ++next;
  }
  return &unknown_value;
}

}  // namespace onnxwire::detail::inference
