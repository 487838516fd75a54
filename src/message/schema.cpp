#include "message/schema.hpp"

namespace onnxwire {
namespace detail {
namespace {

template <class M, int... Number>
constexpr auto make_field_table(std::integer_sequence<int, Number...> /*numbers*/) {
  return std::array{Schema::field<M, Number>()...};
}

template <class M>
constexpr auto field_table = make_field_table<M>(NumbersIn<Schema::all_fields<M>()>());

template <class M>
constexpr Descriptor make_descriptor(std::string_view name) {
  static_assert((Schema::common_fields<M>() & ~Schema::all_fields<M>()) == 0,
                "a common field is not declared");
  Descriptor type;
  type.name = name;
  type.fields = field_table<M>;
  type.internal.id = message_id<M>();
  type.internal.common_slots = std::popcount(Schema::common_fields<M>());
  type.internal.extra_slots = first_rare_slot;
  type.internal.field_tied_to_origin = field_tied_to_origin<M>;
  type.internal.lists = list_fields_of<M>;
  std::uint8_t position = 0;
  for (const FieldDescriptor& field : field_table<M>) {
    type.internal.positions[field.number] = ++position;
    if (field.internal.slot < 0) {
      type.internal.extra_slots = static_cast<std::uint8_t>(1 - field.internal.slot);
    }
  }
  return type;
}

}  // namespace

#define ONNXWIRE_DESCRIBE(Type, name) make_descriptor<Type>(name),
constinit const Descriptor descriptors[message_count] = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_DESCRIBE)};
#undef ONNXWIRE_DESCRIBE

}  // namespace detail

#define ONNXWIRE_DEFINE_DESCRIPTOR(Type, name)              \
  const Descriptor& Type::descriptor() noexcept {           \
    return detail::descriptors[detail::message_id<Type>()]; \
  }
ONNXWIRE_ALL_MESSAGES(ONNXWIRE_DEFINE_DESCRIPTOR)
#undef ONNXWIRE_DEFINE_DESCRIPTOR

std::span<const Descriptor> all_descriptors() noexcept { return detail::descriptors; }

const FieldDescriptor* Descriptor::find_field(std::string_view field_name) const noexcept {
  for (const FieldDescriptor& field : fields) {
    if (field.name == field_name) return &field;
  }
  return nullptr;
}

}  // namespace onnxwire
