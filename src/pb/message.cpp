// What all messages do alike, by their tables: clear, merge and swap.
#include <algorithm>

#include "pb/access.hpp"
#include "pb/errors.hpp"
#include "pb/weights.hpp"

namespace onnxwire::detail::pb {
namespace {

void merge_message(MessageLite& target, const MessageLite& source, bool proto3);

ONNXWIRE_NEVER_INLINE void merge_values(MessageLite& target, const MessageLite& source,
                                        const FieldDescriptor& field) {
  if (field.repeated && is_number(field.type)) {
    Access::append(slot<NumberList>(target, field), slot<NumberList>(source, field),
                   element_size(field.type));
  } else if (field.repeated) {
    const auto& list = slot<PointerList>(source, field);
    slot<PointerList>(target, field).Reserve(list_size(target, field) + list.size());
    for (const void* text : Access::elements(list)) open_text(target, field) = text_at(text);
  } else if (is_number(field.type)) {
    slot<NumberSlot>(target, field) = slot<NumberSlot>(source, field);
    mark_present(target, field);
  } else if (is_raw_data(source, field)) {
    copy_weights(slot<WeightSlot>(target, field), slot<WeightSlot>(source, field));
    mark_present(target, field);
  } else {
    open_text(target, field) = slot<TextSlot>(source, field).get();
  }
}

ONNXWIRE_NEVER_INLINE void merge_extras(MessageLite& target, const MessageLite& source) {
  if (!source.unknown_fields().empty()) *target.mutable_unknown_fields() += source.unknown_fields();
  set_origin(target, origin_of(source));
}

/// Its frame is small, as a message built by hand may be of any depth.
void merge_message(MessageLite& target, const MessageLite& source, bool proto3) {
  for_each_field(type_of(source), used_fields(source, proto3), [&](const FieldDescriptor& field) {
    if (field.type != FieldType::message) return merge_values(target, source, field);
    if (!field.repeated) {
      return merge_message(open_child(target, field), *slot<ChildSlot>(source, field).message,
                           proto3);
    }
    const auto& list = slot<PointerList>(source, field);
    slot<PointerList>(target, field).Reserve(list_size(target, field) + list.size());
    for (const void* child : Access::elements(list)) {
      merge_message(open_child(target, field), message_at(child), proto3);
    }
  });
  if (Access::extras(source) != nullptr) merge_extras(target, source);
}

/// That of a singular string or bytes field. Weights that are only in their file are lost.
TextSlot& slot_to_overwrite(MessageLite& message, const FieldDescriptor& field) {
  if (is_raw_data(message, field)) return Access::as_text(slot<WeightSlot>(message, field));
  return slot<TextSlot>(message, field);
}

}  // namespace

void misuse(const char* message) noexcept { panic(message); }

const std::string& empty_string() noexcept { return immortal<std::string>(); }

std::string* TextSlot::release() {
  if ((address_ & pooled) != 0) reset(new std::string(std::move(*text())));
  std::string* released = edit();
  address_ = 0;
  return released;
}

std::string_view text_of(const MessageLite& message, const FieldDescriptor& field) {
  if (!is_raw_data(message, field)) return slot<TextSlot>(message, field).get();
  const auto& weights = slot<WeightSlot>(message, field);
  const Bytes* in_file = only_in_file(weights);
  if (in_file == nullptr) return weights.get();
  require(detail::Access::owner_of(*in_file)->check_unchanged());
  return in_file->view();
}

FieldSet used_fields(const MessageLite& message, bool proto3) {
  const Descriptor& type = type_of(message);
  FieldSet used = Access::present(message);
  for_each_field(type, proto3 ? used : 0, [&](const FieldDescriptor& field) {
    if (field.type == FieldType::message || !field.oneof.empty()) return;
    if (is_raw_data(message, field) && slot<WeightSlot>(message, field).is_only_in_file()) return;
    const bool zero = is_text(field.type) ? text_of(message, field).empty()
                                          : slot<NumberSlot>(message, field).bits == 0;
    if (zero) used &= ~field_set(field.number);
  });
  for_each_field(type, type.internal.lists, [&](const FieldDescriptor& field) {
    if (list_size(message, field) != 0) used |= field_set(field.number);
  });
  return used;
}

MessageLite* new_message(const Family& family, const Descriptor& type) {
  return family.construct(static_cast<MessageId>(type.internal.id), allocate(size_of(type)));
}

MessageLite& open_child(MessageLite& message, const FieldDescriptor& field) {
  const auto make = [&] { return new_message(Access::family(message), *field.message_type); };
  if (field.repeated) {
    auto& list = slot<PointerList>(message, field);
    void* cleared = Access::reuse(list);
    return *static_cast<MessageLite*>(cleared != nullptr ? cleared : Access::push(list, make()));
  }
  MessageLite*& child = slot<ChildSlot>(message, field).message;
  if (child == nullptr) child = make();
  mark_present(message, field);
  return *child;
}

std::string& open_text(MessageLite& message, const FieldDescriptor& field) {
  if (field.repeated) {
    auto& list = slot<PointerList>(message, field);
    void* cleared = Access::reuse(list);
    return *static_cast<std::string*>(cleared != nullptr ? cleared
                                                         : Access::push(list, new std::string));
  }
  mark_present(message, field);
  return *slot_to_overwrite(message, field).edit();
}

}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;
namespace core = onnxwire::detail;

