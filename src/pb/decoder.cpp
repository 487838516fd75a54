#include "pb/decoder.hpp"

#include "base/utf8.hpp"
#include "pb/lists.hpp"
#include "pb/weights.hpp"
#include "wire/packed.hpp"

namespace onnxwire::detail::pb {
namespace {

using wire::Token;
using wire::WireType;

/// Shorter weights cost less to copy than to find again.
constexpr std::size_t shortest_left_in_file = 64;

/// `wire::read_token` for a whole token that has `Tag` in its shortest form. False for any other.
template <std::uint32_t Tag>
ONNXWIRE_ALWAYS_INLINE bool match_token(Token& token, const char* at, const char* end) {
  constexpr auto type = static_cast<WireType>(Tag & 7);
  if constexpr (Tag < 0x80) {
    if (wire::byte_at(at++) != Tag) return false;
  } else {
    if (wire::byte_at(at++) != (Tag % 0x80 | 0x80) || at == end ||
        wire::byte_at(at++) != Tag / 0x80)
      return false;
  }
  token.number = Tag >> 3;
  token.type = type;
  if constexpr (type == WireType::fixed32) {
    if (end - at < 4) return false;
    token.value = load_little<std::uint32_t>(at);
    token.end = at + 4;
  } else if constexpr (type == WireType::varint) {
    token.end = wire::read_varint(at, end, token.value);
  } else {
    static_assert(type == WireType::delimited);
    at = wire::read_varint(at, end, token.value, wire::protobuf_length_size);
    if (at == nullptr || token.value > static_cast<std::uint64_t>(end - at)) return false;
    token.payload = {at, static_cast<std::size_t>(token.value)};
    token.end = at + token.value;
    return true;
  }
  return token.end != nullptr;
}

template <class S>
ONNXWIRE_ALWAYS_INLINE S& open_slot(MessageLite& message, std::size_t index) {
  return const_cast<S&>(slot_at<S>(message, index));
}

/// A guess at how many fields with the same tag `rest` starts with. It is never zero.
ONNXWIRE_ALWAYS_INLINE int run_length(std::string_view rest) {
  constexpr int longest_run = 256;
  constexpr std::uint64_t longest_hop = 4096;
  if (rest.empty() || wire::byte_at(rest.data()) >= 0x80) return 1;
  const char* at = rest.data();
  const char* const end = at + rest.size();
  const char tag = *at;
  const auto type = static_cast<WireType>(tag & 7);
  int count = 0;
  while (count < longest_run && at != end && *at == tag) {
    ++count;
    std::uint64_t size = sizeof(float);
    at = type == WireType::fixed32 ? at + 1 : wire::read_varint(at + 1, end, size);
    if (type == WireType::varint) size = 0;
    if (at == nullptr || size > std::min(longest_hop, static_cast<std::uint64_t>(end - at))) break;
    at += size;
  }
  return count;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const CodePoint next = first_code_point(text);
    if (!next.valid) return false;
    text.remove_prefix(next.size);
  }
  return true;
}

/// Makes the string anew unless its memory will do. `assign` would leave room to grow, and take
/// longer.
ONNXWIRE_ALWAYS_INLINE void fill_text(std::string& text, std::string_view bytes) {
  if (text.capacity() > std::string().capacity() && bytes.size() <= text.capacity()) [[unlikely]] {
    text.assign(bytes);
    return;
  }
  const auto leave_empty = [](std::string* place) { new (place) std::string; };
  std::destroy_at(&text);
  std::unique_ptr<std::string, decltype(leave_empty)> if_it_throws(&text, leave_empty);
  new (&text) std::string(bytes.data(), bytes.size());
  static_cast<void>(if_it_throws.release());
}

}  // namespace

Decoder::Decoder(const Family& family, const Bytes& input, const DecodeLimits& limits,
                 Shared* origin) noexcept
    : DecodingRules(input, limits.max_depth),
      family_(family),
      origin_(origin),
      max_memory_(limits.max_memory),
      pool_(input.size()),
      done_to_(input_.data()) {}

Result<void> Decoder::merge_into(MessageLite& message) {
  ONNXWIRE_TRY(check_depth_option(max_depth_));
  const char* const end = input_.data() + input_.size();
  if (read_any_fields(message, input_.data(), end, max_depth_) == nullptr) return error();
  return {};
}

Decoder::Row Decoder::row_of(const MessageLite& message, const FieldDescriptor& field) {
  const Descriptor& type = type_of(message);
  const Descriptor* const child = field.message_type;
  return {field,
          type.internal.positions[field.number] - 1U,
          is_raw_data(message, field),
          field.number == type.internal.field_tied_to_origin,
          child != nullptr ? child->internal.id : std::uint8_t{0},
          child != nullptr ? size_of(*child) : 0,
          &Decoder::read_any_fields};
}

