#include "decode/rules.hpp"

#include <algorithm>
#include <cstring>

#include "base/place.hpp"
#include "decode/decode.hpp"
#include "decode/fast_paths.hpp"
#include "decode/wire_rules.hpp"
#include "wire/packed.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

using wire::Token;
using wire::WireType;

/// Shorter runs of varints are expanded at once, which costs less than remembering them.
constexpr std::size_t lazy_varints_size = 256;

std::string_view mapped_part(const Bytes& input) {
  const Shared* owner = Access::owner_of(input);
  return owner != nullptr && !owner->mapped_bytes().empty() ? input.view() : std::string_view();
}

/// Surveys a stride at a time, so that a large field never has many pages resident.
wire::VarintCensus survey(std::string_view bytes, os::Evictor& evictor, const Shared* owner) {
  wire::VarintCensus census;
  while (!bytes.empty() && census.valid) {
    std::size_t size = std::min(bytes.size(), os::Evictor::stride / 4);
    const std::size_t farthest = std::min(bytes.size(), size + wire::max_varint_size);
    while (size < farthest && wire::byte_at(&bytes[size - 1]) >= 0x80) ++size;
    census += wire::survey_varints(bytes.substr(0, size));
    evictor.done_with(bytes.substr(0, size), owner);
    bytes.remove_prefix(size);
  }
  return census;
}

}  // namespace

Decoder::Decoder(Arena& arena, const Bytes& input, int max_depth, std::uint64_t budget) noexcept
    : arena_(arena),
      input_(input.view()),
      owner_(Access::owner_of(input)),
      max_length_size_(max_length_size_for(input.size())),
      max_depth_(max_depth),
      budget_(budget),
      read_ahead_(mapped_part(input)),
      truncated_depth_(max_depth) {}

Result<void> Decoder::merge_into(Message& message) {
  if (!arena_.try_keep(owner_)) return no_memory_error(arena_, budget_);
  const char* end = input_.data() + input_.size();
  if (fast_path::read_message(*this, message, input_.data(), end, max_depth_) == nullptr) {
    return error();
  }
  return {};
}

const char* Decoder::read_by_rules(Message& message, const char* at, const char* end, int depth) {
  reading_to(at);
  Token token = wire::read_token(at, end, max_length_size_);
  const FieldDescriptor* field = field_for(type_of(message), token);
  if (field == nullptr) return read_unknown(message, token, at, end, depth);

  const std::size_t index = field->repeated ? count_in(slot_of(message, *field)) : 0;
  if (token.fault != wire::Fault::none) {
    fail_token(token, field, at, depth);
    return fail_within(*field, index);
  }
  narrow_value(*field, token);
  if (is_unlisted_value(*field, token)) return read_unknown(message, token, at, end, depth);

  const char* next = read_known(message, *field, token, at, depth);
  if (next == nullptr) return fail_within(*field, index);
  if (!field->repeated && is_number(field->type) && next - at == 2) {
    // Aligned files are padded with thousands of such repeats, which change nothing.
    while (end - next >= 2 && next[0] == at[0] && next[1] == at[1]) next += 2;
  }
  if (!field->repeated || field->type == FieldType::message || next == end) return next;

  const unsigned tag = wire::make_tag(token.number, wire_type_of(field->type));
  if (tag >= 0x80 || wire::byte_at(next) != tag) return next;
  Slot& list = *try_open_slot(arena_, message, field->internal.slot);
  next = fast_path::read_run(*this, list, field->type, tag, next, end);
  return next != nullptr ? next : fail_within(*field, index);
}

const char* Decoder::read_known(Message& message, const FieldDescriptor& field, const Token& token,
                                const char* at, int depth) {
  Slot* slot = try_open_slot(arena_, message, field.internal.slot);
  if (slot == nullptr) return fail_for_memory(at);
  if (is_packed_run(field, token)) return read_packed(*slot, field, token, at);

  Slot value = token.value;
  const bool is_child = field.type == FieldType::message;
  if (is_child) {
    value = field.repeated ? 0 : *slot;
    if (value == 0) value = slot_for(try_new_message(arena_, *field.message_type));
  } else if (is_text(field.type)) {
    value = view_text(token.payload);
  }
  if (value == 0 && !is_number(field.type)) return fail_for_memory(at);

  if (!field.repeated) {
    *slot = value;
    mark_present(message, field);
  } else if (!try_append(arena_, *slot, field.type, value)) {
    return fail_for_memory(at);
  }
  return is_child ? read_child(value, token.payload, at, depth) : token.end;
}

const char* Decoder::read_child(Slot child, std::string_view payload, const char* at, int depth) {
  if (depth == 0) return fail(too_deep_error(max_depth_), at);
  if (child == 0) return fail_for_memory(at);
  const char* end = payload.data() + payload.size();
  return fast_path::read_message(*this, *address_in<Message>(child), payload.data(), end,
                                 depth - 1);
}

