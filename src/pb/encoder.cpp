#include "pb/encoder.hpp"

#include <cstring>

#include "base/out_of_memory.hpp"
#include "message/slots.hpp"
#include "os/memory.hpp"
#include "os/paging.hpp"
#include "pb/weights.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail::pb {

/// Each function puts something in front of `at`, and returns the new front.
class BackwardWriter {
 public:
  using Position = char*;

  explicit BackwardWriter(Encoded& result) : result_(result) {}

  ONNXWIRE_ALWAYS_INLINE std::uint64_t size_from(const char* at) const {
    return result_.closed_size_ + static_cast<std::size_t>(result_.piece_end_ - at);
  }

  /// Also makes room for the tag that goes before it.
  ONNXWIRE_ALWAYS_INLINE char* number(char* at, FieldType type, Slot value) {
    at = make_room(at, longest_header);
    if (is_varint(type)) return varint(at, value);
    at -= element_size(type);
    if (type == FieldType::float32) store_little(at, static_cast<std::uint32_t>(value));
    if (type == FieldType::float64) store_little(at, value);
    return at;
  }

  ONNXWIRE_ALWAYS_INLINE static char* varint(char* at, std::uint64_t value) {
    if (value < 0x80) [[likely]] {
      *--at = static_cast<char>(value);
      return at;
    }
    return long_varint(at, value);
  }

  ONNXWIRE_ALWAYS_INLINE char* bytes(char* at, std::string_view text, const Shared* owner) {
    if (text.size() > longest_copied) [[unlikely]]
      return view(at, text, owner);
    at = make_room(at, text.size()) - text.size();
    std::memcpy(at, text.data(), text.size());
    return at;
  }

 private:
  static constexpr std::size_t longest_header = wire::max_tag_size + wire::max_varint_size;
  static constexpr std::size_t longest_copied = 256;

  ONNXWIRE_ALWAYS_INLINE char* make_room(char* at, std::size_t size) {
    if (static_cast<std::size_t>(at - result_.block_start_) < size) [[unlikely]]
      return result_.next_block(at);
    return at;
  }

  ONNXWIRE_NEVER_INLINE static char* long_varint(char* at, std::uint64_t value) {
    const std::size_t size = wire::varint_size(value);
    wire::write_padded_varint(at - size, value, size);
    return at - size;
  }

  ONNXWIRE_NEVER_INLINE char* view(char* at, std::string_view text, const Shared* owner) {
    result_.close_piece(at);
    result_.pieces_.push_back({text, owner});
    result_.closed_size_ += text.size();
    return at;
  }

  Encoded& result_;
};

namespace {

/// Takes the place of a BackwardWriter, and only counts.
struct ByteCounter {
  using Position = std::uint64_t;

  static std::uint64_t size_from(Position at) { return at; }
  static Position varint(Position at, std::uint64_t value) { return at + wire::varint_size(value); }
  static Position number(Position at, FieldType type, Slot value) {
    return is_varint(type) ? varint(at, value) : at + element_size(type);
  }
  static Position bytes(Position at, std::string_view text, const Shared* /*owner*/) {
    return at + text.size();
  }
};

/// Turns the rows of each type into straight-line code. `M` is the main API's class of that name.
template <class Out>
class RowWalker {
  using Position = typename Out::Position;

 public:
  RowWalker(Out out, bool proto3) : out_(out), proto3_(proto3) {}