ONNXWIRE_ALWAYS_INLINE MessageLite* Decoder::new_child(const Row& row) {
  spent_ += row.child_size;
  return family_.construct(static_cast<MessageId>(row.child_id), pool_.take(row.child_size));
}

ONNXWIRE_ALWAYS_INLINE MessageLite* Decoder::open_child(MessageLite& message, const Row& row,
                                                        std::string_view rest) {
  if (!row.field.repeated) {
    MessageLite*& child = open_slot<ChildSlot>(message, row.index).message;
    if (child == nullptr) child = new_child(row);
    mark_present(message, row.field);
    return within_budget(rest.data()) ? child : nullptr;
  }
  auto& list = open_slot<PointerList>(message, row.index);
  if (Access::block(list) == nullptr) start_message_list(list, run_length(rest), pool_);
  spent_ += 2 * sizeof(void*);
  void* cleared = Access::reuse(list);
  auto& child =
      *static_cast<MessageLite*>(cleared != nullptr ? cleared : Access::push(list, new_child(row)));
  if (row.is_tied_to_origin && origin_ != nullptr) {
    spent_ += (list.size() == 1 ? 2 : 1) * sizeof(Extras);
    if (list.size() == 1) tensors_with_entries_.push_back(&message);
    set_origin(message, origin_);
    set_origin(child, origin_);
  }
  return within_budget(rest.data()) ? &child : nullptr;
}

ONNXWIRE_ALWAYS_INLINE const char* Decoder::read_fields(MessageLite& child, const Row& row,
                                                        const char* at, const char* end,
                                                        int depth) {
  return (this->*row.read_child)(child, at, end, depth);
}

ONNXWIRE_ALWAYS_INLINE void Decoder::set_text(TextSlot& text, std::string_view bytes) {
  if (!Access::is_made(text)) {
    spent_ += sizeof(std::string) + sizeof(Provenance);
    Access::hold_pooled(text, new (pool_.take(whole_words(sizeof(std::string)))) std::string);
  }
  fill_text(*text.edit(), bytes);
}

ONNXWIRE_ALWAYS_INLINE bool Decoder::store_text(MessageLite& message, const Row& row,
                                                std::string_view text, std::string_view rest) {
  if (row.field.repeated) {
    auto& list = open_slot<PointerList>(message, row.index);
    if (Access::block(list) == nullptr) start_text_list(list, run_length(rest), pool_);
    spent_ += sizeof(std::string) + sizeof(void*);
    void* element = Access::reuse(list);
    if (element == nullptr) element = Access::push(list, new std::string);
    fill_text(*static_cast<std::string*>(element), text);
  } else if (row.is_raw_data) {
    if (!read_weights(open_slot<WeightSlot>(message, row.index), text)) return false;
  } else {
    set_text(open_slot<TextSlot>(message, row.index), text);
  }
  if (!row.field.repeated) mark_present(message, row.field);
  return (!family_.proto3 || has_valid_text(row.field, text, rest.data())) &&
         within_budget(rest.data());
}

ONNXWIRE_ALWAYS_INLINE bool Decoder::store_number(MessageLite& message, const Row& row, Slot value,
                                                  std::string_view rest) {
  if (!row.field.repeated) {
    open_slot<NumberSlot>(message, row.index).bits = value;
    mark_present(message, row.field);
    return true;
  }
  auto& list = open_slot<NumberList>(message, row.index);
  const std::size_t width = element_size(row.field.type);
  if (Access::block(list) == nullptr) start_list(list, width, run_length(rest), pool_);
  spent_ += width;
  store_element(row.field.type, Access::extend(list, width, 1), 0, value);
  return within_budget(rest.data());
}

const char* Decoder::read_one_field(MessageLite& message, const char* at, const char* end,
                                    int depth) {
  return read_by_rules(message, at, end, depth);
}

const char* Decoder::read_known_by_call(MessageLite& message, const Row& row, const Token& token,
                                        const char* at, const char* end, int depth) {
  return read_known(message, row, token, at, end, depth);
}

MessageLite* Decoder::enter_child_by_call(MessageLite& message, const FieldDescriptor& field,
                                          const char* at, int depth) {
  return enter_child(message, row_of(message, field), {at, at}, depth);
}

template <class M, int Number>
ONNXWIRE_ALWAYS_INLINE bool Decoder::read_expected(MessageLite& message, const char*& at,
                                                   const char* end, int depth) {
  static constexpr FieldDescriptor field = Schema::field<M, Number>();
  using Child = std::conditional_t<field.type == FieldType::message, FieldTypeOf<M, Number>, M>;
  static constexpr Row row = {field,
                              slot_index_of<M>(Number),
                              is_raw_data(message_id<M>(), field),
                              Number == field_tied_to_origin<M>,
                              message_id<Child>(),
                              size_with(std::popcount(Schema::all_fields<Child>())),
                              &Decoder::read_fields_of<Child>};
  for (Token token; match_token<tag_of(field)>(token, at, end);) {
    if constexpr ((Schema::common_fields<M>() & field_set(Number)) != 0) {
      at = read_known(message, row, token, at, end, depth);
    } else {
      at = read_known_by_call(message, row, token, at, end, depth);
    }
    if (at == nullptr) return fail_within_last(message, field) != nullptr;
    if (at == end) return false;
    if (!field.repeated) break;
  }
  return true;
}

