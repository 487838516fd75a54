#include "pb/encoder.hpp"

#include <algorithm>
#include <cstring>

#include "encode/numbers.hpp"
#include "encode/output.hpp"
#include "encode/short_copy.hpp"
#include "pb/weights.hpp"

namespace onnxwire::detail::pb {
namespace {

// A pass has a function for each thing on the wire, which takes the position and returns the next.
// A tag of zero is left out. `open` and `close` go around contents that need a length.

/// Takes the place of Lengths where only the total is wanted.
struct NoLengths {
  static std::size_t open() { return 0; }
  static void close(std::size_t /*place*/, std::uint64_t /*length*/) {}
};

template <class Record>
struct SizePass {
  using Position = std::uint64_t;

  ONNXWIRE_ALWAYS_INLINE static Position number(Position at, std::uint32_t tag, FieldType type,
                                                Slot value) {
    return at + (tag == 0 ? 0 : wire::varint_size(tag)) +
           (is_varint(type) ? size_of_varint(value) : element_size(type));
  }

  ONNXWIRE_ALWAYS_INLINE static Position text(Position at, std::uint32_t tag,
                                              std::string_view bytes) {
    return at + wire::varint_size(tag) + size_of_varint(bytes.size()) + bytes.size();
  }

  Position bare(Position at, std::string_view bytes, const Shared* owner) {
    if (sources != nullptr) sources->add_mapping(owner);
    return at + bytes.size();
  }

  void note_entries_of(const MessageLite& tensor) {
    if (sources != nullptr) sources->add_reference(tensor);
  }

  struct Opened {
    Position at;
    std::size_t place;
  };

  ONNXWIRE_ALWAYS_INLINE Opened open(Position at, std::uint32_t tag) {
    return {at + wire::varint_size(tag), lengths.open()};
  }

  ONNXWIRE_ALWAYS_INLINE Position close(Opened opened, Position at) {
    lengths.close(opened.place, at - opened.at);
    return at + size_of_varint(at - opened.at);
  }

  ONNXWIRE_ALWAYS_INLINE static std::size_t size_of_varint(std::uint64_t value) {
    if (value < 0x80) [[likely]]
      return 1;
    return wire::varint_size(value);
  }

  Record& lengths;
  Sources* sources;  // May be null.
};

struct WritePass {
  using Position = char*;

  ONNXWIRE_ALWAYS_INLINE char* number(char* at, std::uint32_t tag, FieldType type, Slot value) {
    at = start(at, tag);
    if (!is_varint(type) || value >= 0x80) return write_number(at, type, value);
    *at = static_cast<char>(value);
    return at + 1;
  }

  ONNXWIRE_ALWAYS_INLINE char* text(char* at, std::uint32_t tag, std::string_view bytes) {
    at = start(at, tag);
    if (!copy_if_short(at + 1, bytes.data(), bytes.size())) return long_text(at, bytes);
    *at = static_cast<char>(bytes.size());
    return at + 1 + bytes.size();
  }

  char* bare(char* at, std::string_view bytes, const Shared* owner) {
    return output.write(at, bytes, owner);
  }

  static void note_entries_of(const MessageLite& /*tensor*/) {}

  struct Opened {
    char* at;
  };

  ONNXWIRE_ALWAYS_INLINE Opened open(char* at, std::uint32_t tag) {
    return {number(at, tag, FieldType::uint64, lengths.next())};
  }

  static char* close(Opened /*opened*/, char* at) { return at; }

  ONNXWIRE_ALWAYS_INLINE char* start(char* at, std::uint32_t tag) {
    at = output.make_room(at);
    return tag == 0 ? at : wire::write_varint(at, tag);
  }

  ONNXWIRE_NEVER_INLINE char* long_text(char* at, std::string_view bytes) {
    at = wire::write_varint(at, bytes.size());
    if (bytes.size() > Output::room / 2) return output.write(at, bytes, nullptr);
    std::memcpy(at, bytes.data(), bytes.size());
    return at + bytes.size();
  }

