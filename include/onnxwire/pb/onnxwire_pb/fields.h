// What the lines of onnxwire/schema/*.inc mean in the stand-in: the members that protoc generates.
// Only messages.h includes this, inside the namespace of the classes.

// The main API gives the same macros another meaning, and one file may use both.
#pragma push_macro("ONNXWIRE_BASE")
#undef ONNXWIRE_BASE
#pragma push_macro("ONNXWIRE_MESSAGE")
#undef ONNXWIRE_MESSAGE
#pragma push_macro("ONNXWIRE_DECLARE_INNER")
#undef ONNXWIRE_DECLARE_INNER
#pragma push_macro("ONNXWIRE_INNER")
#undef ONNXWIRE_INNER
#pragma push_macro("ONNXWIRE_INNER_MESSAGE")
#undef ONNXWIRE_INNER_MESSAGE
#pragma push_macro("ONNXWIRE_NESTED_ENUM")
#undef ONNXWIRE_NESTED_ENUM
#pragma push_macro("ONNXWIRE_ONEOF")
#undef ONNXWIRE_ONEOF
#pragma push_macro("ONNXWIRE_NUMBER")
#undef ONNXWIRE_NUMBER
#pragma push_macro("ONNXWIRE_ENUM")
#undef ONNXWIRE_ENUM
#pragma push_macro("ONNXWIRE_STRING")
#undef ONNXWIRE_STRING
#pragma push_macro("ONNXWIRE_BYTES")
#undef ONNXWIRE_BYTES
#pragma push_macro("ONNXWIRE_RAW_DATA")
#undef ONNXWIRE_RAW_DATA
#pragma push_macro("ONNXWIRE_CHILD")
#undef ONNXWIRE_CHILD
#pragma push_macro("ONNXWIRE_NUMBERS")
#undef ONNXWIRE_NUMBERS
#pragma push_macro("ONNXWIRE_WEIGHTS")
#undef ONNXWIRE_WEIGHTS
#pragma push_macro("ONNXWIRE_STRINGS")
#undef ONNXWIRE_STRINGS
#pragma push_macro("ONNXWIRE_BYTES_LIST")
#undef ONNXWIRE_BYTES_LIST
#pragma push_macro("ONNXWIRE_CHILDREN")
#undef ONNXWIRE_CHILDREN

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.

#define ONNXWIRE_BASE(Type, ...) onnxwire_pb::Base<Type>::type
#define ONNXWIRE_NESTED_ENUM(Enum, VALUES)  // The base has its members.
#define ONNXWIRE_DECLARE_INNER(Outer, Type) using Type = Outer##_##Type;
#define ONNXWIRE_INNER(Outer, Type) Outer##_##Type
#define ONNXWIRE_INNER_MESSAGE(Outer, Type) ONNXWIRE_MESSAGE(Outer##_##Type)

#define ONNXWIRE_MESSAGE(Type)                                                         \
 private:                                                                              \
  const onnxwire_pb::Family& family() const override { return onnxwire_pb::family(); } \
                                                                                       \
 public:                                                                               \
  Type() noexcept { id_ = onnxwire_pb::MessageId::Type; }                              \
  Type(const Type& other) : Type() { MergeFrom(other); }                               \
  Type(Type&& other) noexcept : Type() { swap_fields(other); }                         \
  Type& operator=(const Type& other) {                                                 \
    CopyFrom(other);                                                                   \
    return *this;                                                                      \
  }                                                                                    \
  Type& operator=(Type&& other) noexcept {                                             \
    swap_fields(other);                                                                \
    return *this;                                                                      \
  }                                                                                    \
  ~Type() override = default;                                                          \
  void Swap(Type* other) noexcept { swap_fields(*other); }                             \
  void UnsafeArenaSwap(Type* other) noexcept { swap_fields(*other); }                  \
  friend void swap(Type& a, Type& b) noexcept { a.Swap(&b); }                          \
  Type* New(::google::protobuf::Arena* arena = nullptr) const {                        \
    return static_cast<Type*>(MessageLite::New(arena));                                \
  }                                                                                    \
  static const Type& default_instance() { return onnxwire_pb::immortal<Type>(); }      \
  static const ::google::protobuf::Descriptor* descriptor() {                          \
    return onnxwire_pb::describe(onnxwire_pb::family(), onnxwire_pb::MessageId::Type); \
  }                                                                                    \
  static const ::google::protobuf::Descriptor* GetDescriptor() { return descriptor(); }

