// Making the nodes that stand for one call of a function.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "graph/wiring.hpp"
#include "onnxwire/edit/values.hpp"

namespace onnxwire::detail {

struct Instance {
  std::vector<const NodeProto*> nodes;  ///< In the call's document, and in no list.
  Document<GraphProto> declarations;    ///< Its `value_info` has the types of the inner values.
  bool has_callers_graph = false;       ///< One of the call's attributes brought a graph in.
};

/// No name in a subgraph of `function` may hide another, and `call` must not have more inputs or
/// outputs than it. Calls in the body are left as they are. `scope` is any of the call's document.
/// One call can make far more than the function and the call hold, so `has_room` is asked after
/// each piece. Once it says no, the result is nothing.
std::optional<Instance> instantiate(const FunctionProto& function, const NodeProto& call,
                                    const Wiring::Scope& scope, FreshNames& names,
                                    const std::function<bool()>& has_room);

}  // namespace onnxwire::detail
