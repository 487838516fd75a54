// Every place where a message names a value.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

struct Mention {
  enum class Role {
    definition,   ///< An input, an initializer or a node's output, or what must go by its name.
    use,          ///< It may as well name another value with the same contents.
    result,       ///< An output of a graph or function, or what must go by its name.
    description,  ///< It says something about the value, and may name one that does not exist.
  };
  static constexpr std::size_t singular = ~std::size_t{0};

  Role role;
  std::string_view name;  ///< Never empty.
  const Message* holder;
  std::string_view field;
  std::size_t index;

  /// The holder must be one that may be edited.
  void rename(std::string_view new_name) const;
};

using MentionVisitor = std::function<void(const Mention&)>;

/// `body` is a graph or a function.
void for_each_mention_outside_nodes(const Message& body, const MentionVisitor& visit);

/// A binding's key is a name that the algorithm sees. Its value is an output of either graph.
void for_each_binding(const TrainingInfoProto& step, const MentionVisitor& in_initialization,
                      const MentionVisitor& in_algorithm);

}  // namespace onnxwire::detail