#define ONNXWIRE_ONEOF(name, Case, ...)                                                \
 private:                                                                              \
  static constexpr std::uint32_t oneof() { return onnxwire_pb::bits_of(__VA_ARGS__); } \
                                                                                       \
 public:                                                                               \
  Case name##_case() const {                                                           \
    return static_cast<Case>(onnxwire_pb::lowest_bit(present_ & oneof()));             \
  }                                                                                    \
  void clear_##name() { clear_fields(oneof()); }

#define ONNXWIRE_PB_FIELD(number, Slot, name, Name) \
 private:                                           \
  Slot name##_;                                     \
                                                    \
 public:                                            \
  enum : int { k##Name##FieldNumber = number };     \
  void clear_##name() { clear_field(number); }

#define ONNXWIRE_PB_IS_SET(number) ((present_ & onnxwire_pb::bits_of(number)) != 0)
#define ONNXWIRE_PB_UNMARK(number) present_ &= ~onnxwire_pb::bits_of(number)
#define ONNXWIRE_PB_MARK(number) mark(onnxwire_pb::bits_of(number), oneof())

// In proto3 only messages and the members of a oneof can be told from their defaults.
#ifdef ONNXWIRE_PB_PROTO3
#define ONNXWIRE_PB_HAS(number, name)                                            \
  template <int Number = number,                                                 \
            class = typename std::enable_if<(oneof() >> Number) % 2 != 0>::type> \
  bool has_##name() const {                                                      \
    return ONNXWIRE_PB_IS_SET(number);                                           \
  }
#else
#define ONNXWIRE_PB_HAS(number, name) \
  bool has_##name() const { return ONNXWIRE_PB_IS_SET(number); }
#endif

#define ONNXWIRE_NUMBER(number, Type, name, Name)                \
  ONNXWIRE_PB_FIELD(number, onnxwire_pb::NumberSlot, name, Name) \
  ONNXWIRE_PB_HAS(number, name)                                  \
  Type name() const { return name##_.get<Type>(); }              \
  void set_##name(Type v) {                                      \
    ONNXWIRE_PB_MARK(number);                                    \
    name##_.set(v);                                              \
  }
#define ONNXWIRE_ENUM ONNXWIRE_NUMBER

#define ONNXWIRE_PB_TEXT(number, Slot, name, Name)                               \
  ONNXWIRE_PB_FIELD(number, onnxwire_pb::Slot, name, Name)                       \
  ONNXWIRE_PB_HAS(number, name)                                                  \
  const std::string& name() const { return name##_.get(); }                      \
  std::string* mutable_##name() {                                                \
    ONNXWIRE_PB_MARK(number);                                                    \
    return name##_.edit();                                                       \
  }                                                                              \
  template <class Text = const std::string&>                                     \
  void set_##name(Text&& v) {                                                    \
    onnxwire_pb::assign(name##_, std::forward<Text>(v));                         \
    ONNXWIRE_PB_MARK(number);                                                    \
  }                                                                              \
  void set_##name(const void* v, std::size_t n) {                                \
    onnxwire_pb::assign(name##_, onnxwire_pb::characters(v), n);                 \
    ONNXWIRE_PB_MARK(number);                                                    \
  }                                                                              \
  std::string* release_##name() {                                                \
    if (!ONNXWIRE_PB_IS_SET(number) &&                                           \
        (!onnxwire_pb::proto3 || (oneof() & onnxwire_pb::bits_of(number)) != 0)) \
      return nullptr;                                                            \
    std::string* released = name##_.release();                                   \
    ONNXWIRE_PB_UNMARK(number);                                                  \
    return released;                                                             \
  }                                                                              \
  void set_allocated_##name(std::string* v) {                                    \
    ONNXWIRE_PB_MARK(number);                                                    \
    name##_.reset(v);                                                            \
    if (v == nullptr) ONNXWIRE_PB_UNMARK(number);                                \
  }
#define ONNXWIRE_STRING(number, name, Name) ONNXWIRE_PB_TEXT(number, TextSlot, name, Name)
#define ONNXWIRE_BYTES ONNXWIRE_STRING

/// Beside a string's accessors, `raw_data_view()` gives the same bytes without copying them out of
/// their file. If the tensor is external and was parsed by path, it gives those of its data file.
#define ONNXWIRE_RAW_DATA(number, name, Name)      \
  ONNXWIRE_PB_TEXT(number, WeightSlot, name, Name) \
  ::onnxwire::pb::WeightView name##_view() const { return onnxwire_pb::view_weights(*this); }

