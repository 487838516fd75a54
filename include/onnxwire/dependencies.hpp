// Following the dependencies among nodes, or among functions.
#pragma once

#include <cstddef>
#include <vector>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {

struct Dependency {
  std::size_t user;
  std::size_t used;
};

// Items are numbered below `count`. Each function takes linear time and no recursion.

/// The lowest item of each group whose items all depend on each other, ascending.
ONNXWIRE_API std::vector<std::size_t> find_cycles(std::size_t count,
                                                  const std::vector<Dependency>& dependencies);

/// For each item, whether it is `root` or `root` depends on it, directly or through others.
ONNXWIRE_API std::vector<bool> find_needed(std::size_t count,
                                           const std::vector<Dependency>& dependencies,
                                           std::size_t root);

/// All items, each after those that it depends on, unless they form a cycle. An item moves only to
/// come before one that needs it, so an order that is already right stays.
ONNXWIRE_API std::vector<std::size_t> find_order(std::size_t count,
                                                 const std::vector<Dependency>& dependencies);

/// The items of one cycle, each of which depends on the next, and the last on the first. Empty if
/// there is none. `order` is from `find_order`.
ONNXWIRE_API std::vector<std::size_t> trace_cycle(const std::vector<std::size_t>& order,
                                                  const std::vector<Dependency>& dependencies);

}  // namespace onnxwire