  Position root(Position at, const MessageLite& message) {
#define ONNXWIRE_WALKER(Type, name) &fields_of<Type>,
    static constexpr Position (*by_id[])(
        RowWalker&, Position, const MessageLite&) = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_WALKER)};
#undef ONNXWIRE_WALKER
    return by_id[Access::id(message)](*this, at, message);
  }

 private:
  template <class M>
  static Position fields_of(RowWalker& walker, Position at, const MessageLite& message) {
    return walker.fields<M>(at, message);
  }

  template <class M>
  ONNXWIRE_NEVER_INLINE Position fields(Position at, const MessageLite& message) {
    if (const Rarities* rarities = Access::rarities(message)) [[unlikely]]
      at = out_.bytes(at, rarities->unknown_fields, nullptr);
    return fields_before<M, std::popcount(Schema::all_fields<M>())>(at, message);
  }

  template <class M, int Count>
  ONNXWIRE_ALWAYS_INLINE Position fields_before(Position at, const MessageLite& message) {
    if constexpr (Count == 0) {
      return at;
    } else {
      return fields_before<M, Count - 1>(field<M, Count - 1>(at, message), message);
    }
  }

  template <class M, int Index>
  ONNXWIRE_ALWAYS_INLINE Position field(Position at, const MessageLite& message) {
    constexpr int number = nth_member(Schema::all_fields<M>(), Index);
    constexpr FieldDescriptor row = Schema::field<M, number>();
    constexpr FieldType type = row.type;
    constexpr std::uint32_t tag = wire::make_tag(number, wire_type_of(type));
    using Child = FieldTypeOf<M, number>;

    if constexpr (row.repeated && is_number(type)) {
      const auto& list = slot_at<NumberList>(message, Index);
      return list.empty() ? at : numbers<type>(at, number, row.packed || proto3_, list);
    } else if constexpr (row.repeated) {
      const auto elements = Access::elements(slot_at<PointerList>(message, Index));
      for (std::size_t i = elements.size(); i-- > 0;) {
        if constexpr (is_text(type)) {
          at = text(at, tag, text_at(elements[i]), nullptr);
        } else {
          at = child<Child>(at, tag, message_at(elements[i]));
        }
      }
      return at;
    } else {
      if ((Access::present(message) & field_set(number)) == 0) return at;
      const bool omits_default = row.oneof.empty() && proto3_;
      if constexpr (type == FieldType::message) {
        return child<Child>(at, tag, *slot_at<ChildSlot>(message, Index).message);
      } else if constexpr (is_number(type)) {
        const Slot bits = slot_at<NumberSlot>(message, Index).bits;
        return omits_default && bits == 0 ? at : out_.varint(out_.number(at, type, bits), tag);
      } else if constexpr (type == FieldType::bytes && std::is_same_v<M, TensorProto>) {
        const auto [bytes, owner] = contents_of(slot_at<WeightSlot>(message, Index));
        if (bytes.empty()) return omits_default ? at : header(at, tag, 0);
        return text(at, tag, bytes, owner);
      } else {
        const std::string& value = slot_at<TextSlot>(message, Index).get();
        return omits_default && value.empty() ? at : text(at, tag, value, nullptr);
      }
    }
  }

  ONNXWIRE_ALWAYS_INLINE Position header(Position at, std::uint32_t tag, std::uint64_t length) {
    return out_.varint(out_.number(at, FieldType::uint64, length), tag);
  }

  Position text(Position at, std::uint32_t tag, std::string_view bytes, const Shared* owner) {
    return header(out_.bytes(at, bytes, owner), tag, bytes.size());
  }

  template <class M>
  ONNXWIRE_ALWAYS_INLINE Position child(Position at, std::uint32_t tag,
                                        const MessageLite& message) {
    const std::uint64_t after = out_.size_from(at);
    at = fields<M>(at, message);
    return header(at, tag, out_.size_from(at) - after);
  }

  template <FieldType Type>
  Position numbers(Position at, std::uint32_t number, bool packed, const NumberList& list) {
    const auto count = static_cast<std::size_t>(list.size());
    const void* elements = Access::elements(list);
    const std::uint64_t after = out_.size_from(at);
    if (packed && !is_varint(Type) && little_endian_host) {
      at =
          out_.bytes(at, {static_cast<const char*>(elements), count * element_size(Type)}, nullptr);
    } else {
      for (std::size_t i = count; i-- > 0;) {
        at = out_.number(at, Type, element_as_slot(Type, elements, i));
        if (!packed) at = out_.varint(at, wire::make_tag(number, wire_type_of(Type)));
      }
    }
    if (!packed) return at;
    return header(at, wire::make_tag(number, wire::WireType::delimited),
                  out_.size_from(at) - after);
  }

  Out out_;
  bool proto3_;
};

}  // namespace

std::uint64_t encoded_size(const MessageLite& message) {
  return RowWalker(ByteCounter(), Access::family(message).proto3).root(0, message);
}

Encoded::Encoded(const MessageLite& message) : Encoded() {
  RowWalker walker(BackwardWriter(*this), Access::family(message).proto3);
  close_piece(walker.root(piece_end_, message));
}

Encoded::~Encoded() {
  for (const std::span<char> block : blocks_) {
    if (!block.empty()) os::free_block(block.data(), block.size());
  }
}

void Encoded::close_piece(char* at) {
  if (at != piece_end_) pieces_.push_back({{at, piece_end_}, nullptr});
  closed_size_ += static_cast<std::size_t>(piece_end_ - at);
  piece_end_ = at;
}

char* Encoded::next_block(char* at) {
  constexpr std::size_t small_block = 32 << 10;
  constexpr std::size_t most_small_blocks = 128;
  const std::size_t size = blocks_.size() < most_small_blocks ? small_block : os::huge_page_size;
  close_piece(at);
  std::span<char>& block = blocks_.emplace_back();
  block_start_ = static_cast<char*>(or_throw(os::allocate_block(size)));
  block = {block_start_, size};
  return piece_end_ = block_start_ + size;
}

bool Encoded::write_to(const Sink& sink) const {
  os::Evictor evictor;
  for (auto piece = pieces_.rbegin(); piece != pieces_.rend(); ++piece) {
    for (std::string_view rest = piece->bytes; !rest.empty();) {
      const std::string_view part = rest.substr(0, os::Evictor::stride);
      if (!sink(part)) return false;
      if (piece->owner != nullptr) evictor.done_with(part, piece->owner);
      rest.remove_prefix(part.size());
    }
  }
  return true;
}

}  // namespace onnxwire::detail::pb
