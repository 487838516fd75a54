// Which elements of two lists correspond, going by names.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/name_map.hpp"
#include "message/values.hpp"

namespace onnxwire::detail {

/// Positions in the two lists. One is missing for an element that only the other list has.
struct ElementPair {
  std::optional<std::size_t> left, right;
};

/// Whether the field's elements have names to go by.
bool is_paired_by_name(const FieldDescriptor& field);

/// In the order of `left`, and then what only `right` has. Namesakes pair up in order.
std::vector<ElementPair> pair_by_name(std::span<const Slot> left, std::span<const Slot> right);

/// What to call an element of such a field: its name, or a node's first output. It may be empty.
std::string label_of(const Message& element);

/// The values on either side of a node that only one model has. Reading one instead of the other is
/// part of that difference, and no further one.
class BridgedValues {
 public:
  void bridge(const NodeProto& node);
  bool are_bridged(std::string_view a, std::string_view b);
  bool contains(std::string_view name) const { return links_.contains(name); }

 private:
  std::string_view leader_of(std::string_view name);

  NameMap<std::string_view> links_;
};

}  // namespace onnxwire::detail
