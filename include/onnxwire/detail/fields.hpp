// The macros that declare a message: one line a field, giving its accessors and its table row.
//
// The comment on each kind of field spells out the accessors of a field `x`. They are named as
// protoc names them. Those that edit need the document to themselves, and throw std::bad_alloc if
// memory runs out. A view, a reference or a pointer to a message lasts as long as the document.
//
// pb/onnxwire_pb/fields.h gives the same macros their meaning in the stand-in for onnx.pb.h. Only
// it needs `Name`, the field's name in capitals, for constants such as `kOpTypeFieldNumber`.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "onnxwire/document.hpp"
#include "onnxwire/enum.hpp"
#include "onnxwire/mutable_repeated.hpp"

namespace onnxwire::detail {

/// Builds the descriptors from the declarations. Defined only inside the library.
struct Schema;

template <int Number>
struct FieldNumber {
  static_assert(Number <= highest_field_number, "a message's head has no presence bit for it");
};

/// Tells `bytes` fields from `string` fields in a FieldRow.
struct Binary {};

/// Views of strings and lists are returned const, so that `auto&` binds to them as it does to
/// libprotobuf's references.
template <class T>
using Returned = std::conditional_t<std::is_class_v<T>, const T, T>;

enum class Label { singular, repeated, packed };

template <class T>
struct FieldRow {
  using Type = T;
  std::string_view name;
  Label label;
};

struct OneofRow {
  std::string_view name;
  FieldSet members;
};

/// `Common` lists the fields that most instances use, which are stored in the message itself. The
/// others are stored in its extras.
template <class Self, int... Common>
class MessageOf : public Message {
 public:
  /// A deep copy in a new document. Weights are shared, not copied.
  Document<Self> clone() const { return {AdoptRoot(), clone_document(*this)}; }

  /// libprotobuf's spelling. It exchanges copies: references to submessages do not follow.
  void Swap(Self* other) {
    const Document<Self> before = clone();
    copy_from(*other);
    other->copy_from(*before);
  }

 protected:
  static constexpr FieldSet common_fields = field_set(Common...);
  template <int Number>
  static constexpr SlotIndex slot_of = slot_index(common_fields, Number);

  MessageOf() = default;
  ~MessageOf() = default;

 private:
  friend struct Schema;

  // The head, and a slot for each common field. It is a message's only member: see `slots_of`.
  Slot row_[1 + sizeof...(Common)];
};

template <class Enum>
bool parse_enum_into(std::string_view name, Enum* value) {
  const auto parsed = enum_parse<Enum>(name);
  if (parsed) *value = *parsed;
  return parsed.has_value();
}

}  // namespace onnxwire::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

/// The base of a message. The numbers are those of its common fields.
#define ONNXWIRE_BASE(Type, ...) detail::MessageOf<Type, __VA_ARGS__>

/// Opens the body of a message.
#define ONNXWIRE_MESSAGE(Type)  \
 private:                       \
  friend struct detail::Schema; \
  Type() = default;             \
  ~Type() = default;            \
                                \
 public:                        \
  ONNXWIRE_API static const Descriptor& descriptor() noexcept;

// A message inside another: its declaration there, its name, and the opening of its body.
#define ONNXWIRE_DECLARE_INNER(Outer, Type) class Type;
#define ONNXWIRE_INNER(Outer, Type) Outer::Type
#define ONNXWIRE_INNER_MESSAGE(Outer, Type) ONNXWIRE_MESSAGE(Type)

#define ONNXWIRE_ROW(number, Type, name, label)                                    \
 private:                                                                          \
  static constexpr detail::FieldRow<Type> field_row(detail::FieldNumber<number>) { \
    return {#name, detail::Label::label};                                          \
  }                                                                                \
                                                                                   \
 public:                                                                           \
  void clear_##name() { detail::Storage::clear(*this, number); }

#define ONNXWIRE_SINGULAR(number, Type, name)                      \
  ONNXWIRE_ROW(number, Type, name, singular)                       \
  bool has_##name() const noexcept {                               \
    return ((detail::Storage::present(*this) >> number) & 1) != 0; \
  }

/// One number.
///
///     Type x() const       zero if it is absent
///     bool has_x() const   true once it is set, even to zero
///     void set_x(Type v)
///     void clear_x()       makes it absent
#define ONNXWIRE_NUMBER(number, Type, name, Name)                                 \
  ONNXWIRE_SINGULAR(number, Type, name)                                           \
  Type name() const noexcept {                                                    \
    return detail::number_in<Type>(detail::Storage::get(*this, slot_of<number>)); \
  }                                                                               \
  void set_##name(Type v) { detail::Storage::set(*this, number, detail::slot_from(v)); }

