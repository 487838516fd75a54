#include "format/onnx_syntax/target.hpp"

#include <cstring>

#include "decode/decode.hpp"

namespace onnxwire::detail::syntax {

Result<void> Target::put(const FieldDescriptor& into, Slot value) const {
  Arena& arena = arena_of(*message_);
  Slot* slot = try_open_slot(arena, *message_, into.internal.slot);
  if (slot == nullptr) return no_memory();
  if (!into.repeated) {
    mark_present(*message_, into);
    *slot = value;
  } else if (!try_append(arena, *slot, into.type, value)) {
    return no_memory();
  }
  return {};
}

Result<void> Target::put_number(std::string_view name, std::int64_t value) const {
  return put(field(name), slot_from(value));
}

Result<void> Target::put_text(std::string_view name, std::string_view text) const {
  Arena& arena = arena_of(*message_);
  std::string_view copy = "";  // NOLINT(readability-redundant-string-init): it needs an address.
  if (!text.empty()) {
    auto* bytes = static_cast<char*>(arena.try_allocate(text.size()));
    if (bytes == nullptr) return no_memory();
    std::memcpy(bytes, text.data(), text.size());
    copy = {bytes, text.size()};
  }
  const Slot slot = try_view_text(arena, copy, nullptr);
  if (slot == 0) return no_memory();
  return put(field(name), slot);
}

Result<Target> Target::put_child(std::string_view name) const {
  if (depth_ >= limits_->max_depth) return too_deep_error(limits_->max_depth);
  const FieldDescriptor& into = field(name);
  Target child = *this;
  ++child.depth_;
  child.message_ = try_new_message(arena_of(*message_), *into.message_type);
  if (child.message_ == nullptr) return no_memory();
  ONNXWIRE_TRY(put(into, slot_for(child.message_)));
  return child;
}

Error Target::no_memory() const { return no_memory_error(arena_of(*message_), limits_->budget); }

}  // namespace onnxwire::detail::syntax
