#include "operator/types.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "onnxwire/enum.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::detail::inference {
namespace {

constexpr std::int32_t digit_base = 64;

bool is_digit_of_key(std::int32_t data_type) { return data_type > 0 && data_type < digit_base; }

std::optional<std::int32_t> parse_element_type(std::string_view name) {
  const auto is_lower_case_of = [](char lower, char upper) {
    return lower == (upper >= 'A' && upper <= 'Z' ? upper - 'A' + 'a' : upper);
  };
  for (const EnumValue& value : enum_descriptor<TensorProto::DataType>().values) {
    if (value.number != 0 && std::equal(name.begin(), name.end(), value.name.begin(),
                                        value.name.end(), is_lower_case_of)) {
      return value.number;
    }
  }
  return std::nullopt;
}

/// Takes `start` and the closing bracket off `text`, if it has them.
bool unwrap(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start) || !text.ends_with(')')) return false;
  text = text.substr(start.size(), text.size() - start.size() - 1);
  return true;
}

}  // namespace

bool TypeKey::enter(TypeKind kind, std::int32_t key_type) {
  if (containers >> 52 != 0) return false;
  containers = containers * digit_base + static_cast<std::uint64_t>(kind);
  if (kind != TypeKind::map) return true;
  containers = containers * digit_base + static_cast<std::uint64_t>(key_type);
  return is_digit_of_key(key_type);
}

std::optional<TypeKey> parse_type(std::string_view text) {
  TypeKey key;
  for (bool fits = true; fits;) {
    if (unwrap(text, "seq(")) {
      fits = key.enter(TypeKind::sequence);
    } else if (unwrap(text, "optional(")) {
      fits = key.enter(TypeKind::optional);
    } else if (unwrap(text, "map(")) {
      const std::size_t comma = std::min(text.find(','), text.size());
      fits = key.enter(TypeKind::map, parse_element_type(text.substr(0, comma)).value_or(0));
      text.remove_prefix(std::min(text.find_first_not_of(", ", comma), text.size()));
    } else {
      // A map's values may be spelled as a bare element type.
      const bool is_sparse = unwrap(text, "sparse_tensor(");
      if (!is_sparse && !unwrap(text, "tensor(") && key.containers == 0) break;
      key.element_type = parse_element_type(text).value_or(0);
      if (key.element_type != 0 && key.enter(is_sparse ? TypeKind::sparse : TypeKind::tensor))
        return key;
      break;
    }
  }
  return std::nullopt;
}

void AllowedTypes::add(const TypeKey& type) {
  auto group = std::find_if(groups_.begin(), groups_.end(),
                            [&](const Group& g) { return g.containers == type.containers; });
  if (group == groups_.end()) group = groups_.insert(group, {type.containers, 0});
  group->element_types |= std::uint64_t{1} << type.element_type;
}

bool AllowedTypes::contains(const TypeKey& type) const {
  return is_digit_of_key(type.element_type) &&
         std::any_of(groups_.begin(), groups_.end(), [&](const Group& group) {
           return group.containers == type.containers &&
                  (group.element_types >> type.element_type & 1) != 0;
         });
}

std::optional<std::int32_t> AllowedTypes::only_tensor() const {
  if (groups_.size() != 1 || !std::has_single_bit(groups_[0].element_types) ||
      groups_[0].containers != static_cast<std::uint64_t>(TypeKind::tensor)) {
    return std::nullopt;
  }
  return std::countr_zero(groups_[0].element_types);
}

}  // namespace onnxwire::detail::inference
