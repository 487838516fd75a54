#include "graph/name_table.hpp"

#include <bit>

namespace onnxwire::detail {

void NameTable::make_room(std::size_t more_values) {
  const std::size_t wanted = count_ + more_values;
  if (wanted + wanted / 2 < entries_.size()) return;
  os::BlockVector<Entry> larger(std::bit_ceil(wanted + wanted / 2 + 16));
  for (const Entry& entry : entries_) {
    if (entry.value == no_value) continue;
    std::size_t position = entry.hash & (larger.size() - 1);
    while (larger[position].value != no_value) position = (position + 1) & (larger.size() - 1);
    larger[position] = entry;
  }
  entries_ = std::move(larger);
}

std::size_t NameTable::position_of(const GraphScope& scope, Key key) const {
  const std::uint32_t hash = hash_in(scope, key);
  for (std::size_t position = hash;; ++position) {
    position &= entries_.size() - 1;
    const Entry& entry = entries_[position];
    if (entry.value == no_value) return position;
    if (entry.hash != hash) continue;
    const GraphValue& value = values_[entry.value];
    if (value.scope == &scope && value.name == key.name) return position;
  }
}

void NameTable::insert(const GraphValue& value, Key key) {
  make_room(1);
  entries_[position_of(*value.scope, key)] = {hash_in(*value.scope, key), value.id};
  ++count_;
}

void NameTable::erase(const GraphValue& value) {
  const std::size_t mask = entries_.size() - 1;
  std::size_t gap = position_of(*value.scope, key_for(value.name));
  if (entries_[gap].value != value.id) return;
  // Each later entry that a search would no longer reach moves back into the gap.
  for (std::size_t next = (gap + 1) & mask; entries_[next].value != no_value;
       next = (next + 1) & mask) {
    if (((next - entries_[next].hash) & mask) < ((next - gap) & mask)) continue;
    entries_[gap] = entries_[next];
    gap = next;
  }
  entries_[gap] = {};
  --count_;
}

}  // namespace onnxwire::detail
