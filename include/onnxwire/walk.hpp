// Finding every tensor, node or graph in a model.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "onnxwire/message.hpp"

namespace onnxwire {

class FieldPath;

namespace detail {

/// False to stop.
using Visit = bool (*)(void* visitor, const Message& message, const FieldPath& path);

/// `type` is null for all types. False if it was stopped.
ONNXWIRE_API bool walk(const Message& root, const Descriptor* type, Visit visit, void* visitor);

}  // namespace detail

/// The way from the root of a walk to the message that it is at.
class ONNXWIRE_API FieldPath {
 public:
  struct Step {
    const Message* parent;
    const FieldDescriptor* field;
    std::size_t index;  ///< Zero in a singular field.
  };

  /// Valid only during the visit.
  std::span<const Step> steps() const noexcept { return steps_; }

  /// Such as `graph.node[12].attribute[0].t`. Empty for the root.
  std::string string() const;

 private:
  friend bool detail::walk(const Message& root, const Descriptor* type, detail::Visit visit,
                           void* visitor);

  explicit FieldPath(std::span<const Step> from_root) noexcept : steps_(from_root) {}

  std::span<const Step> steps_;
};

namespace detail {

/// M is const unless the root is mutable.
template <class M, class Visitor>
bool walk_while(const Message& root, Visitor goes_on) {
  const Descriptor* type = nullptr;
  if constexpr (!std::is_same_v<const M, const Message>) type = &M::descriptor();
  const Visit visit = [](void* erased, const Message& message, const FieldPath& path) -> bool {
    return (*static_cast<Visitor*>(erased))(static_cast<M&>(const_cast<Message&>(message)), path);
  };
  return walk(root, type, visit, &goes_on);
}

template <class M, class Visitor>
auto call_visitor(Visitor& visitor, M& message, const FieldPath& path) {
  if constexpr (std::is_invocable_v<Visitor&, M&>) {
    return visitor(message);
  } else {
    static_assert(std::is_invocable_v<Visitor&, M&, const FieldPath&>,
                  "the visitor must take (const M&) or (const M&, const FieldPath&); to edit, use "
                  "walk_mutable");
    return visitor(message, path);
  }
}

template <class M, class Visitor>
auto walk_as(const Message& root, Visitor& visitor) {
  using Outcome =
      decltype(call_visitor(visitor, std::declval<M&>(), std::declval<const FieldPath&>()));
  if constexpr (std::is_void_v<Outcome>) {
    walk_while<M>(root, [&](M& message, const FieldPath& path) {
      call_visitor(visitor, message, path);
      return true;
    });
  } else if constexpr (std::is_same_v<Outcome, bool>) {
    return walk_while<M>(root, [&](M& message, const FieldPath& path) {
      return call_visitor(visitor, message, path);
    });
  } else {
    static_assert(std::is_same_v<Outcome, Result<void>>,
                  "the visitor must return nothing, bool or Result<void>");
    Result<void> outcome;
    walk_while<M>(root, [&](M& message, const FieldPath& path) {
      outcome = call_visitor(visitor, message, path);
      return outcome.has_value();
    });
    return outcome;
  }
}

}  // namespace detail

/// Calls `visitor(message)` or `visitor(message, path)` for every M at or below `root`, in file
/// order, parents first: in initializers, attributes, subgraphs, functions, sparse tensors and
/// training info alike. `walk<Message>` visits all. Any depth is safe.
///
/// The visitor may return a `bool` or a `Result<void>`. The first `false` or error then ends the
/// whole walk, which returns it.
///
///     walk<TensorProto>(model, [](const TensorProto& tensor) { ... });
template <class M, class Visitor>
auto walk(const Message& root, Visitor&& visitor) {
  return detail::walk_as<const M>(root, visitor);
}

/// The same, for a visitor that edits the message it is given. The walk goes on into the result.
template <class M, class Visitor>
auto walk_mutable(Message& root, Visitor&& visitor) {
  return detail::walk_as<M>(root, visitor);
}

}  // namespace onnxwire
