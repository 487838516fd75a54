// Finding every tensor, node or graph in a model.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>

#include "onnxwire/message.hpp"

namespace onnxwire {

/// The way from the root of a walk to the message that it is at.
class ONNXWIRE_API FieldPath {
 public:
  struct Step {
    const Message* parent;
    const FieldDescriptor* field;
    std::size_t index;  ///< Zero in a singular field.
  };

  explicit FieldPath(std::span<const Step> from_root) noexcept : steps_(from_root) {}

  /// Valid only during the visit.
  std::span<const Step> steps() const noexcept { return steps_; }

  /// Such as `graph.node[12].attribute[0].t`. Empty for the root.
  std::string string() const;

 private:
  std::span<const Step> steps_;
};

namespace detail {

using Visit = void (*)(void* visitor, const Message& message, const FieldPath& path);

/// `type` is null for all types.
ONNXWIRE_API void walk(const Message& root, const Descriptor* type, Visit visit, void* visitor);

template <class M, class Visitor>
void walk_as(const Message& root, Visitor& visitor) {
  static_assert(
      std::is_invocable_v<Visitor&, M&> || std::is_invocable_v<Visitor&, M&, const FieldPath&>,
      "the visitor must take (const M&) or (const M&, const FieldPath&); to edit, pass &root");
  const Descriptor* type = nullptr;
  if constexpr (!std::is_same_v<const M, const Message>) type = &M::descriptor();
  auto call = [&](M& message, const FieldPath& path) {
    if constexpr (std::is_invocable_v<Visitor&, M&>) {
      visitor(message);
    } else {
      visitor(message, path);
    }
  };
  const Visit visit = [](void* erased, const Message& message, const FieldPath& path) {
    // M is const unless the root was mutable.
    (*static_cast<decltype(call)*>(erased))(static_cast<M&>(const_cast<Message&>(message)), path);
  };
  walk(root, type, visit, &call);
}

}  // namespace detail

/// Calls `visitor(message)` or `visitor(message, path)` for every M at or below `root`, in file
/// order, parents first: in initializers, attributes, subgraphs, functions, sparse tensors and
/// training info alike. `walk<Message>` visits all. Any depth is safe.
///
///     walk<TensorProto>(model, [](const TensorProto& tensor) { ... });
template <class M, class Visitor>
void walk(const Message& root, Visitor visitor) {
  detail::walk_as<const M>(root, visitor);
}

/// The same, for a visitor that edits the message it is given. The walk goes on into the result.
template <class M, class Visitor>
void walk(Message* root, Visitor visitor) {
  detail::walk_as<M>(*root, visitor);
}

}  // namespace onnxwire
