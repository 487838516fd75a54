// Merging wire bytes into a message that already exists.
#include "decode/decode.hpp"
#include "decode/rules.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Merges a copy of `wire_bytes` into `target`, but only once it has merged into a scratch message.
Result<void> merge_checked(Message& target, std::string_view wire_bytes,
                           Result<void> (Decoder::*merge)(Message&)) {
  const Bytes input(wire_bytes.data(), wire_bytes.size());
  const std::uint64_t budget = default_memory_budget(input.size());
  {
    Arena& trial = *or_throw(Arena::create(4096, budget));
    Document<Message> scratch(AdoptRoot(), or_throw(try_new_message(trial, target.descriptor())));
    Decoder decoder(trial, input, default_max_depth, budget);
    ONNXWIRE_TRY((decoder.*merge)(*scratch));
  }
  Arena& arena = arena_of(target);
  or_throw(arena.try_keep(Access::owner_of(input)));
  Decoder decoder(arena, input, default_max_depth, budget);
  or_throw((decoder.*merge)(target).has_value());
  return {};
}

}  // namespace
}  // namespace detail

Result<void> Message::merge_from(std::string_view wire_bytes) {
  return detail::merge_checked(*this, wire_bytes, &detail::Decoder::merge_into);
}

Result<void> Message::merge_unknown_fields(std::string_view wire_bytes) {
  return detail::merge_checked(*this, wire_bytes, &detail::Decoder::merge_as_unknown);
}

Result<void> Message::set_unknown_fields(std::string_view wire_bytes) {
  Document<Message> holder(descriptor());
  ONNXWIRE_TRY(holder->merge_unknown_fields(wire_bytes));
  clear_unknown_fields();
  merge_from(*holder);
  return {};
}

}  // namespace onnxwire
