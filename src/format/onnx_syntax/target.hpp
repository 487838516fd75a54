// A message that the parser is filling, within the limits on depth and memory.
#pragma once

#include <cstdint>
#include <string_view>

#include "message/slots.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail::syntax {

/// The messages' own setters throw when the memory limit is reached, which a build may not allow.
/// Each function here sets a singular field, or appends to a repeated one.
class Target {
 public:
  struct Limits {
    int max_depth;
    std::uint64_t budget;
  };

  /// `limits` must outlive it and its children.
  Target(Message& root, const Limits& limits) noexcept : message_(&root), limits_(&limits) {}

  const Descriptor& type() const noexcept { return type_of(*message_); }

  /// The message must have a field of this name.
  const FieldDescriptor& field(std::string_view name) const { return *type().find_field(name); }

  Result<void> put(const FieldDescriptor& into, Slot value) const;
  Result<void> put_number(std::string_view name, std::int64_t value) const;
  /// Copies `text`.
  Result<void> put_text(std::string_view name, std::string_view text) const;
  Result<Target> put_child(std::string_view name) const;

 private:
  Error no_memory() const;

  Message* message_;
  const Limits* limits_;
  int depth_ = 0;
};

}  // namespace onnxwire::detail::syntax
