// Comparing messages, without recursion.
#include <utility>
#include <vector>

#include "message/values.hpp"

namespace onnxwire {
namespace detail {
namespace {

using MessagePairs = std::vector<std::pair<const Message*, const Message*>>;

/// A copy shares its weights, which then need not be read.
bool is_same_text(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.data() == b.data() || a == b);
}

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
      } else if (is_number(field.type) || !is_same_text(text_in(x), text_in(y))) {
        return false;
      }
    }
  }
  return a.unknown_fields() == b.unknown_fields();
}

}  // namespace

}  // namespace detail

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

}  // namespace onnxwire
