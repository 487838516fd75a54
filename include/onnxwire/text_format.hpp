// Protobuf's text format: every field of a message by name, to read, edit and parse back.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "onnxwire/enum.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {

struct TextOptions {
  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Shows only so many bytes of a `bytes` value, and so many elements of a list of numbers or
  /// `bytes`. Names and other strings stay whole. Text with anything left out does not parse back.
  std::optional<std::size_t> shorten_to = {};

  /// Shows an unknown field in braces if its bytes could be a message, as protoc does. That loses
  /// the exact bytes, so it does not parse back; the quoted string shown otherwise does.
  bool guess_unknown_messages = true;
};

/// Streams what `protoc --decode` would print, which is ASCII and the same in every locale.
ONNXWIRE_API Result<void> print_text(const Message& message, const Sink& sink,
                                     const TextOptions& options = {});

/// The same as a string. If printing fails, the last line is the error, and does not parse back.
ONNXWIRE_API std::string to_string(const Message& message, const TextOptions& options = {});

/// The value's name, or its number if the enum lacks it. This and `<<` are not in enum.hpp, so
/// that code which includes only compat.hpp prints numbers, as it did with onnx.pb.h.
template <SchemaEnum Enum>
std::string to_string(Enum value) {
  const std::string_view name = enum_name(value);
  return name.empty() ? std::to_string(static_cast<int>(value)) : std::string(name);
}

namespace detail {

/// Streams what `to_string` returns. False if printing failed.
ONNXWIRE_API bool print_text_or_error(const Message& message, const Sink& sink,
                                      const TextOptions& options);

}  // namespace detail

/// Writes what `to_string` returns, and sets `failbit` if that ends in an error.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Message& message) {
  const auto write = [&out](std::string_view piece) {
    return !out.write(piece.data(), static_cast<std::ptrdiff_t>(piece.size())).fail();
  };
  if (!detail::print_text_or_error(message, write, {})) {
    out.setstate(std::basic_ostream<char, Traits>::failbit);
  }
  return out;
}

template <class Traits, SchemaEnum Enum>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Enum value) {
  return out << to_string(value).c_str();
}

// For a root whose type is known only at run time.
ONNXWIRE_API Result<Document<Message>> parse_text(const Descriptor& type, std::string_view text,
                                                  const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_text(const Descriptor& type, const Path& path,
                                                 const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load_text(const Descriptor& type, const OpenFile& file,
                                                 const LoadOptions& options = {});

/// Reads text format. The document does not refer to `text`. Errors give the line and column.
template <class Root = ModelProto>
Result<Document<Root>> parse_text(std::string_view text, const LoadOptions& options = {}) {
  return detail::with_root<Root>(parse_text(Root::descriptor(), text, options));
}

/// The same for a file. Tensors find their external data beside it.
template <class Root = ModelProto>
Result<Document<Root>> load_text(const Path& path, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_text(Root::descriptor(), path, options));
}

template <class Root = ModelProto>
Result<Document<Root>> load_text(const OpenFile& file, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load_text(Root::descriptor(), file, options));
}

}  // namespace onnxwire