  Output output;
  Lengths::Reader lengths;
};

/// For a pass over a list of messages that is too long for the caches. What a Pool gave to one lies
/// between it and the next, so this starts loading all that for one a little after `element`.
ONNXWIRE_ALWAYS_INLINE void prefetch_later(std::span<void* const> list, void* const& element) {
  constexpr std::size_t longest_cached = 8192;
  constexpr std::ptrdiff_t lead = 6;
  constexpr std::uintptr_t most_bytes = 2048;
  if (list.size() <= longest_cached || list.data() + list.size() - &element <= lead + 1) return;
  const auto first = reinterpret_cast<std::uintptr_t>((&element)[lead]);
  const auto size =
      std::min(reinterpret_cast<std::uintptr_t>((&element)[lead + 1]) - first, most_bytes);
  for (std::uintptr_t done = 0; done < size; done += 256) {
    prefetch_ahead(reinterpret_cast<const void*>(first + done - prefetch_distance));
  }
}

/// One test for all the fields that `common_fields` leaves out, and for unknown ones.
template <class M>
ONNXWIRE_ALWAYS_INLINE bool may_have_rare_fields(const MessageLite& message) {
  constexpr FieldSet rare = ~Schema::common_fields<M>();
  const auto lists = [&]<int... Number>(std::integer_sequence<int, Number...>) {
    return (std::uintptr_t{0} | ... |
            reinterpret_cast<std::uintptr_t>(Access::block(typed_slot<M, Number>(message))));
  }
  (NumbersIn<list_fields_of<M> & rare>());
  return (lists | (Access::present(message) & rare) |
          reinterpret_cast<std::uintptr_t>(Access::extras(message))) != 0;
}

enum class Code { fast, small };

/// Turns the rows of each type into straight-line code. `M` is the main API's class of that name.
template <class Pass>
struct RowWalker {
  using Position = typename Pass::Position;

  Position root(Position at, const MessageLite& message) {
#define ONNXWIRE_WALKER(Type, name) &RowWalker::fields<Type>,
    static constexpr Position (RowWalker::*by_id[])(
        Position, const MessageLite&) = {ONNXWIRE_ALL_MESSAGES(ONNXWIRE_WALKER)};
#undef ONNXWIRE_WALKER
    return (this->*by_id[Access::id(message)])(at, message);
  }

  template <class M>
  ONNXWIRE_NEVER_INLINE Position fields(Position at, const MessageLite& message) {
    return fields_inline<M>(at, message);
  }

  template <class M>
  ONNXWIRE_ALWAYS_INLINE Position fields_inline(Position at, const MessageLite& message) {
    if constexpr (is_frequent<M>) {
      if (!may_have_rare_fields<M>(message)) [[likely]]
        return some_fields<M, Code::fast>(at, message, NumbersIn<Schema::common_fields<M>()>());
    }
    return all_fields<M>(at, message);
  }

  template <class M>
  ONNXWIRE_NEVER_INLINE Position all_fields(Position at, const MessageLite& message) {
    at = some_fields<M, Code::small>(at, message, NumbersIn<Schema::all_fields<M>()>());
    const Extras* extras = Access::extras(message);
    return extras != nullptr ? pass.bare(at, extras->unknown_fields, nullptr) : at;
  }

  template <class M, Code Aim, int... Number>
  ONNXWIRE_ALWAYS_INLINE Position some_fields(Position at, const MessageLite& message,
                                              std::integer_sequence<int, Number...> /*which*/) {
    const FieldSet present = Access::present(message);
    (..., (at = field<M, Number, Aim>(at, message, present)));
    return at;
  }

  template <class M, int Number, Code Aim>
  ONNXWIRE_ALWAYS_INLINE Position field(Position at, const MessageLite& message, FieldSet present) {
    constexpr FieldDescriptor row = Schema::field<M, Number>();
    constexpr FieldType type = row.type;
    constexpr std::uint32_t tag = wire::make_tag(Number, wire_type_of(type));
    using Child = FieldTypeOf<M, Number>;
    const auto& held = typed_slot<M, Number>(message);

    if constexpr (row.repeated && is_number(type)) {
      return held.empty() ? at : numbers<type, Number>(at, row.packed || proto3, held);
    } else if constexpr (row.repeated) {
      const std::span<void* const> elements = Access::elements(held);
      if constexpr (Number == field_tied_to_origin<M>) {
        if (!elements.empty()) pass.note_entries_of(message);
      }
      for (void* const& element : elements) {
        if constexpr (is_text(type)) {
          at = text<Aim>(at, tag, text_at(element));
        } else {
          if constexpr (std::is_same_v<M, GraphProto>) prefetch_later(elements, element);
          at = child<Child, Aim>(at, tag, message_at(element));
        }
      }
      return at;
    } else {
      if ((present & field_set(Number)) == 0) return at;
      const bool omits_default = row.oneof.empty() && proto3;
      if constexpr (type == FieldType::message) {
        return child<Child, Aim>(at, tag, *held.message);
      } else if constexpr (is_number(type)) {
        return omits_default && held.bits == 0 ? at : pass.number(at, tag, type, held.bits);
      } else {
        if constexpr (is_raw_data(message_id<M>(), row)) {
          if (const Bytes* bytes = only_in_file(held)) {
            at = pass.number(at, tag, FieldType::uint64, bytes->size());
            return pass.bare(at, bytes->view(), detail::Access::owner_of(*bytes));
          }
        }
        const std::string& value = held.get();
        return omits_default && value.empty() ? at : text<Aim>(at, tag, value);
      }
    }
  }

