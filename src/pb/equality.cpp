// Comparing messages as MessageDifferencer does.
#include <algorithm>

#include "message/slots.hpp"
#include "onnxwire/pb/google/protobuf/util/message_differencer.h"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {
namespace {

enum class Presence { counts, is_ignored };

bool same_number(FieldType type, Slot a, Slot b) {
  if (type == FieldType::float32) return number_in<float>(a) == number_in<float>(b);
  if (type == FieldType::float64) return number_in<double>(a) == number_in<double>(b);
  return a == b;
}

bool same_message(const MessageLite& a, const MessageLite& b, Presence presence);

bool same_list(const MessageLite& a, const MessageLite& b, const FieldDescriptor& field,
               Presence presence) {
  const auto count = static_cast<std::size_t>(list_size(a, field));
  if (list_size(a, field) != list_size(b, field)) return false;
  if (is_number(field.type)) {
    const auto element = [&](const MessageLite& message, std::size_t i) {
      return element_as_slot(field.type, Access::elements(slot<NumberList>(message, field)), i);
    };
    std::size_t i = 0;
    while (i < count && same_number(field.type, element(a, i), element(b, i))) ++i;
    return i == count;
  }
  const auto first = Access::elements(slot<PointerList>(a, field));
  const auto second = Access::elements(slot<PointerList>(b, field));
  return std::equal(first.begin(), first.end(), second.begin(), [&](const void* x, const void* y) {
    return is_text(field.type) ? text_at(x) == text_at(y)
                               : same_message(message_at(x), message_at(y), presence);
  });
}

bool same_field(const MessageLite& a, const MessageLite& b, const FieldDescriptor& field,
                Presence presence) {
  if (field.repeated) return same_list(a, b, field, presence);
  if (is_text(field.type)) return text_of(a, field) == text_of(b, field);
  if (is_number(field.type)) {
    return same_number(field.type, slot<NumberSlot>(a, field).bits,
                       slot<NumberSlot>(b, field).bits);
  }
  const MessageLite* x = slot<ChildSlot>(a, field).message;
  const MessageLite* y = slot<ChildSlot>(b, field).message;
  const std::unique_ptr<MessageLite> empty(x == nullptr   ? y->New()
                                           : y == nullptr ? x->New()
                                                          : nullptr);
  return same_message(x != nullptr ? *x : *empty, y != nullptr ? *y : *empty, presence);
}

bool same_message(const MessageLite& a, const MessageLite& b, Presence presence) {
  if (Access::id(a) != Access::id(b)) return false;
  const FieldSet in_a = used_fields(a, Access::family(a).proto3);
  const FieldSet in_b = used_fields(b, Access::family(b).proto3);
  bool same = presence == Presence::is_ignored ||
              (in_a == in_b && a.unknown_fields() == b.unknown_fields());
  for_each_field(type_of(a), in_a | in_b, [&](const FieldDescriptor& field) {
    same = same && same_field(a, b, field, presence);
  });
  return same;
}

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf::util {

namespace pb = onnxwire::detail::pb;

bool MessageDifferencer::Equals(const Message& a, const Message& b) {
  return pb::same_message(a, b, pb::Presence::counts);
}

bool MessageDifferencer::Equivalent(const Message& a, const Message& b) {
  return pb::same_message(a, b, pb::Presence::is_ignored);
}

}  // namespace google::protobuf::util
