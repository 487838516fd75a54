// From messages to text format.
#include "base/compiler.hpp"
#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "format/text/numbers.hpp"
#include "message/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/try.hpp"
#include "os/paging.hpp"
#include "save/references.hpp"
#include "wire/varint.hpp"

namespace onnxwire {
namespace detail {
namespace {

using wire::WireType;

/// How many levels into an unknown field protoc still looks for messages.
constexpr int levels_of_guessing = 10;

/// Removes one token from the front of `bytes`. As protoc does when it guesses, it lets tags and
/// lengths run to ten bytes, and takes only the low 32 bits of a length.
std::optional<wire::Token> take_loose_token(std::string_view& bytes) {
  if (bytes.empty()) return std::nullopt;
  const char* end = bytes.data() + bytes.size();
  wire::Token token =
      wire::read_token(bytes.data(), end, wire::max_varint_size, wire::max_varint_size);
  if (token.fault != wire::Fault::none) {
    const auto low_bits = static_cast<std::uint32_t>(token.value);
    const bool wraps = token.type == WireType::delimited && token.payload.data() != nullptr &&
                       token.payload.size() <= wire::protobuf_size_limit &&
                       low_bits <= token.payload.size();
    if (!wraps) return std::nullopt;
    token.payload = token.payload.substr(0, low_bits);
    token.end = token.payload.data() + low_bits;
  }
  bytes = {token.end, static_cast<std::size_t>(end - token.end)};
  return token;
}

bool could_be_message(std::string_view bytes, int levels_left) {
  if (bytes.empty() || levels_left <= 0) return false;
  std::uint32_t open_groups[levels_of_guessing];
  int open_count = 0;
  while (!bytes.empty()) {
    const std::optional<wire::Token> token = take_loose_token(bytes);
    if (!token) return false;
    if (token->type == WireType::start_group) {
      if (open_count == levels_left) return false;
      open_groups[open_count++] = token->number;
    } else if (token->type == WireType::end_group) {
      if (open_count == 0 || open_groups[--open_count] != token->number) return false;
    }
  }
  return open_count == 0;
}

void append_c_escaped(std::string& out, std::string_view bytes) {
  const std::size_t old_size = out.size();
  out.resize(old_size + 4 * bytes.size());
  char* at = out.data() + old_size;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n' || c == '\r' || c == '\t') {
      *at++ = '\\';
      *at++ = c == '\n' ? 'n' : c == '\r' ? 'r' : 't';
    } else if (byte < 0x20 || byte >= 0x7f) {
      *at++ = '\\';
      for (const int shift : {6, 3, 0}) *at++ = static_cast<char>('0' + ((byte >> shift) & 7));
    } else {
      if (c == '"' || c == '\'' || c == '\\') *at++ = '\\';
      *at++ = c;
    }
  }
  out.resize(static_cast<std::size_t>(at - out.data()));
}

class TextPrinter {
 public:
  TextPrinter(const Sink& sink, const TextOptions& options) : sink_(sink), options_(options) {}

  Result<void> print(const Message& root) {
    ONNXWIRE_TRY(check_depth_option(options_.max_depth));
    if (!sink_) return Error(ErrorCode::invalid_argument, "the sink is empty");
    print_fields(root);
    flush();
    if (cancelled_) return Error(ErrorCode::cancelled, "cancelled");
    if (too_deep_) return too_deep_error(options_.max_depth);
    return {};
  }

 private:
  static constexpr std::size_t piece_size = 64 << 10;
  static constexpr std::size_t all = ~std::size_t{0};

  bool stopped() const { return cancelled_ || too_deep_; }
  std::size_t data_limit() const { return options_.shorten_to.value_or(all); }

  void print_fields(const Message& message) {
    for (const FieldDescriptor& field : type_of(message).fields) {
      if (!is_present(message, field)) continue;
      if (field.type != FieldType::message) {
        print_scalars(message, field);
        continue;
      }
      for (const Slot child : values_in(message, field)) {
        if (!may_descend()) return;
        open_block(field.name);
        print_fields(message_in(child));
        if (stopped()) return;
        close_block();
      }
    }
    if (message.has_unknown_fields()) print_unknown_fields(message);
  }

  // Out of line, like the next, to keep the frames of the recursion small.
  ONNXWIRE_NEVER_INLINE void print_scalars(const Message& message, const FieldDescriptor& field) {
    const std::size_t limit = field.type == FieldType::string ? all : data_limit();
    ValueReader values(message, field);
    for (std::size_t shown = 0; values.left() != 0 && !stopped(); ++shown) {
      start_line(field.name);
      out_ += ": ";
      if (field.repeated && shown == limit) {
        out_ += concat({"... (", values.left(), " more)"});
        return end_line();
      }
      print_scalar(field, values.next(), limit);
      end_line();
    }
  }

  ONNXWIRE_NEVER_INLINE void print_unknown_fields(const Message& message) {
    print_tokens(message.unknown_fields(), options_.guess_unknown_messages ? levels_of_guessing : 0,
                 false);
  }

