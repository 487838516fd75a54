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

/// `wire::read_token`, with a shortcut for a whole varint or delimited field of a low number.
ONNXWIRE_ALWAYS_INLINE Token next_token(const char* at, const char* end,
                                        std::size_t max_length_size) {
  std::uint64_t tag = 0;
  const char* next = wire::read_varint(at, end, tag, wire::max_tag_size);
  if (next != nullptr && tag >= 8 && tag < 256 && (tag & 5) == 0) [[likely]] {
    Token token;
    token.number = static_cast<std::uint32_t>(tag >> 3);
    token.type = static_cast<WireType>(tag & 7);
    const bool delimited = token.type == WireType::delimited;
    next = wire::read_varint(next, end, token.value,
                             delimited ? max_length_size : wire::max_varint_size);
    const std::uint64_t size = delimited ? token.value : 0;
    if (next != nullptr && size <= static_cast<std::uint64_t>(end - next)) [[likely]] {
      token.payload = {next, static_cast<std::size_t>(size)};
      token.end = next + size;
      return token;
    }
  }
  return wire::read_token(at, end, max_length_size);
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

/// `assign` would leave room to grow, and take longer.
ONNXWIRE_ALWAYS_INLINE void fill_text(std::string& text, std::string_view bytes) {
  if (bytes.size() <= text.capacity()) {
    text.clear();
    text.append(bytes);
  } else {
    text = std::string(bytes);
  }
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

ONNXWIRE_ALWAYS_INLINE MessageLite& Decoder::child_for(MessageLite& message,
                                                       const FieldDescriptor& field,
                                                       std::string_view rest) {
  const auto make = [&] {
    const Descriptor& type = *field.message_type;
    spent_ += size_of(type);
    return family_.construct(static_cast<MessageId>(type.internal.id), pool_.take(size_of(type)));
  };
  if (!field.repeated) {
    MessageLite*& child = slot<ChildSlot>(message, field).message;
    if (child == nullptr) child = make();
    mark_present(message, field);
    return *child;
  }
  auto& list = slot<PointerList>(message, field);
  if (Access::block(list) == nullptr) start_message_list(list, run_length(rest), pool_);
  spent_ += 2 * sizeof(void*);
  void* cleared = Access::reuse(list);
  auto& child =
      *static_cast<MessageLite*>(cleared != nullptr ? cleared : Access::push(list, make()));
  if (origin_ != nullptr && field.number == type_of(message).internal.field_tied_to_origin) {
    spent_ += (list.size() == 1 ? 2 : 1) * sizeof(Rarities);
    set_origin(message, origin_);
    set_origin(child, origin_);
  }
  return child;
}

MessageLite& Decoder::child_for_stream(MessageLite& message, const FieldDescriptor& field) {
  return child_for(message, field, {});
}

ONNXWIRE_ALWAYS_INLINE std::string& Decoder::text_for(MessageLite& message,
                                                      const FieldDescriptor& field,
                                                      std::string_view rest) {
  if (field.repeated) {
    auto& list = slot<PointerList>(message, field);
    if (Access::block(list) == nullptr) start_text_list(list, run_length(rest), pool_);
    spent_ += sizeof(std::string) + sizeof(void*);
    void* cleared = Access::reuse(list);
    return *static_cast<std::string*>(cleared != nullptr ? cleared
                                                         : Access::push(list, new std::string));
  }
  auto& text = slot<TextSlot>(message, field);
  if (!Access::is_made(text)) {
    spent_ += sizeof(std::string) + sizeof(Provenance);
    Access::hold_pooled(text, new (pool_.take(whole_words(sizeof(std::string)))) std::string);
  }
  mark_present(message, field);
  return *text.edit();
}

ONNXWIRE_ALWAYS_INLINE void Decoder::add_number(NumberList& list, FieldType type, Slot value,
                                                std::string_view rest) {
  const std::size_t width = element_size(type);
  if (Access::block(list) == nullptr) start_list(list, width, run_length(rest), pool_);
  spent_ += width;
  store_element(type, Access::extend(list, width, 1), 0, value);
}

ONNXWIRE_ALWAYS_INLINE const char* Decoder::read_field(MessageLite& message, const char* at,
                                                       const char* end, int depth) {
  Token token = next_token(at, end, max_length_size_);
  const FieldDescriptor* const known = field_for(type_of(message), token);
  if (known == nullptr || token.fault != wire::Fault::none) [[unlikely]] {
    return read_unknown(message, token, at, end, depth);
  }
  const FieldDescriptor& field = *known;
  const std::string_view rest(at, static_cast<std::size_t>(end - at));

  bool read = true;
  if (field.type == FieldType::message) {
    MessageLite& child = child_for(message, field, rest);
    read = (depth != 0 ? read_fields(child, token.payload.data(), token.end, depth - 1)
                       : fail(too_deep_error(limits_.max_depth), at)) != nullptr;
  } else if (is_raw_data(message, field)) {
    read_weights(slot<WeightSlot>(message, field), token.payload);
    mark_present(message, field);
  } else if (is_text(field.type)) {
    fill_text(text_for(message, field, rest), token.payload);
    read = !family_.proto3 || has_valid_text(field, token.payload, at);
  } else if (is_packed_run(field, token)) {
    read = read_packed(slot<NumberList>(message, field), field, token.payload, at);
  } else {
    narrow_value(field, token);
    if (is_unlisted_value(field, token) && !family_.proto3)
      return read_unknown(message, token, at, end, depth);
    if (field.repeated) {
      add_number(slot<NumberList>(message, field), field.type, token.value, rest);
    } else {
      slot<NumberSlot>(message, field).bits = token.value;
      mark_present(message, field);
    }
  }
  return read && within_budget(at) ? token.end : fail_within(message, field);
}

const char* Decoder::read_fields(MessageLite& message, const char* at, const char* end, int depth) {
  read_ahead_.reading_to(at);
  while (at != end && at != nullptr) at = read_field(message, at, end, depth);
  return at;
}

const char* Decoder::read_one_field(MessageLite& message, const char* at, const char* end,
                                    int depth) {
  return read_field(message, at, end, depth);
}

void Decoder::read_weights(WeightSlot& weights, std::string_view bytes) {
  spent_ += Access::buffer(weights) == nullptr ? sizeof(WeightBuffer) : 0;
  if (bytes.size() < shortest_left_in_file) return fill_text(overwrite(weights, &pool_), bytes);
  if (owner_ == nullptr) return assign_long(overwrite(weights, &pool_), {bytes});

  leave_in_file(weights, detail::Access::share(bytes, owner_), &pool_);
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

  const bool fresh = Access::block(list) == nullptr;
  if (fresh) start_list(list, width, static_cast<int>(census.count), pool_);
  void* added = Access::extend(list, width, census.count);
  unpack(field.type, payload, added, census.count);
  if (fresh && family_.shares_weights) offer_for_sharing(list);
  evict_to(payload.data());
  return true;
}

const char* Decoder::read_unknown(MessageLite& message, Token token, const char* at,
                                  const char* end, int depth) {
  std::string field;  // Part of one would be malformed.
  OpenGroups groups;
  for (;; at = token.end, token = wire::read_token(at, end, max_length_size_)) {
    if (token.fault != wire::Fault::none) return fail_token(token, at, depth);
    if (groups.would_exceed(depth, token)) return fail(too_deep_error(limits_.max_depth), at);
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
