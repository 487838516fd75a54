// Creating, clearing and comparing messages.
#include <algorithm>
#include <utility>
#include <vector>

#include "message/values.hpp"

namespace onnxwire {
namespace detail {
namespace {

using MessagePairs = std::vector<std::pair<const Message*, const Message*>>;

/// Compares all but the submessages, which it adds to `pending`.
bool equal_at_top(const Message& a, const Message& b, MessagePairs& pending) {
  for (const FieldDescriptor& field : type_of(a).fields) {
    ValueReader left(a, field);
    ValueReader right(b, field);
    if (left.left() != right.left()) return false;
    while (left.left() != 0) {
      const Slot x = left.next();
      const Slot y = right.next();
      if (x == y) continue;
      if (field.type == FieldType::message) {
        pending.emplace_back(&message_in(x), &message_in(y));
      } else if (is_number(field.type) || text_in(x) != text_in(y)) {
        return false;
      }
    }
  }
  return a.unknown_fields() == b.unknown_fields();
}

}  // namespace

Message* create_document(const Descriptor& type) {
  constexpr std::size_t enough_for_one_node = 512;
  return or_abort(try_new_message(*or_abort(Arena::create(enough_for_one_node)), type));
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
    extras[detail::unknown_pieces] = 0;
    extras[detail::data_origin] = 0;
    std::fill(extras + detail::first_rare_slot, extras + layout.extra_slots, 0);
  }
}

bool Message::operator==(const Message& other) const {
  if (&descriptor() != &other.descriptor()) return false;
  detail::MessagePairs pending = {{this, &other}};
  while (!pending.empty()) {
    const auto [a, b] = pending.back();
    pending.pop_back();
    if (!detail::equal_at_top(*a, *b, pending)) return false;
  }
  return true;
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
