// Types as signatures spell them, such as "seq(tensor(float))", in a form that is quick to compare.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxwire::detail::inference {

enum class TypeKind : std::uint8_t { unknown, tensor, sparse, sequence, optional, map, opaque };

/// A type without its shape.
struct TypeKey {
  /// A digit in base 64 for each container, outermost first. A map's key type adds another.
  std::uint64_t containers = 0;
  std::int32_t element_type = 0;

  /// Adds a container inside those so far. False if there are too many.
  bool enter(TypeKind kind, std::int32_t key_type = 0);

  bool operator==(const TypeKey&) const = default;
};

std::optional<TypeKey> parse_type(std::string_view text);

class AllowedTypes {
 public:
  void add(const TypeKey& type);
  bool contains(const TypeKey& type) const;

  /// The element type, if only one kind of tensor is allowed.
  std::optional<std::int32_t> only_tensor() const;

 private:
  struct Group {
    std::uint64_t containers;
    std::uint64_t element_types;  ///< A bit for each.
  };
  std::vector<Group> groups_;
};

}  // namespace onnxwire::detail::inference