  template <Code Aim>
  ONNXWIRE_ALWAYS_INLINE Position text(Position at, std::uint32_t tag, std::string_view bytes) {
    return Aim == Code::fast ? pass.text(at, tag, bytes) : text_by_call(at, tag, bytes);
  }

  ONNXWIRE_NEVER_INLINE Position text_by_call(Position at, std::uint32_t tag,
                                              std::string_view bytes) {
    return pass.text(at, tag, bytes);
  }

  template <class M, Code Aim>
  ONNXWIRE_ALWAYS_INLINE Position child(Position at, std::uint32_t tag,
                                        const MessageLite& message) {
    if constexpr (Aim == Code::small) {
      return child_by_call<M>(at, tag, message);
    } else {
      const auto opened = pass.open(at, tag);
      if constexpr (is_tiny<M>) return pass.close(opened, fields_inline<M>(opened.at, message));
      return pass.close(opened, fields<M>(opened.at, message));
    }
  }

  template <class M>
  ONNXWIRE_NEVER_INLINE Position child_by_call(Position at, std::uint32_t tag,
                                               const MessageLite& message) {
    const auto opened = pass.open(at, tag);
    return pass.close(opened, fields<M>(opened.at, message));
  }

  template <FieldType Type, int Number>
  Position numbers(Position at, bool packed, const NumberList& list) {
    if (!packed) return each_number<Type>(at, wire::make_tag(Number, wire_type_of(Type)), list);
    constexpr std::uint32_t tag = wire::make_tag(Number, wire::WireType::delimited);
    if (!is_varint(Type) && little_endian_host) {
      const std::size_t size = static_cast<std::size_t>(list.size()) * element_size(Type);
      return text_by_call(at, tag, {static_cast<const char*>(Access::elements(list)), size});
    }
    const auto opened = pass.open(at, tag);
    return pass.close(opened, each_number<Type>(opened.at, 0, list));
  }

  template <FieldType Type>
  ONNXWIRE_ALWAYS_INLINE Position each_number(Position at, std::uint32_t tag,
                                              const NumberList& list) {
    const void* elements = Access::elements(list);
    for (std::size_t i = 0, count = static_cast<std::size_t>(list.size()); i < count; ++i) {
      at = pass.number(at, tag, Type, element_as_slot(Type, elements, i));
    }
    return at;
  }

  Pass pass;
  bool proto3;
};

template <class Record>
std::uint64_t measure(const MessageLite& message, Record& lengths, Sources* sources) {
  return RowWalker<SizePass<Record>>{{lengths, sources}, Access::family(message).proto3}.root(
      0, message);
}

}  // namespace

std::uint64_t encoded_size(const MessageLite& message) {
  NoLengths none;
  return measure(message, none, nullptr);
}

Measured::Measured(const MessageLite& message)
    : message_(message), size_(measure(message, lengths_, &sources_)) {}

Result<void> Measured::check() const {
  if (size_ <= wire::protobuf_size_limit) return sources_.check_unchanged();
  return Error(ErrorCode::too_large, "it has 2 GiB or more; SerializeToPath writes such a message");
}

bool Measured::write_to(const Sink& sink) const {
  // It stays in the nearest cache, so passing through it costs less than zeroing a string would.
  constexpr std::size_t staged = 4096;
  char buffer[staged + Output::room];
  RowWalker<WritePass> walker = {{Output(buffer, staged, &sink), Lengths::Reader(lengths_)},
                                 Access::family(message_).proto3};
  walker.pass.output.flush(walker.root(buffer, message_));
  return !walker.pass.output.stopped() && sources_.check_unchanged();
}

}  // namespace onnxwire::detail::pb
