#include "onnxwire/fresh_names.hpp"

#include <deque>

#include "base/name_map.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/schema/graph.hpp"
#include "onnxwire/value_names.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire {

struct FreshNames::Taken {
  detail::NameMap<std::size_t> last_suffixes;  // Of every name that is taken.
  std::deque<std::string> copies;
};

FreshNames::FreshNames(const Message& root) {
  auto& names = taken().last_suffixes;
  for_each_value_name(root, [&](std::string_view name) { names.try_emplace(name); });
  walk<NodeProto>(root, [&](const NodeProto& node) { names.try_emplace(node.name()); });
}

FreshNames::FreshNames() = default;
FreshNames::FreshNames(FreshNames&&) noexcept = default;
FreshNames& FreshNames::operator=(FreshNames&&) noexcept = default;
FreshNames::~FreshNames() = default;

FreshNames::Taken& FreshNames::taken() {
  if (!taken_) taken_ = std::make_unique<Taken>();
  return *taken_;
}

std::string FreshNames::make(std::string_view base) {
  if (base.empty()) base = "value";
  auto& names = taken().last_suffixes;
  std::string name(base);
  if (const auto clash = names.find(base); clash != names.end()) {
    while (names.contains(name)) name = concat({base, "_", ++clash->second});
  }
  reserve(name);
  return name;
}

void FreshNames::reserve(std::string_view name) {
  if (taken().last_suffixes.contains(name)) return;
  taken().last_suffixes.try_emplace(taken().copies.emplace_back(name));
}

}  // namespace onnxwire