const char* Decoder::read_packed(Slot& list, const FieldDescriptor& field, const Token& token,
                                 const char* at) {
  std::string_view payload = token.payload;
  const std::size_t width = element_size(field.type);
  wire::VarintCensus census = {payload.size() / width, payload.size() % width == 0};
  if (is_varint(field.type)) {
    reading_to(token.end);
    census = survey(payload, evictor_, owner_);
  }
  if (!census.valid) return fail_malformed(bad_packed_element, at);
  if (census.count == 0) return token.end;

  const bool worth_leaving = !is_varint(field.type) || payload.size() >= lazy_varints_size;
  if (field.packed && worth_leaving && list == 0) {
    const bool canonical =
        field.type == FieldType::int32 ? census.canonical_int32 : census.canonical;
    list = view_packed(field.type, payload, census.count, canonical);
    return list != 0 ? token.end : fail_for_memory(at);
  }

  reading_to(token.end);
  void* added = try_extend(arena_, list, width, census.count);
  if (added == nullptr) return fail_for_memory(at);
  unpack(field.type, payload, added, census.count);
  return token.end;
}

Slot Decoder::view_packed(FieldType type, std::string_view payload, std::size_t count,
                          bool canonical) {
  if (!is_varint(type) && payload.size() >= os::ReadAhead::long_hop) hop_over(payload);
  return try_view_packed(arena_, type, {count, {payload.data(), payload.size(), owner_}},
                         canonical);
}

const char* Decoder::read_unknown(Message& message, Token token, const char* at, const char* end,
                                  int depth) {
  Slot* pieces = try_open_slot(arena_, message, -unknown_pieces);
  if (pieces == nullptr) return fail_for_memory(at);
  Additions additions(*pieces);  // Part of a field would be malformed.
  OpenGroups groups;
  for (;; at = token.end, token = wire::read_token(at, end, max_length_size_)) {
    if (token.fault != wire::Fault::none) return fail_token(token, nullptr, at, depth);
    if (groups.would_exceed(depth, token)) return fail(too_deep_error(max_depth_), at);
    if (const char* fault = groups.take(token)) return fail_malformed(fault, at);
    if (!keep_unknown(*pieces, token, at)) return fail_for_memory(at);
    if (groups.empty()) break;
    if (token.end == end) return fail_malformed(endless_group, end);
  }
  additions.keep();
  return token.end;
}

/// Keeps the token as libprotobuf would write it: a view if it already is so.
bool Decoder::keep_unknown(Slot& pieces, const Token& token, const char* at) {
  char header[longest_token_header];
  const std::size_t header_size = write_unknown_header(header, token);
  const std::string_view body = unknown_body(token);
  const std::string_view whole(at, static_cast<std::size_t>(token.end - at));

  const auto keep = [&](Slot piece) {
    return piece != 0 && try_append(arena_, pieces, FieldType::bytes, piece);
  };
  if (whole.substr(0, whole.size() - body.size()) == std::string_view(header, header_size)) {
    return keep(view_text(whole));
  }
  auto* copy = static_cast<char*>(arena_.try_allocate(header_size));
  if (copy == nullptr) return false;
  std::memcpy(copy, header, header_size);
  return keep(try_view_text(arena_, {copy, header_size}, nullptr)) &&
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

const char* Decoder::fail(const Error& error, const char* at) {
  error_ = error;
  error_offset_ = static_cast<std::size_t>(at - input_.data());
  return nullptr;
}

const char* Decoder::fail_malformed(std::string_view cause, const char* at) {
  return fail(malformed_error(cause), at);
}

const char* Decoder::fail_for_memory(const char* at) {
  return fail(no_memory_error(arena_, budget_), at);
}

const char* Decoder::fail_token(const Token& token, const FieldDescriptor* field, const char* at,
                                int depth) {
  if (token.fault != wire::Fault::cut_short || depth != truncated_depth_) {
    return fail_malformed(wire::describe(token.fault), at);
  }
  if (missing_bytes_ == 0) missing_bytes_ = token.missing_bytes();

  // Read what there is of a message, to find the innermost field that is cut.
  if (field != nullptr && field->type == FieldType::message && !token.payload.empty()) {
    --truncated_depth_;
    const Slot child = slot_for(try_new_message(arena_, *field->message_type));
    if (read_child(child, token.payload, at, depth) == nullptr) return nullptr;
  }
  return fail(truncated_error(input_.size(), missing_bytes_), at);
}

const char* Decoder::fail_within(const FieldDescriptor& field, std::size_t index) {
  if (error_->code() == ErrorCode::out_of_memory) return nullptr;  // A path would need some.
  const bool indexed = field.repeated && !is_number(field.type);
  std::string path;
  extend_path(path, field.name, indexed ? std::optional(index) : std::nullopt);
  extend_path(path, error_path_);
  error_path_ = std::move(path);
  return nullptr;
}

Error Decoder::error() const {
  if (error_->code() == ErrorCode::out_of_memory) return *error_;
  return {error_->code(), error_->cause(), error_offset_, error_path_};
}

}  // namespace onnxwire::detail
