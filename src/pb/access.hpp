// The insides of the stand-in's messages, found by the schema's tables.
#pragma once

#include <bit>
#include <new>
#include <span>
#include <string>

#include "base/shared.hpp"
#include "message/schema.hpp"
#include "onnxwire/pb/onnxwire_pb/accessors.h"

namespace onnxwire::detail::pb {

class Pool;

/// What few messages have.
struct Extras {
  std::string unknown_fields;
  std::string parse_error;
  /// After parsing by path: the DataSource of a root, an external tensor, or one of its entries.
  Ref<Shared> origin;
};

struct Access {
  using NumberBlock = NumberList::Block;
  using PointerBlock = PointerList::Block;

  static std::uint8_t id(const MessageLite& message) {
    return static_cast<std::uint8_t>(message.id_);
  }
  static const Family& family(const MessageLite& message) { return message.family(); }
  static FieldSet present(const MessageLite& message) { return message.present_; }
  static FieldSet& present(MessageLite& message) { return message.present_; }
  static void clear(MessageLite& message, FieldSet numbers) { message.clear_fields(numbers); }
  static bool& joined_arena(MessageLite& message) { return message.joined_arena_; }

  /// Null if the message has none.
  static const Extras* extras(const MessageLite& message) { return message.extras_; }
  static Extras& open_extras(MessageLite& message) {
    if (message.extras_ == nullptr) message.extras_ = new Extras;
    return *message.extras_;
  }

  static bool is_made(const TextSlot& slot) { return slot.address_ != 0; }
  static bool is_pooled(const TextSlot& slot) { return (slot.address_ & TextSlot::pooled) != 0; }
  static std::string* text(const TextSlot& slot) { return slot.text(); }
  /// `text` is in memory from `allocate` or a Pool.
  static void hold_pooled(TextSlot& slot, std::string* text) {
    slot.address_ = reinterpret_cast<std::uintptr_t>(text) | TextSlot::pooled;
  }
  /// Null unless the bytes were left in their file.
  static FileRange* range(const WeightSlot& slot) { return slot.range(); }
  /// The slot must be empty, and `range` in memory from `allocate` or a Pool.
  static void hold(WeightSlot& slot, FileRange* range) {
    slot.address_ = reinterpret_cast<std::uintptr_t>(range) | WeightSlot::in_file;
  }
  /// Bytes that are only in their file are lost.
  static TextSlot& as_text(WeightSlot& slot) { return slot.as_text(); }

  static NumberBlock*& block(NumberList& list) { return list.block_; }
  static const NumberBlock* block(const NumberList& list) { return list.block_; }
  static const void* elements(const NumberList& list) { return list.elements(); }
  static void append(NumberList& list, const NumberList& other, std::size_t width) {
    list.append(other, width);
  }
  static void reserve(NumberList& list, std::size_t width, std::size_t count) {
    list.edit(width, static_cast<std::ptrdiff_t>(count) - list.size());
  }
  /// Adds `count` elements, and returns the first for filling.
  static void* extend(NumberList& list, std::size_t width, std::size_t count) {
    void* elements = list.edit(width, static_cast<std::ptrdiff_t>(count));
    void* added = static_cast<char*>(elements) + static_cast<std::size_t>(list.size()) * width;
    list.block_->size += static_cast<int>(count);
    return added;
  }

  static PointerBlock*& block(PointerList& list) { return list.block_; }
  static const PointerBlock* block(const PointerList& list) { return list.block_; }
  static std::span<void* const> elements(const PointerList& list) {
    return {list.addresses(), static_cast<std::size_t>(list.size())};
  }
  static void* reuse(PointerList& list) { return list.reuse(); }
  static void* push(PointerList& list, void* element) { return list.push(element); }
  static void clear(PointerList& list, ElementKind kind) { list.truncate(kind, 0); }

  using CodedInput = google::protobuf::io::CodedInputStream;
  static int recursion_limit(const CodedInput& input) { return input.recursion_limit_; }
  static int limit(const CodedInput& input) { return std::min(input.limit_, input.total_limit_); }
  /// `tag` is what ended a message before the end of the input.
  static void note_end(CodedInput& input, std::optional<std::uint32_t> tag) {
    input.consumed_ = !tag;
    input.last_tag_ = tag.value_or(0);
  }