MessageLite* MessageLite::New(Arena* arena) const {
  MessageLite* message = pb::new_message(family(), pb::type_of(*this));
  if (arena != nullptr) arena->Own(message);
  return message;
}

/// Strings and children are emptied and kept, as in libprotobuf, so pointers to them stay valid.
void MessageLite::clear_field(int number) {
  const onnxwire::FieldDescriptor& field = core::field_numbered(pb::type_of(*this), number);
  present_ &= ~core::field_set(number);
  if (field.repeated && core::is_number(field.type)) {
    pb::slot<pb::NumberList>(*this, field).Clear();
  } else if (field.repeated) {
    pb::Access::clear(pb::slot<pb::PointerList>(*this, field), pb::element_kind(field));
  } else if (core::is_number(field.type)) {
    pb::slot<pb::NumberSlot>(*this, field).bits = 0;
  } else if (field.type == onnxwire::FieldType::message) {
    if (MessageLite* child = pb::slot<pb::ChildSlot>(*this, field).message) child->Clear();
  } else if (auto& text = pb::slot_to_overwrite(*this, field); pb::Access::is_made(text)) {
    text.edit()->clear();
  }
}

void MessageLite::clear_fields(std::uint32_t numbers) {
  numbers &= present_ | pb::type_of(*this).internal.lists;
  for (; numbers != 0; numbers &= numbers - 1) clear_field(std::countr_zero(numbers));
}

void MessageLite::Clear() {
  if (extras_ != nullptr) {
    extras_->unknown_fields.clear();
    extras_->parse_error.clear();
    extras_->origin = {};
  }
  clear_fields(~core::FieldSet{0});
}

void MessageLite::CheckTypeAndMergeFrom(const MessageLite& other) {
  if (id_ != other.id_) pb::misuse("the messages have different types");
  pb::merge_message(*this, other, other.family().proto3);
}

void MessageLite::swap_fields(MessageLite& other) noexcept {
  std::swap(present_, other.present_);
  std::swap(extras_, other.extras_);
  // No slot refers to itself or to its message.
  char* const mine = reinterpret_cast<char*>(this);
  char* const theirs = reinterpret_cast<char*>(&other);
  if (mine == theirs) return;
  std::swap_ranges(mine + sizeof(MessageLite), mine + pb::size_of(pb::type_of(*this)),
                   theirs + sizeof(MessageLite));
}

void MessageLite::DiscardUnknownFields() {
  if (extras_ != nullptr) extras_->unknown_fields.clear();
  pb::for_each_field(pb::type_of(*this), pb::used_fields(*this, false), [&](const auto& field) {
    if (field.type != onnxwire::FieldType::message) return;
    if (!field.repeated)
      return pb::slot<pb::ChildSlot>(*this, field).message->DiscardUnknownFields();
    for (void* child : pb::Access::elements(pb::slot<pb::PointerList>(*this, field))) {
      static_cast<MessageLite*>(child)->DiscardUnknownFields();
    }
  });
}

const std::string& MessageLite::unknown_fields() const {
  return extras_ != nullptr ? extras_->unknown_fields : pb::empty_string();
}

std::string* MessageLite::mutable_unknown_fields() {
  return &pb::Access::open_extras(*this).unknown_fields;
}

const std::string& MessageLite::ParseError() const {
  return extras_ != nullptr ? extras_->parse_error : pb::empty_string();
}

void MessageLite::drop_extras() noexcept { delete extras_; }

}  // namespace google::protobuf
