// Finding a value by its scope and name.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/compiler.hpp"
#include "base/name_map.hpp"
#include "graph/chunks.hpp"
#include "onnxwire/graph_index.hpp"

namespace onnxwire::detail {

/// A hash table with open addressing. A value must be taken out before its name changes.
class NameTable {
 public:
  explicit NameTable(const NumberedChunks<GraphValue>& values) : values_(values) { make_room(0); }

  /// For the other methods, which then hash the name no more.
  struct Key {
    std::string_view name;
    std::uint32_t hash;
  };
  Key key_for(std::string_view name) const {
    return {name, static_cast<std::uint32_t>(hash_(name))};
  }

  void make_room(std::size_t more_values);
  void prefetch_entry(const GraphScope& scope, Key key) const {
    prefetch(&entries_[hash_in(scope, key) & (entries_.size() - 1)]);
  }

  /// The scope's own value, or null.
  GraphValue* find(const GraphScope& scope, Key key) const {
    const std::uint32_t id = entries_[position_of(scope, key)].value;
    return id == no_value ? nullptr : &values_[id];
  }

  /// No other value of its scope may have its name.
  void insert(const GraphValue& value, Key key);
  void erase(const GraphValue& value);

 private:
  static constexpr std::uint32_t no_value = UINT32_MAX;
  struct Entry {
    std::uint32_t hash = 0;
    std::uint32_t value = no_value;
  };

  static std::uint32_t hash_in(const GraphScope& scope, Key key) {
    return key.hash + scope.id * 0x9e37'79b9U;
  }

  /// That of the entry, or the free one where it belongs.
  std::size_t position_of(const GraphScope& scope, Key key) const;

  const NumberedChunks<GraphValue>& values_;
  NameHash hash_;
  os::BlockVector<Entry> entries_;
  std::size_t count_ = 0;
};

}  // namespace onnxwire::detail
