#include "base/place.hpp"

namespace onnxwire::detail {

void extend_path(std::string& path, std::string_view field, std::optional<std::size_t> index) {
  if (field.empty()) return;
  if (!path.empty()) path += '.';
  path += field;
  if (index) path += concat({"[", *index, "]"});
}

std::string Place::string() const {
  std::string below;
  for (const Place* step = this; step->parent_ != nullptr; step = step->parent_) {
    std::string path;
    extend_path(path, step->field_, step->index_);
    extend_path(path, below);
    below = std::move(path);
  }
  return below;
}

}  // namespace onnxwire::detail
