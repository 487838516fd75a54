// Templates over the field table give each type straight-line code. As the whole message is known
// to fit, writing checks nothing, and fills in each inner length after its contents.
#include "encode/fast_paths.hpp"

#include <algorithm>
#include <cstring>

#include "encode/numbers.hpp"
#include "message/values.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

/// The size of what the fast path cannot write. Any sum with it is too long.
constexpr std::uint64_t declined = longest_common_message + 1;

/// No element takes less than two bytes.
constexpr std::size_t longest_common_list = longest_common_message / 2;

/// Right for any length that is not declined, and never less than `length`.
constexpr std::uint64_t with_length(std::uint64_t length) {
  return length + (length < 0x80 ? 1 : 2);
}

/// Four overlapping moves cover any size from one to four times their width, without a branch.
template <std::size_t Width>
ONNXWIRE_ALWAYS_INLINE void copy_in_quarters(char* to, const char* from, std::size_t size) {
  const std::size_t last = size - Width;
  const std::size_t step = size / (2 * Width) * Width;
  std::memcpy(to, from, Width);
  std::memcpy(to + step, from + step, Width);
  std::memcpy(to + last - step, from + last - step, Width);
  std::memcpy(to + last, from + last, Width);
}

ONNXWIRE_NEVER_INLINE char* write_with_memcpy(char* at, const char* text, std::size_t size) {
  at = wire::write_varint(at, size);
  std::memcpy(at, text, size);
  return at + size;
}

/// For contents that turn out to need a second byte of length.
ONNXWIRE_NEVER_INLINE char* widen_length(char* contents, std::size_t size) {
  std::memmove(contents + 1, contents, size);
  return wire::write_varint(contents - 1, size) + size;
}

template <class M, class Numbers = CommonNumbers<M>>
struct Fields;

template <class M>
ONNXWIRE_NEVER_INLINE std::uint64_t measure_outlined(const Message& message) {
  return Fields<M>::measure(message);
}

template <class M>
ONNXWIRE_NEVER_INLINE char* write_outlined(char* at, const Message& message) {
  return Fields<M>::write(at, message);
}

/// The fast path for field `Number` of message `M`.
template <class M, int Number>
struct CommonField {
  using Value = FieldTypeOf<M, Number>;
  static constexpr FieldDescriptor field = Schema::field<M, Number>();
  static constexpr std::size_t tag_size = wire::varint_size(tag_of(field));
  static_assert(!field.repeated || (!field.packed && element_size(field.type) == sizeof(Slot)),
                "make this field a rare one");

  static constexpr int nesting() {
    if constexpr (field.type == FieldType::message) return 1 + Fields<Value>::nesting();
    return 0;
  }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure(const Slot* slots, FieldSet present) {
    const Slot slot = slots[field.internal.slot];
    if (!field.repeated) return (present & field_set(Number)) != 0 ? measure_value(slot) : 0;
    if (slots_in(slot).size() > longest_common_list) return declined;
    std::uint64_t size = 0;
    for (const Slot value : slots_in(slot)) size += measure_value(value);
    return size;
  }

  ONNXWIRE_ALWAYS_INLINE static char* write(char* at, const Slot* slots, FieldSet present) {
    const Slot slot = slots[field.internal.slot];
    if (!field.repeated) return (present & field_set(Number)) != 0 ? write_value(at, slot) : at;
    for (const Slot value : slots_in(slot)) at = write_value(at, value);
    return at;
  }

 private:
  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure_value(Slot value) {
    if constexpr (is_number(field.type)) {
      return tag_size + number_size(field.type, value);
    } else if constexpr (is_text(field.type)) {
      return is_short_text(value) ? tag_size + with_length(text_in(value).size()) : declined;
    } else if constexpr (is_tiny<Value>) {
      return tag_size + with_length(Fields<Value>::measure(message_in(value)));
    } else {
      return tag_size + with_length(measure_outlined<Value>(message_in(value)));
    }
  }

  ONNXWIRE_ALWAYS_INLINE static char* write_value(char* at, Slot value) {
    at = wire::write_varint(at, tag_of(field));
    if constexpr (is_number(field.type)) {
      return write_number(at, field.type, value);
    } else if constexpr (is_text(field.type)) {
      return write_short_text(at, value);
    } else if constexpr (is_tiny<Value>) {
      return close(at + 1, Fields<Value>::write(at + 1, message_in(value)));
    } else {
      return close(at + 1, write_outlined<Value>(at + 1, message_in(value)));
    }
  }

  /// Puts the length in the byte that was left before `contents`.
  ONNXWIRE_ALWAYS_INLINE static char* close(char* contents, char* end) {
    const auto size = static_cast<std::size_t>(end - contents);
    if (size >= 0x80) [[unlikely]]
      return widen_length(contents, size);
    contents[-1] = static_cast<char>(size);
    return end;
  }
};

template <class M, int... Number>
struct Fields<M, std::integer_sequence<int, Number...>> {
  /// How many levels its common fields can open below it.
  static constexpr int nesting() { return std::max({CommonField<M, Number>::nesting()...}); }

  ONNXWIRE_ALWAYS_INLINE static std::uint64_t measure(const Message& message) {
    if (Storage::extras(message) != nullptr) return declined;
    const FieldSet present = Storage::present(message);
    return (... + CommonField<M, Number>::measure(slots_of(message), present));
  }

  ONNXWIRE_ALWAYS_INLINE static char* write(char* at, const Message& message) {
    const auto present = static_cast<FieldSet>(slots_of(message)[0]);  // It has no extras.
    (..., (at = CommonField<M, Number>::write(at, slots_of(message), present)));
    return at;
  }
};

/// Calls `visit` with the message's type, if that is a frequent one.
template <class Outcome, class Visit>
Outcome with_frequent_type(const Message& message, Outcome otherwise, Visit visit) {
  switch (type_id_of(message)) {
    case message_id<NodeProto>():
      return visit(std::type_identity<NodeProto>());
    case message_id<AttributeProto>():
      return visit(std::type_identity<AttributeProto>());
    case message_id<TensorProto>():
      return visit(std::type_identity<TensorProto>());
    case message_id<ValueInfoProto>():
      return visit(std::type_identity<ValueInfoProto>());
    case message_id<TypeProto>():
      return visit(std::type_identity<TypeProto>());
    case message_id<StringStringEntryProto>():
      return visit(std::type_identity<StringStringEntryProto>());
    default:
      return otherwise;
  }
}

}  // namespace

ONNXWIRE_NEVER_INLINE char* write_short_text(char* at, Slot text) noexcept {
  const std::string_view bytes =
      text_in(text | 1);  // The bit is set anyway; saying so saves a branch.
  const std::size_t size = bytes.size();
  if (size >= 4 && size <= 16) {
    copy_in_quarters<4>(at + 1, bytes.data(), size);
  } else if (size > 16 && size <= 64) {
    copy_in_quarters<16>(at + 1, bytes.data(), size);
  } else {
    return write_with_memcpy(at, bytes.data(), size);
  }
  *at = static_cast<char>(size);
  return at + 1 + size;
}

std::uint64_t measure_common(const Message& message, int depth) noexcept {
  return with_frequent_type(message, declined, [&]<class M>(std::type_identity<M>) {
    constexpr int nesting = Fields<M>::nesting();
    return depth < nesting ? declined : measure_outlined<M>(message);
  });
}

char* write_common(char* at, const Message& message) noexcept {
  return with_frequent_type(
      message, at, [&]<class M>(std::type_identity<M>) { return write_outlined<M>(at, message); });
}

}  // namespace onnxwire::detail
