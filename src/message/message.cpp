// Creating and clearing messages.
#include <algorithm>

#include "message/slots.hpp"

namespace onnxwire {
namespace detail {
Message* create_document(const Descriptor& type) {
  constexpr std::size_t enough_for_one_node = 512;
  Arena& arena = *or_throw(Arena::create(enough_for_one_node));
  Message* root = or_throw(try_new_message(arena, type));
  arena.root = root;
  return root;
}

void destroy_document(Message* root) noexcept {
  if (root != nullptr) arena_of(*root).destroy();
}

}  // namespace detail

const Descriptor& Message::descriptor() const noexcept { return detail::type_of(*this); }

void Message::clear() {
  const auto& layout = descriptor().internal;
  std::fill_n(detail::slots_of(*this) + 1, layout.common_slots, 0);
  detail::head_of(*this) &= ~detail::presence_bits;
  if (detail::Slot* extras = detail::Storage::extras(*this)) {
    std::fill(extras + detail::unknown_pieces, extras + layout.extra_slots, 0);
  }
}

std::string Message::unknown_fields() const {
  std::string bytes;
  for (const detail::Slot piece : detail::unknown_pieces_of(*this)) bytes += detail::text_in(piece);
  return bytes;
}

bool Message::has_unknown_fields() const noexcept {
  return !detail::unknown_pieces_of(*this).empty();
}

void Message::clear_unknown_fields() {
  if (detail::Slot* extras = detail::Storage::extras(*this)) extras[detail::unknown_pieces] = 0;
}

}  // namespace onnxwire
