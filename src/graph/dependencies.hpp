// Finding cycles among nodes, or among functions.
#pragma once

#include <cstddef>
#include <vector>

namespace onnxwire::detail {

struct Dependency {
  std::size_t user;
  std::size_t used;
};

/// Of the items numbered below `count`, at least one on every cycle, ascending. It takes linear
/// time and no recursion.
std::vector<std::size_t> find_cycles(std::size_t count,
                                     const std::vector<Dependency>& dependencies);

}  // namespace onnxwire::detail