  void print_scalar(const FieldDescriptor& field, Slot value, std::size_t limit) {
    switch (field.type) {
      case FieldType::string:
      case FieldType::bytes:
        return print_quoted(text_in(value), limit, owner_in(value));
      case FieldType::float32:
        return append_exactly(out_, number_in<float>(value));
      case FieldType::float64:
        return append_exactly(out_, number_in<double>(value));
      case FieldType::uint64:
        return Word(value).append_to(out_);
      case FieldType::enumeration: {
        // Only the stand-in's messages can hold a value that the enum lacks.
        const std::string_view name = field.enum_type->name_of(number_in<std::int64_t>(value));
        return (name.empty() ? Word(number_in<std::int64_t>(value)) : Word(name)).append_to(out_);
      }
      default:
        return Word(number_in<std::int64_t>(value)).append_to(out_);
    }
  }

  /// `bytes` is well-formed. Levels inside a guess do not count as nesting, as loading saw none.
  void print_tokens(std::string_view bytes, int levels_left, bool guessed) {
    while (!stopped()) {
      const std::optional<wire::Token> token = take_loose_token(bytes);
      if (!token) return;
      if (token->type == WireType::start_group) {
        if (!guessed && !may_descend()) return;
        open_block(token->number);
        --levels_left;
      } else if (token->type == WireType::end_group) {
        close_block();
        ++levels_left;
      } else if (token->type == WireType::delimited &&
                 could_be_message(token->payload, levels_left)) {
        open_block(token->number);
        print_tokens(token->payload, levels_left - 1, true);
        close_block();
      } else {
        print_unknown_scalar(*token);
      }
    }
  }

  void print_unknown_scalar(const wire::Token& token) {
    start_line(token.number);
    out_ += ": ";
    if (token.type == WireType::varint) {
      Word(token.value).append_to(out_);
    } else if (token.type == WireType::delimited) {
      print_quoted(token.payload, data_limit(), nullptr);
    } else {
      out_ += "0x";
      append_hex_digits(out_, token.value, 2 * static_cast<int>(token.payload.size()));
    }
    end_line();
  }

  void print_quoted(std::string_view bytes, std::size_t limit, const Shared* owner) {
    out_ += '"';
    const auto print = [&](std::string_view piece) {
      append_c_escaped(out_, piece);
      if (out_.size() >= piece_size) flush();
      return !cancelled_;
    };
    if (!cancelled_) os::read_in_pieces(bytes.substr(0, limit), owner, print, piece_size);
    out_ += '"';
    if (bytes.size() > limit) out_ += concat({"... (", bytes.size() - limit, " more bytes)"});
  }

  bool may_descend() {
    too_deep_ = too_deep_ || depth_ >= options_.max_depth;
    return !stopped();
  }

  void open_block(Word name) {
    start_line(name);
    out_ += " {";
    end_line();
    ++depth_;
  }

  void close_block() {
    --depth_;
    start_line("}");
    end_line();
  }

  void start_line(Word first) {
    out_.append(2 * static_cast<std::size_t>(depth_), ' ');
    first.append_to(out_);
  }

  void end_line() {
    out_ += '\n';
    if (out_.size() >= piece_size) flush();
  }

  void flush() {
    if (!out_.empty()) cancelled_ = cancelled_ || !sink_(out_);
    out_.clear();
  }

  const Sink& sink_;
  const TextOptions& options_;
  std::string out_;
  int depth_ = 0;
  bool cancelled_ = false;
  bool too_deep_ = false;
};

}  // namespace
}  // namespace detail

Result<void> print_text(const Message& message, const Sink& sink, const TextOptions& options) {
  const auto print = [&](const Sink& out) {
    return detail::TextPrinter(out, options).print(message);
  };
  if (!options.shorten_to) return detail::print_faithfully(message, sink, print);
  return detail::catch_out_of_memory(
      [&] { return detail::MappedSources(message).stream(sink, print); });
}

bool detail::print_text_or_error(const Message& message, const Sink& sink,
                                 const TextOptions& options) {
  // Stale references are worth seeing, and the error after them keeps the text from parsing.
  const Result<void> printed =
      MappedSources(message).stream(sink, [&](const Sink& out) -> Result<void> {
        ONNXWIRE_TRY(TextPrinter(out, options).print(message));
        return options.shorten_to ? Result<void>() : refuse_stale_references(message);
      });
  if (!printed && printed.error().code() != ErrorCode::cancelled) {
    sink(concat({"<error: ", printed.error().message(), ">\n"}));
  }
  return printed.has_value();
}

std::string to_string(const Message& message, const TextOptions& options) {
  std::string text;
  const auto append = [&text](std::string_view piece) {
    text += piece;
    return true;
  };
  detail::print_text_or_error(message, append, options);
  return text;
}

}  // namespace onnxwire
