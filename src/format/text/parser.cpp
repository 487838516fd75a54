#include "format/text/parser.hpp"

#include <limits>
#include <vector>

#include "base/out_of_memory.hpp"
#include "base/place.hpp"
#include "format/text/fields.hpp"
#include "format/text/numbers.hpp"
#include "format/text/scanner.hpp"
#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

using wire::WireType;

Error bad_text(std::initializer_list<Word> words) { return failure(ErrorCode::malformed, words); }

/// Whether decoding would take this token for `field` instead of keeping it as unknown.
bool is_value_of(const FieldDescriptor& field, const wire::Token& token) {
  if (token.type == WireType::delimited && field.repeated) return true;
  if (token.type != wire_type_of(field.type)) return false;
  return field.enum_type == nullptr ||
         !field.enum_type->name_of(static_cast<std::int32_t>(token.value)).empty();
}

/// Keeps its own stack of open messages, so that nesting costs no call stack. A function that fails
/// leaves the scanner at the fault.
class TextParser {
 public:
  TextParser(Arena& arena, std::string_view text, int max_depth, std::uint64_t budget)
      : arena_(arena), scanner_(text), max_depth_(max_depth), budget_(budget) {}

  Result<void> parse_into(Message& root) {
    open_.push_back({.message = &root});
    while (open_.size() > 1 || !scanner_.at_end()) {
      const bool closing = open_.size() > 1 && scanner_.take(open_.back().closer);
      if (auto step = closing ? close_message() : read_field(); !step) return located(step.error());
    }
    return {};
  }

 private:
  struct OpenMessage {
    Message* message;
    char closer = '\0';
    const FieldDescriptor* field = nullptr;  // The one being read, if any.
    std::size_t index = 0;                   // Of the element being read.
    bool in_list = false;                    // That element is between brackets.
  };

  Message& message() const { return *open_.back().message; }
  const FieldDescriptor& field() const { return *open_.back().field; }

  Result<void> read_field() {
    const std::string_view name = scanner_.word();
    if (name.empty() || name[0] == '.') {
      const std::string_view closer(&open_.back().closer, 1);
      return scanner_.expected(open_.size() == 1 ? "a field name"
                                                 : concat({"a field name or '", closer, "'"}));
    }
    if (name[0] <= '9') return read_unknown_field(name);
    ONNXWIRE_TRY(begin_field(name));

    if (!scanner_.take(':') && field().type != FieldType::message) return scanner_.expected("':'");
    if (scanner_.at('[') && !field().repeated) {
      return bad_text({"'", name, "' takes one value, not a list"});
    }
    open_.back().in_list = scanner_.take('[');
    if (open_.back().in_list && scanner_.take(']')) return end_field();
    if (field().type == FieldType::message) return open_message();

    do {
      ONNXWIRE_TRY_VALUE(const Slot value, read_scalar());
      if (!store(value)) return no_memory();
    } while (next_in_list());
    return end_values();
  }

  Result<void> begin_field(std::string_view name) {
    const Descriptor& type = type_of(message());
    const FieldDescriptor* found = type.find_field(name);
    if (found == nullptr) return bad_text({type.name, " has no field ", quoted_name(name)});
    if (!found->repeated && is_present(message(), *found)) {
      return bad_text({"'", name, "' is given twice, but takes one value"});
    }
    ONNXWIRE_TRY(require_no_rival(message(), *found));
    open_.back().field = found;
    open_.back().index = found->repeated ? count_in(slot_of(message(), *found)) : 0;
    scanner_.skip(name);
    return {};
  }

  bool next_in_list() {
    if (!open_.back().in_list || !scanner_.take(',')) return false;
    ++open_.back().index;
    return true;
  }

  Result<void> end_values() {
    if (open_.back().in_list && !scanner_.take(']')) return scanner_.expected("',' or ']'");
    return end_field();
  }

