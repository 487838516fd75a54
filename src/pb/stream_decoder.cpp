#include "pb/stream_decoder.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"

namespace onnxwire::detail::pb {
namespace {

bool is_group_mark(const wire::Token& token) {
  return token.type == wire::WireType::start_group || token.type == wire::WireType::end_group;
}

/// Whether only the payload of a delimited field is missing, if anything is.
bool has_length(const wire::Token& token) {
  return token.type == wire::WireType::delimited && token.payload.data() != nullptr;
}

/// How many bytes at the start of `bytes` are whole elements.
std::size_t whole_elements(std::string_view bytes, FieldType type) {
  if (!is_varint(type)) return bytes.size() - bytes.size() % element_size(type);
  std::size_t size = bytes.size();
  while (size != 0 && wire::byte_at(&bytes[size - 1]) >= 0x80) --size;
  return size;
}

}  // namespace

StreamDecoder::StreamDecoder(const Family& family, Access::CodedInput& input, Ending ending)
    : input_(input),
      ending_(ending),
      max_depth_(std::clamp(Access::recursion_limit(input), 0, highest_max_depth)),
      decoder_(family, Bytes(), {max_depth_, std::nullopt}) {}

Result<void> StreamDecoder::merge_into(MessageLite& message) {
  if (!read_fields(message, Access::limit(input_), max_depth_)) return decoder_.error();
  Access::note_end(input_, last_tag_);
  return {};
}

bool StreamDecoder::read_fields(MessageLite& message, int end, int depth) {
  while (position() != end && !last_tag_) {
    const std::string_view piece = peek(end);
    if (piece.empty()) return depth == max_depth_ || fail_short(end);
    const char* at = piece.data();
    const char* const piece_end = at + piece.size();
    while (at != piece_end) {
      const wire::Token token = wire::read_token(at, piece_end);
      if (token.fault != wire::Fault::none || is_group_mark(token)) break;
      at = decoder_.read_one_field(message, at, piece_end, depth);
      if (at == nullptr) return false;
    }
    input_.Skip(static_cast<int>(at - piece.data()));
    if (at != piece_end && !read_split_field(message, end, depth)) return false;
  }
  return true;
}

bool StreamDecoder::read_split_field(MessageLite& message, int end, int depth) {
  const int start = position();
  held_.clear();
  wire::Token token = hold_header(end);
  if (std::uint64_t tag = 0; depth == max_depth_ && ending_ == Ending::or_with_a_tag &&
                             wire::read_varint(held_.data(), held_.data() + held_.size(), tag,
                                               wire::max_tag_size) != nullptr) {
    if (static_cast<std::uint32_t>(tag) == 0 ||
        static_cast<wire::WireType>(tag & 7) == wire::WireType::end_group) {
      last_tag_ = static_cast<std::uint32_t>(tag);
      return true;
    }
  }

  // All but a known field with a length is gathered, for the Decoder to keep or to refuse.
  for (int open_groups = 0;; token = hold_header(end)) {
    if (has_length(token)) {
      if (token.value > static_cast<std::uint64_t>(end - position())) {
        if (depth != max_depth_) break;
        return fail(
            failure(ErrorCode::too_large,
                    {"a field of ", token.value, " bytes reaches past the stream's limit of ", end,
                     " bytes; ParseFromPath opens a file of any size"}));
      }
      const auto size = static_cast<int>(token.value);
      const FieldDescriptor* field =
          open_groups == 0 ? field_for(type_of(message), token) : nullptr;
      if (field != nullptr) {
        return read_known(message, *field, size, depth) ||
               decoder_.fail_within_last(message, *field) != nullptr;
      }
      if (!read_text(held_, size)) return false;
    } else if (token.fault != wire::Fault::none) {
      break;
    } else if (is_group_mark(token)) {
      open_groups += token.type == wire::WireType::start_group ? 1 : -1;
    }
    if (open_groups <= 0 || open_groups > depth) break;
  }
  // If the token is cut short before its message ends, it is the stream that has ended.
  if (token.fault == wire::Fault::cut_short && !has_length(token) && position() != end)
    decoder_.truncated_depth_ = depth;
  const std::string_view field = show(held_, start);
  return decoder_.read_one_field(message, field.data(), field.data() + field.size(), depth) !=
         nullptr;
}

bool StreamDecoder::read_known(MessageLite& message, const FieldDescriptor& field, int size,
                               int depth) {
  if (field.type == FieldType::message) {
    MessageLite* child = decoder_.enter_child_by_call(message, field, here(), depth);
    return child != nullptr && read_fields(*child, position() + size, depth - 1);
  }
  if (is_number(field.type)) return read_packed(message, field, size);
  std::string& text = open_text(message, field);
  decoder_.spent_ += field.repeated ? sizeof(std::string) + sizeof(void*) : 0;
  text.clear();
  return read_text(text, size) && decoder_.has_valid_text(field, text, here()) &&
         decoder_.within_budget(here());
}

bool StreamDecoder::read_packed(MessageLite& message, const FieldDescriptor& field, int size) {
  auto& list = slot<NumberList>(message, field);
  const Decoder::Row row = Decoder::row_of(message, field);
  const int end = position() + size;
  const std::size_t width = element_size(field.type);
  const bool fresh = Access::block(list) == nullptr;
  held_.clear();
  while (position() != end) {
    std::string_view piece = peek(end);
    if (piece.empty()) return fail_short(end);
    if (fresh && field.packed) {
      // A varint may be a single byte. Room that stays untouched costs no memory.
      const std::size_t bytes = trusted_part(static_cast<std::size_t>(size));
      Access::reserve(list, width, is_varint(field.type) ? bytes : bytes / width);
    }
    // An element that is split between pieces is joined a byte at a time.
    const std::size_t whole = held_.empty() ? whole_elements(piece, field.type) : 0;
    piece = piece.substr(0, std::max<std::size_t>(whole, 1));
    const int start = position() - static_cast<int>(held_.size());
    input_.Skip(static_cast<int>(piece.size()));
    if (whole == 0) {
      piece = held_.append(piece);
      const bool unfinished =
          whole_elements(piece, field.type) == 0 && piece.size() < wire::max_varint_size;
      if (unfinished && position() != end) continue;
    }
    if (!decoder_.read_packed(message, row, piece, show(piece, start).data())) return false;
    held_.clear();
  }
  return true;
}

wire::Token StreamDecoder::hold_header(int end) {
  const std::size_t start = held_.size();
  wire::Token token;
  token.fault = wire::Fault::cut_short;
  for (char byte = 0; token.fault == wire::Fault::cut_short && !has_length(token);) {
    if (position() == end || !input_.ReadRaw(&byte, 1)) break;
    held_ += byte;
    token = wire::read_token(held_.data() + start, held_.data() + held_.size());
  }
  return token;
}

bool StreamDecoder::read_text(std::string& text, int size) {
  const int end = position() + size;
  const std::size_t before = text.size();
  while (position() != end) {
    const std::string_view piece = peek(end);
    if (piece.empty()) return fail_short(end);
    if (text.size() + piece.size() > text.capacity()) {
      text.reserve(before + trusted_part(static_cast<std::size_t>(size)));
    }
    text.append(piece);
    input_.Skip(static_cast<int>(piece.size()));
  }
  return true;
}

std::size_t StreamDecoder::trusted_part(std::size_t size) const {
  constexpr std::size_t step = 32;
  const std::uint64_t given = decoder_.input_offset_ + decoder_.input_.size();
  while (size > std::max<std::uint64_t>(4 << 20, step * given)) size = (size + step - 1) / step;
  return size;
}

std::string_view StreamDecoder::peek(int end) {
  const void* data = nullptr;
  int size = 0;
  if (!input_.GetDirectBufferPointer(&data, &size)) return {};
  size = std::min(size, end - position());
  return show({static_cast<const char*>(data), static_cast<std::size_t>(size)}, position());
}

std::string_view StreamDecoder::show(std::string_view bytes, int position) {
  decoder_.input_offset_ = static_cast<std::uint64_t>(position);
  return decoder_.input_ = bytes;
}

bool StreamDecoder::fail(const Error& error) { return decoder_.fail(error, here()) != nullptr; }

bool StreamDecoder::fail_short(int end) {
  return decoder_.fail_truncated(static_cast<std::uint64_t>(end - position()), here()) != nullptr;
}

}  // namespace onnxwire::detail::pb
