// The types that models have by the thousand, whose common fields the encoder's fast half writes in
// straight-line code. Between two of those, one test tells whether a rare field has to go there.
#pragma once

#include <bit>
#include <type_traits>

#include "message/slots.hpp"

namespace onnxwire::detail::fast_path {

/// What `pick` gives for the message's type if that is a frequent one, and `otherwise` if not.
template <class Function, class Pick>
Function for_frequent_type(const Message& message, Function otherwise, Pick pick) {
  return [&]<class... M>(TypeList<M...> /*types*/) {
    const std::size_t id = type_id_of(message);
    static_cast<void>((... || (id == std::integral_constant<std::size_t, message_id<M>()>() &&
                               (otherwise = pick(std::type_identity<M>()), true))));
    return otherwise;
  }(FrequentTypes());
}

/// The numbers of the common fields, from the last to the first.
template <class M>
using Descending = NumbersDownIn<Schema::common_fields<M>()>;

/// No field has the number zero, so in a set of fields that bit stands for the unknown ones.
inline constexpr FieldSet unknown_bit = field_set(0);

/// The rare fields between common field `Number` and the common field before it.
template <class M, int Number>
constexpr FieldSet rare_before() {
  constexpr FieldSet lower = field_set(Number) - 1;
  constexpr FieldSet up_to_previous = std::bit_ceil((Schema::common_fields<M>() & lower) + 1) - 1;
  return Schema::all_fields<M>() & lower & ~up_to_previous;
}

/// The rare fields after the last common one, and the unknown fields.
template <class M>
constexpr FieldSet rare_at_end() {
  return ~(std::bit_floor(Schema::common_fields<M>()) * 2 - 1) | unknown_bit;
}

template <class M, int... RareList>
ONNXWIRE_NEVER_INLINE FieldSet fields_in_extras(const Slot* extras,
                                                std::integer_sequence<int, RareList...> /*all*/) {
  const auto bit_for = [extras](SlotIndex index, int number) {
    return FieldSet{extras[-index] != 0} << number;
  };
  return ((static_cast<FieldSet>(extras[displaced_head]) | bit_for(-unknown_pieces, 0)) | ... |
          bit_for(std::integral_constant<SlotIndex, Schema::field<M, RareList>().internal.slot>(),
                  RareList));
}

/// The singular fields that are present, and the rare lists and unknown fields that exist.
template <class M>
ONNXWIRE_ALWAYS_INLINE FieldSet marked_fields(const Message& message) {
  const Slot* extras = Storage::extras(message);
  if (extras == nullptr) [[likely]]
    return Storage::present(message);
  constexpr FieldSet rare_lists = list_fields_of<M> & ~Schema::common_fields<M>();
  return fields_in_extras<M>(extras, NumbersIn<rare_lists>());
}

}  // namespace onnxwire::detail::fast_path
