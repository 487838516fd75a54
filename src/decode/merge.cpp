// Merging wire bytes into a message that already exists.
#include "decode/decode.hpp"
#include "decode/decoder.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Merges a copy of `wire_bytes` into `target`, but only once it has merged into a scratch message.
Result<void> merge_checked(Message& target, std::string_view wire_bytes,
                           Result<void> (Decoder::*merge)(Message&)) {
  return catch_out_of_memory([&]() -> Result<void> {
    const Bytes input(wire_bytes.data(), wire_bytes.size());
    const auto read = [&](Message& message, std::uint64_t budget) {
      return (Decoder(arena_of(message), input, default_max_depth, budget).*merge)(message);
    };
    ONNXWIRE_TRY(read_document(target.descriptor(), input.size(), {}, nullptr, read));
    arena_of(target).count_viewed(input.size());
    return read(target, Arena::unlimited);
  });
}

}  // namespace

Result<void> Decoder::merge_as_unknown(Message& message) {
  Slot* pieces = try_open_slot(arena_, message, -unknown_pieces);
  if (pieces == nullptr || !arena_.try_keep(owner_)) return no_memory_error(arena_, budget_);
  Additions additions(*pieces);
  const char* end = input_.data() + input_.size();
  for (const char* at = input_.data(); at != end;) {
    at = read_unknown(message, read_token(at, end), at, end, max_depth_);
    if (at == nullptr) return error();
  }
  additions.keep();
  return {};
}

}  // namespace detail

Result<void> Message::merge_from(std::string_view wire_bytes) {
  return detail::merge_checked(*this, wire_bytes, &detail::Decoder::merge_into);
}

Result<void> Message::merge_unknown_fields(std::string_view wire_bytes) {
  return detail::merge_checked(*this, wire_bytes, &detail::Decoder::merge_as_unknown);
}

Result<void> Message::set_unknown_fields(std::string_view wire_bytes) {
  const detail::Slot before = detail::Storage::get(*this, -detail::unknown_pieces);
  clear_unknown_fields();
  Result<void> merged = merge_unknown_fields(wire_bytes);
  detail::Slot* extras = detail::Storage::extras(*this);
  if (!merged && extras != nullptr) extras[detail::unknown_pieces] = before;
  return merged;
}

}  // namespace onnxwire
