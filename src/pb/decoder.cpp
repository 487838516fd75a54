#include "pb/decoder.hpp"

#include "base/place.hpp"
#include "base/utf8.hpp"
#include "decode/wire_rules.hpp"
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
    : family_(family),
      input_(input.view()),
      owner_(detail::Access::owner_of(input)),
      origin_(origin),
      limits_(limits),
      max_length_size_(max_length_size_for(input.size())),
      pool_(input.size()),
      read_ahead_(owner_ != nullptr && !owner_->mapped_bytes().empty() ? input_ : ""),
      evicted_to_(input_.data()) {}

Result<void> Decoder::merge_into(MessageLite& message) {
  ONNXWIRE_TRY(check_depth_option(limits_.max_depth));
  const char* const end = input_.data() + input_.size();
  if (read_fields(message, input_.data(), end, limits_.max_depth) == nullptr) return error();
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
          &Decoder::read_fields};
}

ONNXWIRE_ALWAYS_INLINE MessageLite& Decoder::child_for(MessageLite& message, const Row& row,
                                                       std::string_view rest) {
  const auto make = [this, id = static_cast<MessageId>(row.child_id), size = row.child_size] {
    spent_ += size;
    return family_.construct(id, pool_.take(size));
  };
  if (!row.field.repeated) {
    MessageLite*& child = open_slot<ChildSlot>(message, row.index).message;
    if (child == nullptr) child = make();
    mark_present(message, row.field);
    return *child;
  }
  auto& list = open_slot<PointerList>(message, row.index);
  if (Access::block(list) == nullptr) start_message_list(list, run_length(rest), pool_);
  spent_ += 2 * sizeof(void*);
  void* cleared = Access::reuse(list);
  auto& child =
      *static_cast<MessageLite*>(cleared != nullptr ? cleared : Access::push(list, make()));
  if (row.is_tied_to_origin && origin_ != nullptr) {
    spent_ += (list.size() == 1 ? 2 : 1) * sizeof(Rarities);
    set_origin(message, origin_);
    set_origin(child, origin_);
  }
  return child;
}

MessageLite& Decoder::child_for_stream(MessageLite& message, const FieldDescriptor& field) {
  return child_for(message, row_of(message, field), {});
}

ONNXWIRE_ALWAYS_INLINE void Decoder::set_text(TextSlot& text, std::string_view bytes) {
  if (!Access::is_made(text)) {
    spent_ += sizeof(std::string) + sizeof(Provenance);
    Access::hold_pooled(text, new (pool_.take(whole_words(sizeof(std::string)))) std::string);
  }
  fill_text(*text.edit(), bytes);
}

ONNXWIRE_ALWAYS_INLINE void Decoder::add_text(MessageLite& message, const Row& row,
                                              std::string_view bytes, std::string_view rest) {
  if (row.field.repeated) {
    auto& list = open_slot<PointerList>(message, row.index);
    if (Access::block(list) == nullptr) start_text_list(list, run_length(rest), pool_);
    spent_ += sizeof(std::string) + sizeof(void*);
    void* text = Access::reuse(list);
    if (text == nullptr) text = Access::push(list, new std::string);
    return fill_text(*static_cast<std::string*>(text), bytes);
  }
  set_text(open_slot<TextSlot>(message, row.index), bytes);
  mark_present(message, row.field);
}

ONNXWIRE_ALWAYS_INLINE void Decoder::add_number(NumberList& list, FieldType type, Slot value,
                                                std::string_view rest) {
  const std::size_t width = element_size(type);
  if (Access::block(list) == nullptr) start_list(list, width, run_length(rest), pool_);
  spent_ += width;
  store_element(type, Access::extend(list, width, 1), 0, value);
}

ONNXWIRE_ALWAYS_INLINE const char* Decoder::read_known(MessageLite& message, const Row& row,
                                                       Token token, const char* at, const char* end,
                                                       int depth) {
  const FieldDescriptor& field = row.field;
  const std::string_view rest(at, static_cast<std::size_t>(end - at));
  bool read = true;
  if (field.type == FieldType::message) {
    MessageLite& child = child_for(message, row, rest);
    read = (depth != 0 ? (this->*row.read_child)(child, token.payload.data(), token.end, depth - 1)
                       : fail_too_deep(at)) != nullptr;
  } else if (row.is_raw_data) {
    read_weights(open_slot<WeightSlot>(message, row.index), token.payload);
    mark_present(message, field);
  } else if (is_text(field.type)) {
    add_text(message, row, token.payload, rest);
    read = !family_.proto3 || has_valid_text(field, token.payload, at);
  } else if (is_packed_run(field, token)) {
    read = read_packed(open_slot<NumberList>(message, row.index), field, token.payload, at);
  } else {
    narrow_value(field, token);
    if (is_unlisted_value(field, token) && !family_.proto3)
      return read_unknown(message, token, at, end, depth);
    if (field.repeated) {
      add_number(open_slot<NumberList>(message, row.index), field.type, token.value, rest);
    } else {
      open_slot<NumberSlot>(message, row.index).bits = token.value;
      mark_present(message, field);
    }
  }
  return read && within_budget(at) ? token.end : fail_within(message, field);
}

const char* Decoder::read_known_by_call(MessageLite& message, const Row& row, const Token& token,
                                        const char* at, const char* end, int depth) {
  return read_known(message, row, token, at, end, depth);
}