#define ONNXWIRE_CHILD(number, Type, name, Name)                 \
  ONNXWIRE_PB_FIELD(number, onnxwire_pb::ChildSlot, name, Name)  \
  bool has_##name() const { return ONNXWIRE_PB_IS_SET(number); } \
  const Type& name() const { return name##_.get<Type>(); }       \
  Type* mutable_##name() {                                       \
    Type* child = name##_.edit<Type>();                          \
    ONNXWIRE_PB_MARK(number);                                    \
    return child;                                                \
  }                                                              \
  Type* release_##name() {                                       \
    if (!has_##name()) return nullptr;                           \
    ONNXWIRE_PB_UNMARK(number);                                  \
    return name##_.release<Type>();                              \
  }                                                              \
  void set_allocated_##name(Type* v) {                           \
    ONNXWIRE_PB_MARK(number);                                    \
    name##_.reset(v);                                            \
    if (v == nullptr) ONNXWIRE_PB_UNMARK(number);                \
  }

#define ONNXWIRE_PB_LIST(number, List, name, Name)                \
  ONNXWIRE_PB_FIELD(number, ::google::protobuf::List, name, Name) \
  int name##_size() const { return name##_.size(); }              \
  const ::google::protobuf::List& name() const { return name##_; }

#define ONNXWIRE_NUMBERS(number, Type, name, Name)          \
  ONNXWIRE_PB_LIST(number, RepeatedField<Type>, name, Name) \
  Type name(int at) const { return name##_.Get(at); }       \
  void set_##name(int at, Type v) { name##_.Set(at, v); }   \
  void add_##name(Type v) { name##_.Add(v); }               \
  ::google::protobuf::RepeatedField<Type>* mutable_##name() { return &name##_; }
#define ONNXWIRE_WEIGHTS(number, Type, name, Name, View) ONNXWIRE_NUMBERS(number, Type, name, Name)

#define ONNXWIRE_CHILDREN(number, Type, name, Name)            \
  ONNXWIRE_PB_LIST(number, RepeatedPtrField<Type>, name, Name) \
  const Type& name(int at) const { return name##_.Get(at); }   \
  Type* mutable_##name(int at) { return name##_.Mutable(at); } \
  Type* add_##name() { return name##_.Add(); }                 \
  ::google::protobuf::RepeatedPtrField<Type>* mutable_##name() { return &name##_; }

#define ONNXWIRE_STRINGS(number, name, Name)                                  \
  ONNXWIRE_CHILDREN(number, std::string, name, Name)                          \
  template <class Text = const std::string&>                                  \
  void set_##name(int at, Text&& v) {                                         \
    onnxwire_pb::assign(*name##_.Mutable(at), std::forward<Text>(v));         \
  }                                                                           \
  template <class Text = const std::string&>                                  \
  void add_##name(Text&& v) {                                                 \
    onnxwire_pb::assign(*name##_.Add(), std::forward<Text>(v));               \
  }                                                                           \
  void set_##name(int at, const void* v, std::size_t n) {                     \
    onnxwire_pb::assign(*name##_.Mutable(at), onnxwire_pb::characters(v), n); \
  }                                                                           \
  void add_##name(const void* v, std::size_t n) {                             \
    onnxwire_pb::assign(*name##_.Add(), onnxwire_pb::characters(v), n);       \
  }
#define ONNXWIRE_BYTES_LIST ONNXWIRE_STRINGS

// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
#include "../../schema/entry.inc"
#include "../../schema/device.inc"
#include "../../schema/tensor.inc"
#include "../../schema/type.inc"
#include "../../schema/graph.inc"
#include "../../schema/model.inc"
#include "../../schema/operator_set.inc"
#include "../../schema/container.inc"
// clang-format on

#pragma pop_macro("ONNXWIRE_BASE")
#pragma pop_macro("ONNXWIRE_MESSAGE")
#pragma pop_macro("ONNXWIRE_DECLARE_INNER")
#pragma pop_macro("ONNXWIRE_INNER")
#pragma pop_macro("ONNXWIRE_INNER_MESSAGE")
#pragma pop_macro("ONNXWIRE_NESTED_ENUM")
#pragma pop_macro("ONNXWIRE_ONEOF")
#pragma pop_macro("ONNXWIRE_NUMBER")
#pragma pop_macro("ONNXWIRE_ENUM")
#pragma pop_macro("ONNXWIRE_STRING")
#pragma pop_macro("ONNXWIRE_BYTES")
#pragma pop_macro("ONNXWIRE_RAW_DATA")
#pragma pop_macro("ONNXWIRE_CHILD")
#pragma pop_macro("ONNXWIRE_NUMBERS")
#pragma pop_macro("ONNXWIRE_WEIGHTS")
#pragma pop_macro("ONNXWIRE_STRINGS")
#pragma pop_macro("ONNXWIRE_BYTES_LIST")
#pragma pop_macro("ONNXWIRE_CHILDREN")