/// One value of an enum, with the accessors of a number. `set_x` aborts unless the enum lists `v`.
#define ONNXWIRE_ENUM(number, Type, name, Name)                                   \
  ONNXWIRE_SINGULAR(number, Type, name)                                           \
  Type name() const noexcept {                                                    \
    return detail::number_in<Type>(detail::Storage::get(*this, slot_of<number>)); \
  }                                                                               \
  void set_##name(Type v) { detail::Storage::set_enum(*this, number, v); }

#define ONNXWIRE_TEXT(number, Type, name)                                        \
  ONNXWIRE_SINGULAR(number, Type, name)                                          \
  const std::string_view name() const noexcept {                                 \
    return detail::text_in(detail::Storage::get(*this, slot_of<number>));        \
  }                                                                              \
  void set_##name(std::string_view v) {                                          \
    detail::Storage::set(*this, number, detail::Storage::store_text(*this, v));  \
  }                                                                              \
  void set_##name(const void* v, std::size_t n) {                                \
    set_##name(std::string_view(static_cast<const char*>(v), n));                \
  }                                                                              \
  void set_##name(const std::same_as<Bytes> auto& v) {                           \
    detail::Storage::set(*this, number, detail::Storage::store_bytes(*this, v)); \
  }

/// One string, of text or of any bytes. Neither is checked for UTF-8, or ends in a zero.
///
///     std::string_view x() const            empty if it is absent; later edits leave it as it was
///     bool has_x() const                    true once it is set, even to ""
///     void set_x(std::string_view v)        copies; `v` may view the field itself
///     void set_x(const void* v, size_t n)   the same; `v` must point to `n` bytes
///     void set_x(const Bytes& v)            shares; borrowed bytes must outlive the document
///     void clear_x()                        makes it absent
#define ONNXWIRE_STRING(number, name, Name) ONNXWIRE_TEXT(number, std::string_view, name)
#define ONNXWIRE_BYTES(number, name, Name) ONNXWIRE_TEXT(number, detail::Binary, name)
#define ONNXWIRE_RAW_DATA(number, name, Name) ONNXWIRE_TEXT(number, detail::Binary, name)

/// One message.
///
///     const Type& x() const   if it is absent, an empty default that no later edit changes
///     bool has_x() const
///     Type* mutable_x()       makes it if it is absent; never null
///     void clear_x()          makes it absent; references to the old one still show the old one
#define ONNXWIRE_CHILD(number, Type, name, Name)                                              \
  ONNXWIRE_SINGULAR(number, Type, name)                                                       \
  const Type& name() const noexcept {                                                         \
    return *static_cast<const Type*>(detail::Storage::child(*this, slot_of<number>, number)); \
  }                                                                                           \
  Type* mutable_##name() {                                                                    \
    return static_cast<Type*>(detail::Storage::mutable_child(*this, number));                 \
  }

#define ONNXWIRE_LIST(number, Type, name, View, Size)                            \
  const View<Type> name() const noexcept { return {*this, slot_of<number>}; }    \
  Size name##_size() const noexcept { return static_cast<Size>(name().size()); } \
  MutableRepeated<Type>* mutable_##name() {                                      \
    return detail::editor_of<Type>(*this, slot_of<number>, number);              \
  }

#define ONNXWIRE_EDIT(number, Type) MutableRepeated<Type>(*this, slot_of<number>, number)

#define ONNXWIRE_VALUES(number, Type, name, View, Size)                      \
  ONNXWIRE_LIST(number, Type, name, View, Size)                              \
  detail::Returned<Type> name(detail::Index at) const { return name()[at]; } \
  void add_##name(Type v) { ONNXWIRE_EDIT(number, Type).add(v); }            \
  void set_##name(detail::Index at, Type v) { ONNXWIRE_EDIT(number, Type).replace(at, v); }

/// A list of numbers. An index aborts unless `0 <= i < x_size()`.
///
///     Repeated<Type> x() const             a view, which follows later edits
///     Type x(i) const
///     int x_size() const
///     void add_x(Type v)                   appends
///     void set_x(i, Type v)
///     MutableRepeated<Type>* mutable_x()   for inserting, removing and sorting; never null
///     void clear_x()
#define ONNXWIRE_NUMBERS(number, Type, name, Name) \
  ONNXWIRE_ROW(number, Type, name, repeated)       \
  ONNXWIRE_VALUES(number, Type, name, Repeated, int)

/// A packed list of a tensor's elements, with the accessors of a list of numbers. Only these can
/// hold more elements than an int counts, so `x_size()` is an int64_t. `x()` is a `View<Type>`.
/// They stay in the file until an edit, which copies the whole list into the document.
#define ONNXWIRE_WEIGHTS(number, Type, name, Name, View) \
  ONNXWIRE_ROW(number, Type, name, packed)               \
  ONNXWIRE_VALUES(number, Type, name, View, std::int64_t)