  Result<void> end_field() {
    open_.back().field = nullptr;
    if (!scanner_.take(',')) scanner_.take(';');
    return {};
  }

  Result<void> open_message() {
    const bool braces = scanner_.at('{');
    if (!braces && !scanner_.at('<')) return scanner_.expected("'{'");
    if (open_.size() > static_cast<std::size_t>(max_depth_)) return too_deep_error(max_depth_);
    Message* child = try_new_message(arena_, *field().message_type);
    if (child == nullptr || !store(slot_for(child))) return no_memory();
    scanner_.take(braces ? '{' : '<');
    open_.push_back({.message = child, .closer = braces ? '}' : '>'});
    return {};
  }

  Result<void> close_message() {
    open_.pop_back();
    return next_in_list() ? open_message() : end_values();
  }

  /// False if there is no memory.
  bool store(Slot value) { return try_store(arena_, message(), field(), value); }

  Result<Slot> read_scalar() {
    switch (field().type) {
      case FieldType::int32:
        return read_integer<std::int32_t>();
      case FieldType::int64:
        return read_integer<std::int64_t>();
      case FieldType::uint64:
        return read_integer<std::uint64_t>();
      case FieldType::float32:
      case FieldType::float64:
        return read_real();
      case FieldType::enumeration:
        return read_enum(*field().enum_type);
      default:
        return read_text();
    }
  }

  template <class Integer>
  Result<Slot> read_integer() {
    using Limits = std::numeric_limits<Integer>;
    const bool negative = Limits::is_signed && scanner_.take('-');
    const std::string_view word = scanner_.word();
    const std::optional<std::uint64_t> size = parse_unsigned(word);
    if (!size || *size > slot_from(Limits::max()) + (negative ? 1 : 0)) {
      return scanner_.expected(concat({"an integer from ", Limits::min(), " to ", Limits::max()}));
    }
    scanner_.skip(word);
    return negative ? 0 - *size : *size;
  }

  Result<Slot> read_real() {
    const bool negative = scanner_.take('-');
    const std::string_view word = scanner_.word();
    const std::optional<double> size = parse_real(word);
    if (!size) return scanner_.expected("a decimal number");
    scanner_.skip(word);
    const double value = negative ? -*size : *size;
    return field().type == FieldType::float64 ? slot_from(value) : slot_from(round_to_float(value));
  }

  Result<Slot> read_enum(const EnumDescriptor& type) {
    const std::string_view word = scanner_.word();
    const std::optional<std::uint64_t> number = parse_unsigned(word);
    for (const EnumValue& value : type.values) {
      if (word != value.name && number != slot_from(value.number)) continue;
      scanner_.skip(word);
      return slot_from(value.number);
    }
    return scanner_.expected(concat({"a value of ", type.name}));
  }

  Result<Slot> read_text() {
    ONNXWIRE_TRY_VALUE(const std::string_view text, read_quoted());
    const Slot slot = try_view_text(arena_, text, nullptr);
    if (slot == 0) return no_memory();
    return slot;
  }

  /// Reads the strings twice, so that the arena is asked for the exact size.
  Result<std::string_view> read_quoted() {
    TextScanner second_pass = scanner_;
    ONNXWIRE_TRY_VALUE(const std::size_t size, scanner_.take_quoted());
    if (size == 0) return std::string_view("");
    auto* bytes = static_cast<char*>(arena_.try_allocate(size));
    if (bytes == nullptr) return no_memory();
    const Result<std::size_t> written = second_pass.take_quoted(bytes, size);
    if (!written || *written != size) return Error(ErrorCode::io, "it changed while it was read");
    return std::string_view(bytes, size);
  }

