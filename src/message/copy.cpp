#include "message/copy.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "message/values.hpp"
#include "os/privacy.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Merges one tree into another that it does not overlap, without recursion. If it throws, the
/// target is valid: each value is made before the field takes it.
class Merger {
 public:
  explicit Merger(Arena& arena) : arena_(arena) {}

  void merge(Message& target, const Message& source) {
    if (is_default_instance(source)) return;
    same_arena_ = &arena_of(source) == &arena_;
    merge_fields(target, source);
    while (!pending_.empty()) {
      const Pair pair = pending_.back();
      pending_.pop_back();
      merge_fields(*pair.target, *pair.source);
    }
    if (!same_arena_) inherit_from(arena_of(source));
  }

 private:
  struct Pair {
    Message* target;
    const Message* source;
  };

  /// Short texts are copied. If their file had changed, the copy is as spoiled as the original.
  /// Nor must a copy forget that its values may have been computed from hidden data.
  void inherit_from(const Arena& source) {
    if (source.origin != nullptr && source.may_have_references) {
      Privacy privacy = {.document_size = source.content_size(), .lists_files = false};
      source.origin->add_to(privacy);
      if (!privacy.hidden_file.empty()) or_throw(arena_.try_keep(source.origin));
    }
    if (source.mapped_input == nullptr || source.mapped_input->check_unchanged()) return;
    or_throw(arena_.try_keep(source.mapped_input));
    arena_.mapped_input = source.mapped_input;
  }

  Slot& open(Message& message, SlotIndex index) {
    return *or_throw(try_open_slot(arena_, message, index));
  }

  Slot text(Slot source) {
    if (same_arena_) return source;
    Shared* owner = owner_in(source);
    if (owner == nullptr) return copy_text(arena_, text_in(source));
    return share_text(arena_, text_in(source), owner);
  }

  Slot child(Slot target, Slot source) {
    if (target == 0)
      target = slot_for(or_throw(try_new_message(arena_, type_of(message_in(source)))));
    pending_.push_back({address_in<Message>(target), &message_in(source)});
    return target;
  }

  void append_slots(Slot& target, Slot source, FieldType type) {
    List& list = *or_throw(try_reserve(arena_, target, sizeof(Slot), count_in(source)));
    Additions additions(target);  // Some of the pieces of unknown fields would be malformed.
    for (const Slot element : slots_in(source)) {
      const Slot copy = is_text(type) ? text(element) : child(0, element);
      *static_cast<Slot*>(extend(list, sizeof(Slot), 1)) = copy;
    }
    additions.keep();
  }

  void append_numbers(Slot& target, Slot source, FieldType type) {
    if (is_packed(source) && count_in(target) == 0) {
      const PackedField& packed = packed_in(source);
      const Slot payload = text(slot_for(&packed.payload));
      const LongText copy = {text_in(payload).data(), packed.payload.size, owner_in(payload)};
      target = or_throw(try_view_packed(arena_, type, {packed.count, copy}, packed.canonical));
      return;
    }
    const std::size_t count = count_in(source);
    const std::size_t width = element_size(type);
    void* out = or_throw(try_extend(arena_, target, width, count));
    if (is_packed(source)) {
      std::string_view payload = text_in(slot_for(&packed_in(source).payload));
      unpack(type, payload, out, count);
    } else {
      std::memcpy(out, Storage::elements(source), count * width);
    }
  }

  void merge_fields(Message& target, const Message& source) {
    const Descriptor& type = type_of(source);
    for (const FieldDescriptor& field : type.fields) {
      const bool is_tied = field.number == type.internal.field_tied_to_origin;
      if (!is_present(source, field) && !(is_tied && is_mark(slot_of(source, field)))) continue;
      if (is_tied) carry_origin(target, source);
      const Slot value = slot_of(source, field);
      Slot& slot = open(target, field.internal.slot);
      if (!field.repeated) {
        slot = is_number(field.type) ? value
               : is_text(field.type) ? text(value)
                                     : child(slot, value);
        mark_present(target, field);
      } else if (is_number(field.type)) {
        append_numbers(slot, value, field.type);
      } else {
        append_slots(slot, value, field.type);
      }
    }
    if (const Slot unknown = Storage::get(source, -unknown_pieces); count_in(unknown) != 0) {
      append_slots(open(target, -unknown_pieces), unknown, FieldType::bytes);
    }
  }

  void carry_origin(Message& target, const Message& source) {
    Shared* origin = origin_of(source);
    if (origin == nullptr) return;
    or_throw(arena_.try_keep(origin));
    open(target, -own_origin) = slot_for(origin);
  }

  Arena& arena_;
  bool same_arena_ = false;
  std::vector<Pair> pending_;
};

void require_same_type(const Message& a, const Message& b) {
  if (&type_of(a) != &type_of(b)) panic("a message was copied or merged into another type");
}

}  // namespace

Message& copy_message(Arena& arena, const Message& source) {
  Message& copy = *or_throw(try_new_message(arena, type_of(source)));
  Merger(arena).merge(copy, source);
  return copy;
}

Slot Storage::store_copy(Message& owner, const Message& source) {
  return slot_for(&copy_message(arena_of(owner), source));
}

Message* clone_document(const Message& source) {
  Message* root = create_document(type_of(source));
  std::unique_ptr<Message, void (*)(Message*)> holder(root, destroy_document);
  Merger(arena_of(*root)).merge(*root, source);
  return holder.release();
}

}  // namespace detail

Document<Message> Message::clone() const {
  return {detail::AdoptRoot(), detail::clone_document(*this)};
}

void Message::copy_from(const Message& source) {
  using detail::Storage;
  detail::require_same_type(*this, source);
  if (this == &source) return;

  // Copy first and take the copy's slots, as `source` may be inside or around this message.
  detail::Arena& arena = detail::arena_of(*this);
  const Message& copy = detail::copy_message(arena, source);
  const detail::Slot* theirs = Storage::extras(copy);
  if (theirs != nullptr)
    detail::or_throw(detail::try_open_slot(arena, *this, -detail::unknown_pieces));

  clear();
  const auto& layout = descriptor().internal;
  std::copy_n(detail::slots_of(copy) + 1, layout.common_slots, detail::slots_of(*this) + 1);
  if (theirs != nullptr) {
    detail::Slot* ours = Storage::extras(*this);
    std::copy(theirs + detail::unknown_pieces, theirs + layout.extra_slots,
              ours + detail::unknown_pieces);
  }
  detail::head_of(*this) |= Storage::present(copy);
}

void Message::merge_from(const Message& source) {
  detail::require_same_type(*this, source);
  detail::Arena& arena = detail::arena_of(*this);
  const bool may_overlap =
      !detail::is_default_instance(source) && &detail::arena_of(source) == &arena;
  detail::Merger(arena).merge(*this, may_overlap ? detail::copy_message(arena, source) : source);
}

}  // namespace onnxwire