#define ONNXWIRE_TEXTS(number, Type, name)                        \
  ONNXWIRE_ROW(number, Type, name, repeated)                      \
  ONNXWIRE_VALUES(number, std::string_view, name, Repeated, int)  \
  void add_##name(const void* v, std::size_t n) {                 \
    add_##name(std::string_view(static_cast<const char*>(v), n)); \
  }

/// A list of strings, with the accessors of a list of numbers whose Type is std::string_view.
/// Strings are copied in. There is also:
///
///     void add_x(const void* v, size_t n)   `v` must point to `n` bytes
#define ONNXWIRE_STRINGS(number, name, Name) ONNXWIRE_TEXTS(number, std::string_view, name)
#define ONNXWIRE_BYTES_LIST(number, name, Name) ONNXWIRE_TEXTS(number, detail::Binary, name)

/// A list of messages, none of which ever moves. An index aborts unless `0 <= i < x_size()`.
///
///     Repeated<Type> x() const             a view, which follows later edits
///     const Type& x(i) const
///     int x_size() const
///     Type* add_x()                        appends an empty message, and returns it
///     Type* add_x(const Type& v)           appends a deep copy of `v`, which may be anywhere
///     Type* mutable_x(i)
///     MutableRepeated<Type>* mutable_x()   for inserting, removing and reordering; never null
///     void clear_x()
#define ONNXWIRE_CHILDREN(number, Type, name, Name)                                   \
  ONNXWIRE_ROW(number, Type, name, repeated)                                          \
  ONNXWIRE_LIST(number, Type, name, Repeated, int)                                    \
  const Type& name(detail::Index at) const { return name()[at]; }                     \
  Type* mutable_##name(detail::Index at) { return &ONNXWIRE_EDIT(number, Type)[at]; } \
  Type* add_##name() { return ONNXWIRE_EDIT(number, Type).add(); }                    \
  Type* add_##name(const Type& v) { return ONNXWIRE_EDIT(number, Type).add(v); }

/// Fields of which at most one is present: setting one clears the others. It takes its enum of
/// cases and the members. A message has at most one such group.
///
///     Case x_case() const   the number of the member that is present, or zero
///     void clear_x()        clears that member
#define ONNXWIRE_ONEOF(name, Case, ...)                                                       \
 private:                                                                                     \
  static constexpr detail::OneofRow oneof_row = {#name, detail::field_set(__VA_ARGS__)};      \
                                                                                              \
 public:                                                                                      \
  Case name##_case() const noexcept {                                                         \
    const detail::FieldSet chosen = detail::Storage::present(*this) & oneof_row.members;      \
    return static_cast<Case>(chosen == 0 ? 0 : std::countr_zero(chosen));                     \
  }                                                                                           \
  void clear_##name() {                                                                       \
    if (const int chosen = name##_case(); chosen != 0) detail::Storage::clear(*this, chosen); \
  }

// An enum's values are listed once, in a macro that applies its argument to each name and number.
#define ONNXWIRE_ENUMERATOR(name, number) name = number,
#define ONNXWIRE_ENUM_VALUE(name, number) {#name, number},
#define ONNXWIRE_PLUS_ONE(name, number) +1

/// Declares an enum inside a message, with libprotobuf's names for it. Its values count from zero.
#define ONNXWIRE_NESTED_ENUM(Enum, VALUES)                                    \
  enum Enum : int { VALUES(ONNXWIRE_ENUMERATOR) };                            \
  static constexpr int Enum##_ARRAYSIZE = 0 VALUES(ONNXWIRE_PLUS_ONE);        \
  static constexpr Enum Enum##_MIN = static_cast<Enum>(0);                    \
  static constexpr Enum Enum##_MAX = static_cast<Enum>(Enum##_ARRAYSIZE - 1); \
  template <class E = Enum>                                                   \
  static std::string Enum##_Name(int v) {                                     \
    return std::string(enum_name(static_cast<E>(v)));                         \
  }                                                                           \
  template <class E = Enum>                                                   \
  static bool Enum##_IsValid(int v) {                                         \
    return enum_is_valid<E>(v);                                               \
  }                                                                           \
  template <class E = Enum>                                                   \
  static bool Enum##_Parse(std::string_view text, E* v) {                     \
    return detail::parse_enum_into(text, v);                                  \
  }

/// Gives an enum its descriptor. Used at namespace scope.
#define ONNXWIRE_ENUM_TABLE(Enum, schema_name, VALUES)                   \
  template <>                                                            \
  struct detail::EnumTable<Enum> {                                       \
    static constexpr EnumValue values[] = {VALUES(ONNXWIRE_ENUM_VALUE)}; \
    static constexpr EnumDescriptor descriptor = {schema_name, values};  \
  }

// NOLINTEND(bugprone-macro-parentheses)
