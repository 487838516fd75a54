// Keeping track of the field that a recursive pass is at.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail {

/// Adds `field` or `field[index]` to a path such as `graph.node[3]`. `field` may be a path itself.
/// An empty one adds nothing.
void extend_path(std::string& path, std::string_view field, std::optional<std::size_t> index = {});

/// One step below its parent. Places live on the stack, and cost nothing until they are printed.
class Place {
 public:
  /// The root.
  Place() = default;

  /// The result refers to this place.
  Place in(std::string_view field, std::optional<std::size_t> index = {}) const {
    Place child;
    child.parent_ = this;
    child.field_ = field;
    child.index_ = index;
    return child;
  }

  /// Such as `graph.node[3].input[0]`.
  std::string string() const;

 private:
  const Place* parent_ = nullptr;
  std::string_view field_;
  std::optional<std::size_t> index_;
};

/// Calls `visit(element, place)` for each element of the repeated field `name`.
template <class List, class Visit>
void for_each_in(const Place& place, std::string_view name, const List& list, Visit visit) {
  std::size_t index = 0;
  for (const auto& element : list) visit(element, place.in(name, index++));
}

}  // namespace onnxwire::detail
