#include "graph/dependencies.hpp"

namespace onnxwire::detail {

std::vector<std::size_t> find_cycles(std::size_t count,
                                     const std::vector<Dependency>& dependencies) {
  // Each item's dependencies that are not yet followed form a linked list of indices.
  const std::size_t none = dependencies.size();
  std::vector<std::size_t> first(count, none);
  std::vector<std::size_t> next(dependencies.size());
  for (std::size_t i = 0; i < dependencies.size(); ++i) {
    next[i] = first[dependencies[i].user];
    first[dependencies[i].user] = i;
  }

  std::vector<bool> on_trail(count);
  std::vector<bool> on_cycle(count);
  std::vector<std::size_t> trail;
  std::vector<std::size_t> found;
  for (std::size_t start = 0; start < count; ++start) {
    for (trail = {start}; !trail.empty();) {
      const std::size_t item = trail.back();
      on_trail[item] = first[item] != none;
      if (!on_trail[item]) {
        trail.pop_back();
        continue;
      }
      const std::size_t used = dependencies[first[item]].used;
      first[item] = next[first[item]];
      if (on_trail[used]) {
        on_cycle[used] = true;
      } else {
        trail.push_back(used);
      }
    }
    if (on_cycle[start]) found.push_back(start);
  }
  return found;
}

}  // namespace onnxwire::detail
