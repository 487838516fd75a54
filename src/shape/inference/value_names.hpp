// The values in scope, by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/name_map.hpp"
#include "shape/inference/value.hpp"

namespace onnxwire::detail::inference {

/// Looking names up is a third of inference with a NameMap. This keeps no node for each name, and
/// spares the hash for a name that was just defined.
class ValueNames {
 public:
  explicit ValueNames(std::size_t expected = 0);

  /// `&unknown_value` for a name that has none. Null is a value like any other.
  const Value* find(std::string_view name) const;

  /// Returns what `find` gave before.
  const Value* set(std::string_view name, const Value* value);

 private:
  struct Entry {
    std::string_view name;
    const Value* value;
    std::size_t hash;
  };

  /// The one that has the name, or the empty one where it belongs.
  std::size_t slot_of(std::string_view name, std::size_t hash) const;

  NameHash hash_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // Positions in `entries_`, plus one. At most half are used.
};

}  // namespace onnxwire::detail::inference
