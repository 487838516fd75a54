// Following the dependencies among nodes, or among functions.
#pragma once

#include <cstddef>
#include <vector>

namespace onnxwire::detail {

struct Dependency {
  std::size_t user;
  std::size_t used;
};

// Items are numbered below `count`. Both functions take linear time and no recursion.

/// The lowest item of each group whose items all depend on each other, ascending.
std::vector<std::size_t> find_cycles(std::size_t count,
                                     const std::vector<Dependency>& dependencies);

/// For each item, whether it is `root` or `root` depends on it, directly or through others.
std::vector<bool> find_needed(std::size_t count, const std::vector<Dependency>& dependencies,
                              std::size_t root);

}  // namespace onnxwire::detail