  static onnxwire::pb::WeightView view(std::string_view bytes, Shared* owner, std::string error);
};

inline constexpr std::size_t slot_size = 8;

inline const Descriptor& type_of(const MessageLite& message) {
  return descriptors[Access::id(message)];
}

/// Of a message that has so many fields.
constexpr std::size_t size_with(std::size_t fields) {
  return sizeof(MessageLite) + slot_size * fields;
}

inline std::size_t size_of(const Descriptor& type) { return size_with(type.fields.size()); }

/// The slot of a message's first field, second field and so on. It must be of the kind `S`.
template <class S>
ONNXWIRE_ALWAYS_INLINE const S& slot_at(const MessageLite& message, std::size_t index) {
  static_assert(sizeof(S) == slot_size);
  const char* first = reinterpret_cast<const char*>(&message) + sizeof(MessageLite);
  return *std::launder(reinterpret_cast<const S*>(first + slot_size * index));
}

template <class S>
ONNXWIRE_ALWAYS_INLINE S& slot(MessageLite& message, const FieldDescriptor& field) {
  const std::size_t index = type_of(message).internal.positions[field.number] - 1U;
  return const_cast<S&>(slot_at<S>(message, index));
}
template <class S>
ONNXWIRE_ALWAYS_INLINE const S& slot(const MessageLite& message, const FieldDescriptor& field) {
  return slot<S>(const_cast<MessageLite&>(message), field);
}

/// Where `slot_at` finds a field of the type that the main API calls `M`.
template <class M>
constexpr std::size_t slot_index_of(int number) {
  return static_cast<std::size_t>(std::popcount(Schema::all_fields<M>() & (field_set(number) - 1)));
}

/// The one field that has a WeightSlot.
constexpr bool is_raw_data(std::uint8_t id, const FieldDescriptor& field) {
  constexpr std::uint8_t tensor = message_id<TensorProto>();
  return id == tensor && field.type == FieldType::bytes && !field.repeated;
}
ONNXWIRE_ALWAYS_INLINE bool is_raw_data(const MessageLite& message, const FieldDescriptor& field) {
  return is_raw_data(Access::id(message), field);
}

/// The slot of field `Number`, as what it is.
template <class M, int Number>
ONNXWIRE_ALWAYS_INLINE const auto& typed_slot(const MessageLite& message) {
  constexpr FieldDescriptor row = Schema::field<M, Number>();
  constexpr std::size_t index = slot_index_of<M>(Number);
  if constexpr (row.repeated) {
    return slot_at<std::conditional_t<is_number(row.type), NumberList, PointerList>>(message,
                                                                                     index);
  } else if constexpr (is_text(row.type)) {
    constexpr bool weights = is_raw_data(message_id<M>(), row);
    return slot_at<std::conditional_t<weights, WeightSlot, TextSlot>>(message, index);
  } else {
    return slot_at<std::conditional_t<is_number(row.type), NumberSlot, ChildSlot>>(message, index);
  }
}

inline bool is_external(const MessageLite& tensor) {
  constexpr int number = 14;
  static_assert(Schema::field<TensorProto, number>().name == "data_location");
  return typed_slot<TensorProto, number>(tensor).bits == TensorProto::EXTERNAL;
}

inline ElementKind element_kind(const FieldDescriptor& field) {
  return is_text(field.type) ? ElementKind::text : ElementKind::message;
}

ONNXWIRE_ALWAYS_INLINE int list_size(const MessageLite& message, const FieldDescriptor& field) {
  return is_number(field.type) ? slot<NumberList>(message, field).size()
                               : slot<PointerList>(message, field).size();
}

/// Marks a singular field as present, and clears its rivals in a oneof.
ONNXWIRE_ALWAYS_INLINE void mark_present(MessageLite& message, const FieldDescriptor& field) {
  if ((Access::present(message) & field.internal.rivals) != 0) {
    Access::clear(message, field.internal.rivals);
  }
  Access::present(message) |= field_set(field.number);
}

/// The value of a singular string or bytes field. It leaves weights in their file, and throws if
/// that has changed.
std::string_view text_of(const MessageLite& message, const FieldDescriptor& field);

/// The fields that would be serialized. In proto3 that is not those at their defaults.
FieldSet used_fields(const MessageLite& message, bool proto3);

/// Calls `visit` with each field of `type` that is among `numbers`, in ascending order.
template <class Visit>
ONNXWIRE_ALWAYS_INLINE void for_each_field(const Descriptor& type, FieldSet numbers, Visit visit) {
  for (; numbers != 0; numbers &= numbers - 1)
    visit(field_numbered(type, std::countr_zero(numbers)));
}

inline const MessageLite& message_at(const void* element) {
  return *static_cast<const MessageLite*>(element);
}
inline const std::string& text_at(const void* element) {
  return *static_cast<const std::string*>(element);
}

/// An empty message on the heap.
MessageLite* new_message(const Family& family, const Descriptor& type);

/// The child of a singular field, made if it is absent; or a new last child of a repeated one.
MessageLite& open_child(MessageLite& message, const FieldDescriptor& field);

/// The same for a string, which the caller is to overwrite.
std::string& open_text(MessageLite& message, const FieldDescriptor& field);

/// Null if the message has none.
inline Shared* origin_of(const MessageLite& message) {
  const Extras* extras = Access::extras(message);
  return extras != nullptr ? extras->origin.get() : nullptr;
}
inline void set_origin(MessageLite& message, Shared* origin) {
  if (origin != nullptr) Access::open_extras(message).origin = Ref<Shared>(retain(origin));
}

}  // namespace onnxwire::detail::pb
