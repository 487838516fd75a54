#include "decode/decoder.hpp"

#include <algorithm>
#include <cstring>

#include "decode/decode.hpp"
#include "decode/fast_paths.hpp"

namespace onnxwire::detail {

Result<void> Decoder::merge_into(Message& message) {
  if (!arena_.try_keep(owner_)) return no_memory_error(arena_, budget_);
  const char* end = input_.data() + input_.size();
  if (fast_path::read_message(*this, message, input_.data(), end, max_depth_) == nullptr) {
    return error();
  }
  return {};
}

ONNXWIRE_ALWAYS_INLINE std::size_t Decoder::count_of(const Message& message, const Row& field) {
  return count_in(slot_of(message, field));
}

ONNXWIRE_ALWAYS_INLINE bool Decoder::store_slot(Message& message, const Row& field, Slot value,
                                                const char* at) {
  Slot* slot = try_open_slot(arena_, message, field.internal.slot);
  if (slot == nullptr || (value == 0 && !is_number(field.type)))
    return fail_for_memory(at) != nullptr;
  if (field.repeated)
    return try_append(arena_, *slot, field.type, value) || fail_for_memory(at) != nullptr;
  *slot = value;
  mark_present(message, field);
  return true;
}

ONNXWIRE_ALWAYS_INLINE Message* Decoder::open_child(Message& message, const Row& field,
                                                    std::string_view rest) {
  Slot child = field.repeated ? 0 : slot_of(message, field);
  if (child == 0) child = slot_for(try_new_message(arena_, *field.message_type));
  return store_slot(message, field, child, rest.data()) ? address_in<Message>(child) : nullptr;
}

ONNXWIRE_ALWAYS_INLINE const char* Decoder::read_fields(Message& child, const Row& /*field*/,
                                                        const char* at, const char* end,
                                                        int depth) {
  return fast_path::read_message(*this, child, at, end, depth);
}

ONNXWIRE_ALWAYS_INLINE bool Decoder::store_text(Message& message, const Row& field,
                                                std::string_view text, std::string_view rest) {
  return store_slot(message, field, view_text(text), rest.data());
}

ONNXWIRE_ALWAYS_INLINE bool Decoder::store_number(Message& message, const Row& field, Slot value,
                                                  std::string_view rest) {
  return store_slot(message, field, value, rest.data());
}

ONNXWIRE_ALWAYS_INLINE const char* Decoder::read_run(Message& message, const Row& field,
                                                     const char* at, const char* end) {
  const unsigned tag =
      wire::make_tag(static_cast<std::uint32_t>(field.number), wire_type_of(field.type));
  if (field.type == FieldType::message || at == end || tag >= 0x80 || wire::byte_at(at) != tag)
    return at;
  Slot* list = try_open_slot(arena_, message, field.internal.slot);
  return list != nullptr ? fast_path::read_run(*this, *list, field.type, tag, at, end) : at;
}

/// A stride at a time, so that a large field never has many pages resident.
wire::VarintCensus Decoder::survey_varints(std::string_view payload) {
  wire::VarintCensus census;
  while (!payload.empty() && census.valid) {
    std::size_t size = std::min(payload.size(), os::paging_stride / 4);
    const std::size_t farthest = std::min(payload.size(), size + wire::max_varint_size);
    while (size < farthest && wire::byte_at(&payload[size - 1]) >= 0x80) ++size;
    census += wire::survey_varints(payload.substr(0, size));
    os::done_with(payload.substr(0, size), owner_);
    payload.remove_prefix(size);
  }
  return census;
}

bool Decoder::store_packed(Message& message, const Row& field, std::string_view payload,
                           const wire::VarintCensus& census, const char* at) {
  Slot* list = try_open_slot(arena_, message, field.internal.slot);
  if (list == nullptr) return fail_for_memory(at) != nullptr;

  // Shorter runs of varints are expanded at once, which costs less than remembering them.
  constexpr std::size_t lazy_varints_size = 256;
  const bool worth_leaving = !is_varint(field.type) || payload.size() >= lazy_varints_size;
  if (field.packed && worth_leaving && *list == 0) {
    const bool canonical =
        field.type == FieldType::int32 ? census.canonical_int32 : census.canonical;
    *list = view_packed(field.type, payload, census.count, canonical);
    return *list != 0 || fail_for_memory(at) != nullptr;
  }

  reading_to(payload.data() + payload.size());
  void* added = try_extend(arena_, *list, element_size(field.type), census.count);
  if (added == nullptr) return fail_for_memory(at) != nullptr;
  unpack(field.type, payload, added, census.count);
  return true;
}

Slot Decoder::view_packed(FieldType type, std::string_view payload, std::size_t count,
                          bool canonical) {
  if (!is_varint(type) && payload.size() >= os::ReadAhead::long_hop) hop_over(payload);
  return try_view_packed(arena_, type, {count, {payload.data(), payload.size(), owner_}},
                         canonical);
}

const char* Decoder::read_unknown(Message& message, const wire::Token& token, const char* at,
                                  const char* end, int depth) {
  Slot* pieces = try_open_slot(arena_, message, -unknown_pieces);
  if (pieces == nullptr) return fail_for_memory(at);
  Additions additions(*pieces);  // Part of a field would be malformed.
  const auto keep = [&](const UnknownToken& unknown, std::string_view whole) {
    return keep_unknown(*pieces, unknown, whole) || fail_for_memory(whole.data()) != nullptr;
  };
  const char* const next = read_unknown_tokens(token, at, end, depth, keep);
  if (next != nullptr) additions.keep();
  return next;
}

/// It keeps a view of `whole`, if that is already as libprotobuf would write it.
bool Decoder::keep_unknown(Slot& pieces, const UnknownToken& token, std::string_view whole) {
  const std::string_view header = token.header();
  const std::string_view body = token.body();
  const auto keep = [&](Slot piece) {
    return piece != 0 && try_append(arena_, pieces, FieldType::bytes, piece);
  };
  if (whole.substr(0, whole.size() - body.size()) == header) return keep(view_text(whole));
  auto* copy = static_cast<char*>(arena_.try_allocate(header.size()));
  if (copy == nullptr) return false;
  std::memcpy(copy, header.data(), header.size());
  return keep(try_view_text(arena_, {copy, header.size()}, nullptr)) &&
         (body.empty() || keep(view_text(body)));
}

Slot Decoder::view_long_text(std::string_view text) {
  if (text.size() >= os::ReadAhead::long_hop) hop_over(text);
  // A short text comes here for its wide address. Copies must not keep the input alive for it.
  return try_view_as_long_text(arena_, text, text.size() >= long_text_size ? owner_ : nullptr);
}

void Decoder::hop_over(std::string_view payload) {
  read_ahead_.hopped_to(payload.data() + payload.size());
}

const char* Decoder::fail_for_memory(const char* at) {
  return fail(no_memory_error(arena_, budget_), at);
}

template const char* DecodingRules<Decoder, Message>::read_by_rules(Message&, const char*,
                                                                    const char*, int);

}  // namespace onnxwire::detail