  Result<void> read_unknown_field(std::string_view name) {
    constexpr std::uint64_t highest_number = (1 << 29) - 1;
    const TextScanner start = scanner_;
    const std::uint64_t number = parse_unsigned(name).value_or(0);
    if (name[0] == '0' || number == 0 || number > highest_number) {
      return scanner_.expected("a field name or number");
    }
    scanner_.skip(name);
    const bool colon = scanner_.take(':');
    if (scanner_.at('{') || scanner_.at('<')) {
      return bad_text({"braces do not give the exact bytes of the unknown field ", number,
                       Advice::quote_unknown_fields});
    }
    if (!colon) return scanner_.expected("':'");

    ONNXWIRE_TRY_VALUE(wire::Token token, read_unknown_value());
    token.number = static_cast<std::uint32_t>(number);
    const FieldDescriptor* known = type_of(message()).find_field(static_cast<int>(number));
    if (known != nullptr && is_value_of(*known, token)) {
      scanner_ = start;
      return bad_text({"field ", number, " must be given by its name, '", known->name, "'"});
    }
    if (!store_unknown(token)) return no_memory();
    return end_field();
  }

  /// The spelling gives the wire type.
  Result<wire::Token> read_unknown_value() {
    if (scanner_.at_quote()) {
      ONNXWIRE_TRY_VALUE(const std::string_view text, read_quoted());
      return wire::Token{.type = WireType::delimited, .value = text.size(), .payload = text};
    }
    const std::string_view word = scanner_.word();
    const std::optional<std::uint64_t> value = parse_unsigned(word);
    const bool fixed = word.starts_with("0x") || word.starts_with("0X");
    if (!value || (fixed && word.size() != 2 + 8 && word.size() != 2 + 16)) {
      return scanner_.expected("an unsigned integer, 0x and 8 or 16 digits, or a quoted string");
    }
    scanner_.skip(word);
    const WireType fixed_type = word.size() == 2 + 8 ? WireType::fixed32 : WireType::fixed64;
    return wire::Token{
        .type = fixed ? fixed_type : WireType::varint, .value = *value, .payload = {}};
  }

  /// False if there is no memory.
  bool store_unknown(const wire::Token& token) {
    constexpr std::size_t room = Arena::round_up(wire::max_tag_size + wire::max_varint_size);
    Slot* pieces = try_open_slot(arena_, message(), -unknown_pieces);
    auto* header = static_cast<char*>(arena_.try_allocate(room));
    if (pieces == nullptr || header == nullptr) return false;

    char* end = wire::write_varint(header, wire::make_tag(token.number, token.type));
    if (token.type == WireType::fixed32 || token.type == WireType::fixed64) {
      store_little(end, token.value);
      end += token.type == WireType::fixed32 ? 4 : 8;
    } else {
      end = wire::write_varint(end, token.value);
    }
    const auto keep = [&](std::string_view bytes) {
      const Slot piece = try_view_text(arena_, bytes, nullptr);
      return piece != 0 && try_append(arena_, *pieces, FieldType::bytes, piece);
    };
    return keep({header, static_cast<std::size_t>(end - header)}) &&
           (token.payload.empty() || keep(token.payload));
  }

  Error no_memory() const { return no_memory_error(arena_, budget_); }

  Error located(const Error& error) const {
    std::string path;
    for (const OpenMessage& level : open_) {
      if (level.field == nullptr) break;
      extend_path(path, level.field->name,
                  level.field->repeated ? std::optional(level.index) : std::nullopt);
    }
    return about(scanner_.place(), error).at(scanner_.offset(), path);
  }

  Arena& arena_;
  TextScanner scanner_;
  int max_depth_;
  std::uint64_t budget_;
  std::vector<OpenMessage> open_;
};

}  // namespace

Result<Document<Message>> decode_text(const Descriptor& type, std::string_view text,
                                      const DecodeLimits& limits, Shared* origin) {
  return read_document(type, text.size(), limits, origin, [&](Message& root, std::uint64_t budget) {
    return TextParser(arena_of(root), text, limits.max_depth, budget).parse_into(root);
  });
}

}  // namespace onnxwire::detail
