// The numbers that stand for elements in a typed field that is wider than they are.
#pragma once

#include <cstdint>
#include <optional>

#include "tensor/element_types.hpp"

namespace onnxwire::detail {

struct EntryRange {
  std::int64_t least, most;

  bool contains(std::int64_t entry) const { return entry >= least && entry <= most; }
};

/// The entries that lose no bit when they are cut to the type's width, whichever sign they are
/// given with. Nothing if the field is no wider than the type.
inline std::optional<EntryRange> lossless_entries(const ElementType& type) {
  const int field_bits = type.field == TypedField::int32_data    ? 32
                         : type.field == TypedField::uint64_data ? 64
                                                                 : 0;
  if (type.bits >= field_bits) return std::nullopt;
  const int width = type.bits == 2 || type.bits == 4 ? 8 : type.bits;  // Those are packed in bytes.
  const std::int64_t count = std::int64_t{1} << width;
  return EntryRange{field_bits == 64 ? 0 : -count / 2, count - 1};
}

/// Those of them that mean the number that they spell, or for a float its bits.
inline std::optional<EntryRange> exact_entries(const ElementType& type) {
  const std::optional<EntryRange> range = lossless_entries(type);
  if (!range) return range;
  if (type.kind == ElementKind::boolean) return EntryRange{0, 1};
  if (type.kind != ElementKind::signed_integer) return EntryRange{0, range->most};
  // Writers have given a byte of packed signed elements with either sign.
  return type.bits < 8 ? range : EntryRange{range->least, range->most / 2};
}

}  // namespace onnxwire::detail