const char* Decoder::read_one_field(MessageLite& message, const char* at, const char* end,
                                    int depth) {
  const Token token = wire::read_token(at, end, max_length_size_);
  const FieldDescriptor* const field = field_for(type_of(message), token);
  if (field == nullptr || token.fault != wire::Fault::none) {
    return read_unknown(message, token, at, end, depth);
  }
  return read_known_by_call(message, row_of(message, *field), token, at, end, depth);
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
    if (at == end || at == nullptr) return false;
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
  read_ahead_.reading_to(at);
  while (at != end && at != nullptr) {
    const char* const start = at;
    if constexpr (is_frequent<M>) {
      read_each_expected<M>(message, at, end, depth, NumbersIn<Schema::all_fields<M>()>());
    }
    if (at == start) at = read_one_field(message, at, end, depth);
  }
  return at;
}

const char* Decoder::read_fields(MessageLite& message, const char* at, const char* end, int depth) {
#define ONNXWIRE_READER(Type, name) &Decoder::read_fields_of<Type>,
  static constexpr ReadFields by_id[] = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_READER)};
#undef ONNXWIRE_READER
  return (this->*by_id[Access::id(message)])(message, at, end, depth);
}

void Decoder::read_weights(WeightSlot& weights, std::string_view bytes) {
  if (owner_ == nullptr || bytes.size() < shortest_left_in_file) {
    return set_text(Access::as_text(weights), bytes);
  }
  spent_ += sizeof(FileRange) + sizeof(Provenance);
  set_from_file(weights, detail::Access::share(bytes, owner_), &pool_);
  const char* const landing = bytes.data() + bytes.size();
  if (bytes.size() >= os::ReadAhead::long_hop) read_ahead_.hopped_to(landing);
  evict_to(landing);
}

void Decoder::evict_to(const char* position) {
  if (owner_ != nullptr)
    evictor_.done_with({std::exchange(evicted_to_, position), position}, owner_);
}

bool Decoder::read_packed(NumberList& list, const FieldDescriptor& field, std::string_view payload,
                          const char* at) {
  const std::size_t width = element_size(field.type);
  read_ahead_.reading_to(payload.data() + payload.size());
  wire::VarintCensus census = {payload.size() / width, payload.size() % width == 0};
  if (is_varint(field.type)) census = wire::survey_varints(payload);
  if (!census.valid) return fail(malformed_error(bad_packed_element), at) != nullptr;
  if (census.count == 0) return true;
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
  evict_to(payload.data());
  return true;
}

const char* Decoder::read_unknown(MessageLite& message, Token token, const char* at,
                                  const char* end, int depth) {
  std::string field;  // Part of one would be malformed.
  OpenGroups groups;
  for (;; at = token.end, token = wire::read_token(at, end, max_length_size_)) {
    if (token.fault != wire::Fault::none) return fail_token(token, at, depth);
    if (groups.would_exceed(depth, token)) return fail_too_deep(at);
    if (const char* fault = groups.take(token)) return fail(malformed_error(fault), at);
    char header[longest_token_header];
    field.append(header, write_unknown_header(header, token)).append(unknown_body(token));
    if (groups.empty()) break;
    if (token.end == end) return fail(malformed_error(endless_group), end);
  }
  spent_ += Access::rarities(message) == nullptr ? sizeof(Rarities) : 0;
  std::string& kept = *message.mutable_unknown_fields();
  if (kept.empty()) {
    kept = std::move(field);
  } else {
    kept += field;
  }
  return token.end;
}

bool Decoder::has_valid_text(const FieldDescriptor& field, std::string_view text, const char* at) {
  if (!family_.proto3 || field.type != FieldType::string || is_utf8(text)) return true;
  return fail(malformed_error("a string is not UTF-8, as proto3 demands"), at) != nullptr;
}

/// The default limit follows the input, which a stream reveals only as it goes.
bool Decoder::raise_budget(const char* at) {
  budget_ = limits_.max_memory.value_or(default_memory_budget(input_offset_ + input_.size()));
  return spent_ <= budget_ || fail(memory_limit_error(budget_), at) != nullptr;
}

const char* Decoder::fail(const Error& error, const char* at) {
  error_ = error;
  error_offset_ = input_offset_ + static_cast<std::size_t>(at - input_.data());
  return nullptr;
}

const char* Decoder::fail_too_deep(const char* at) {
  return fail(too_deep_error(limits_.max_depth), at);
}

const char* Decoder::fail_token(const Token& token, const char* at, int depth) {
  if (token.fault != wire::Fault::cut_short || depth != limits_.max_depth) {
    return fail(malformed_error(wire::describe(token.fault)), at);
  }
  return fail(truncated_error(input_offset_ + input_.size(), token.missing_bytes()), at);
}

const char* Decoder::fail_within(const MessageLite& message, const FieldDescriptor& field) {
  std::optional<std::size_t> index;
  if (field.repeated && !is_number(field.type)) index = list_size(message, field) - 1;
  std::string path;
  extend_path(path, field.name, index);
  extend_path(path, error_path_);
  error_path_ = std::move(path);
  return nullptr;
}

Error Decoder::error() const {
  return {error_->code(), error_->cause(), error_offset_, error_path_};
}

}  // namespace onnxwire::detail::pb