template <class M, int... Number>
ONNXWIRE_ALWAYS_INLINE void Decoder::read_each_expected(
    MessageLite& message, const char*& at, const char* end, int depth,
    std::integer_sequence<int, Number...> /*all*/) {
  static_cast<void>((... && read_expected<M, Number>(message, at, end, depth)));
}

template <class M>
ONNXWIRE_NEVER_INLINE const char* Decoder::read_fields_of(MessageLite& message, const char* at,
                                                          const char* end, int depth) {
  if constexpr (!is_tiny<M> && !is_one_of<M, TypeProto, StringStringEntryProto>) reading_to(at);
  while (at != end && at != nullptr) {
    const char* const start = at;
    if constexpr (is_frequent<M>) {
      read_each_expected<M>(message, at, end, depth, NumbersIn<Schema::all_fields<M>()>());
    }
    if (at == start) at = read_by_rules(message, at, end, depth);
  }
  return at;
}

const char* Decoder::read_any_fields(MessageLite& message, const char* at, const char* end,
                                     int depth) {
#define ONNXWIRE_READER(Type, name) &Decoder::read_fields_of<Type>,
  static constexpr ReadFields by_id[] = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_READER)};
#undef ONNXWIRE_READER
  return (this->*by_id[Access::id(message)])(message, at, end, depth);
}

bool Decoder::read_weights(WeightSlot& weights, std::string_view bytes) {
  if (owner_ == nullptr || bytes.size() < shortest_left_in_file) {
    set_text(Access::as_text(weights), bytes);
    return true;
  }
  spent_ += sizeof(FileRange) + sizeof(Provenance);
  const Result<void> set = set_from_file(weights, detail::Access::share(bytes, owner_), &pool_);
  if (!set) return fail(set.error(), bytes.data()) != nullptr;
  const char* const landing = bytes.data() + bytes.size();
  if (bytes.size() >= os::ReadAhead::long_hop) read_ahead_.hopped_to(landing);
  done_up_to(landing);
  return true;
}

void Decoder::done_up_to(const char* position) {
  os::done_with({std::exchange(done_to_, position), position}, owner_);
}

bool Decoder::store_packed(MessageLite& message, const Row& row, std::string_view payload,
                           const wire::VarintCensus& census, const char* at) {
  const FieldDescriptor& field = row;
  auto& list = open_slot<NumberList>(message, row.index);
  const std::size_t width = element_size(field.type);
  reading_to(payload.data() + payload.size());
  if (census.count >
      std::min(longest_list - static_cast<std::size_t>(list.size()), PTRDIFF_MAX / width)) {
    return fail(Error(ErrorCode::too_large, "a list has more elements than an int counts"), at) !=
           nullptr;
  }
  if (!field.packed) spent_ += width * census.count;
  if (!within_budget(at)) return false;

  if (Access::block(list) == nullptr)
    start_list(list, width, static_cast<int>(census.count), pool_);
  void* added = Access::extend(list, width, census.count);
  unpack(field.type, payload, added, census.count);
  done_up_to(payload.data());
  return true;
}

const char* Decoder::read_unknown(MessageLite& message, const Token& token, const char* at,
                                  const char* end, int depth) {
  std::string field;  // Part of one would be malformed.
  const auto keep = [&field](const UnknownToken& unknown, std::string_view /*whole*/) {
    field.append(unknown.header()).append(unknown.body());
    return true;
  };
  const char* const next = read_unknown_tokens(token, at, end, depth, keep);
  if (next == nullptr) return nullptr;
  spent_ += Access::extras(message) == nullptr ? sizeof(Extras) : 0;
  std::string& kept = *message.mutable_unknown_fields();
  if (kept.empty()) {
    kept = std::move(field);
  } else {
    kept += field;
  }
  return next;
}

bool Decoder::has_valid_text(const FieldDescriptor& field, std::string_view text, const char* at) {
  if (!family_.proto3 || field.type != FieldType::string || is_utf8(text)) return true;
  return fail_malformed("a string is not UTF-8, as proto3 demands", at) != nullptr;
}

/// The default limit follows the input, which a stream reveals only as it goes.
bool Decoder::raise_budget(const char* at) {
  budget_ = max_memory_.value_or(default_memory_budget(input_offset_ + input_.size()));
  return spent_ <= budget_ || fail(memory_limit_error(budget_), at) != nullptr;
}

const char* Decoder::fail_within_last(const MessageLite& message, const FieldDescriptor& field) {
  return fail_within(field, field.repeated ? count_of(message, field) - 1 : 0);
}

}  // namespace onnxwire::detail::pb
