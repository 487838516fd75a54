#include "proto_file.hpp"

#include <algorithm>
#include <charconv>

#include "onnxwire/escape.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::protoc {
namespace {

constexpr int deepest_declaration = 32;

bool starts_name(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool continues_word(char c) { return starts_name(c) || (c >= '0' && c <= '9') || c == '.'; }

/// Such as `a`, `a.b` or `.a.b`.
bool is_dotted_name(std::string_view word) {
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (word[i] == '.' && (i + 1 == word.size() || !starts_name(word[i + 1]))) return false;
  }
  return !word.empty() && (starts_name(word[0]) || word[0] == '.');
}

/// Words, quoted strings and marks, without the blanks and comments between them.
class ProtoTokens {
 public:
  explicit ProtoTokens(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
    take();
  }

  /// Empty at the end.
  std::string_view next() const { return next_; }
  std::size_t line() const { return line_; }

  std::string_view take() {
    const std::string_view taken = next_;
    while (const std::size_t size = size_of_blank()) cut(size);
    next_ = cut(size_of_token());
    return taken;
  }

  bool take(std::string_view token) { return next_ == token && !take().empty(); }

 private:
  std::string_view cut(std::size_t size) {
    const std::string_view part = rest_.substr(0, size);
    line_ += static_cast<std::size_t>(std::count(part.begin(), part.end(), '\n'));
    rest_.remove_prefix(part.size());
    return part;
  }

  std::size_t size_of_blank() const {
    if (rest_.starts_with("//")) return std::min(rest_.find('\n'), rest_.size());
    if (rest_.starts_with("/*")) return std::min(rest_.find("*/", 2), rest_.size()) + 2;
    return std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size());
  }

  std::size_t size_of_token() const {
    std::size_t size = 1;
    if (rest_.starts_with('"') || rest_.starts_with('\'')) {
      for (; size < rest_.size() && rest_[size] != '\n'; ++size) {
        if (rest_[size] == rest_[0]) return size + 1;
        if (rest_[size] == '\\') ++size;
      }
      return 1;
    }
    if (!rest_.empty() && continues_word(rest_[0])) {
      while (size < rest_.size() && continues_word(rest_[size])) ++size;
    }
    return size;
  }

  std::string_view rest_;
  std::string_view next_;
  std::size_t line_ = 1;
};

class ProtoParser {
 public:
  explicit ProtoParser(std::string_view text) : tokens_(text) {}

  Result<ProtoFile> read_file() {
    while (!tokens_.next().empty()) {
      if (tokens_.take("syntax")) {
        ONNXWIRE_TRY(read_syntax());
      } else if (tokens_.take("package")) {
        ONNXWIRE_TRY_VALUE(file_.package, read_name("the package's name"));
        ONNXWIRE_TRY(require(";"));
      } else if (tokens_.take("import")) {
        if (!tokens_.take("public")) tokens_.take("weak");
        ONNXWIRE_TRY_VALUE(file_.imports.emplace_back(), read_quoted("the name of a file"));
        ONNXWIRE_TRY(require(";"));
      } else if (tokens_.take("message")) {
        ONNXWIRE_TRY(read_message("", 0));
      } else if (tokens_.take("enum")) {
        ONNXWIRE_TRY(read_enum(""));
      } else if (!skip_aside()) {
        return expected("a message or an enum, in proto2 or proto3");
      }
    }
    return std::move(file_);
  }

 private:
  Error fault(std::string_view text) const {
    return Error(ErrorCode::malformed, at_line(tokens_.line(), text));
  }

  Error expected(std::string_view what) const {
    const std::string next(whole_characters(tokens_.next(), 60));
    return fault("expected " + std::string(what) + ", but found " +
                 (next.empty() ? "the end of the file" : "'" + escape_for_terminal(next) + "'"));
  }

  Result<void> require(std::string_view mark) {
    if (tokens_.take(mark)) return {};
    return expected("'" + std::string(mark) + "'");
  }

  /// Moves past a statement that changes neither the classes nor their bytes, if one is next.
  bool skip_aside() {
    if (tokens_.take("option") || tokens_.take("reserved")) {
      while (!tokens_.next().empty() && tokens_.next() != ";") tokens_.take();
    }
    return tokens_.take(";");
  }

  Result<std::string> read_name(std::string_view what) {
    if (!is_dotted_name(tokens_.next())) return expected(what);
    return std::string(tokens_.take());
  }

  /// Only plain ones, which can go into an #include as they are.
  Result<std::string> read_quoted(std::string_view what) {
    const std::string_view token = tokens_.next();
    if (token.size() < 2 || (token[0] != '"' && token[0] != '\'')) return expected(what);
    std::string text(token.substr(1, token.size() - 2));
    if (text.find_first_of("\"\\") != std::string::npos || text != escape_for_terminal(text)) {
      return expected(what);
    }
    tokens_.take();
    return text;
  }

  /// Reads `= NUMBER`.
  Result<std::int64_t> read_number() {
    ONNXWIRE_TRY(require("="));
    const bool negative = tokens_.take("-");
    std::string_view digits = tokens_.next();
    const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
    if (hexadecimal) digits.remove_prefix(2);
    const int base = hexadecimal ? 16 : digits.starts_with('0') ? 8 : 10;
    std::int64_t number = 0;
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, number, base);
    if (error != std::errc() || stop != end) return expected("a number");
    tokens_.take();
    return negative ? -number : number;
  }

  Result<void> read_syntax() {
    ONNXWIRE_TRY(require("="));
    file_.proto3 = tokens_.take("\"proto3\"") || tokens_.take("'proto3'");
    if (!file_.proto3 && !tokens_.take("\"proto2\"") && !tokens_.take("'proto2'")) {
      return expected("\"proto2\" or \"proto3\"");
    }
    return require(";");
  }

  /// Reads `[name = value, ...];`, where the list may be absent.
  Result<void> read_options(DeclaredField& field) {
    if (tokens_.take("[")) {
      while (!tokens_.take("]")) {
        if (tokens_.next().empty()) return expected("']'");
        const std::string_view name = tokens_.take();
        if (!tokens_.take("=")) continue;
        if (name == "packed") field.packed = tokens_.next() == "true";
        if (name == "default") field.has_default = true;
      }
    }
    return require(";");
  }

  Result<void> read_field(DeclaredMessage& message, std::string_view oneof) {
    DeclaredField& field = message.fields.emplace_back();
    field.line = tokens_.line();
    field.oneof = oneof;
    for (const char* label : {"optional", "repeated", "required"}) {
      if (field.label.empty() && tokens_.take(label)) field.label = label;
    }
    ONNXWIRE_TRY_VALUE(field.type, read_name("a field or '}'"));
    if (tokens_.take("<")) {  // Of a map, which no field of ONNX is.
      while (!tokens_.next().empty() && !tokens_.take(">")) tokens_.take();
    }
    ONNXWIRE_TRY_VALUE(field.name, read_name("the field's name"));
    ONNXWIRE_TRY_VALUE(field.number, read_number());
    return read_options(field);
  }

  Result<void> read_oneof(DeclaredMessage& message) {
    ONNXWIRE_TRY_VALUE(const std::string name, read_name("the oneof's name"));
    ONNXWIRE_TRY(require("{"));
    while (!tokens_.take("}")) {
      if (!skip_aside()) ONNXWIRE_TRY(read_field(message, name));
    }
    return {};
  }

  Result<void> read_message(const std::string& scope, int depth) {
    if (depth == deepest_declaration) return fault("messages are nested too deeply");
    DeclaredMessage message;
    message.line = tokens_.line();
    ONNXWIRE_TRY_VALUE(const std::string name, read_name("the message's name"));
    message.name = scope + name;
    ONNXWIRE_TRY(require("{"));
    while (!tokens_.take("}")) {
      if (tokens_.take("message")) {
        ONNXWIRE_TRY(read_message(message.name + ".", depth + 1));
      } else if (tokens_.take("enum")) {
        ONNXWIRE_TRY(read_enum(message.name + "."));
      } else if (tokens_.take("oneof")) {
        ONNXWIRE_TRY(read_oneof(message));
      } else if (!skip_aside()) {
        ONNXWIRE_TRY(read_field(message, ""));
      }
    }
    file_.messages.push_back(std::move(message));
    return {};
  }

  Result<void> read_enum(const std::string& scope) {
    DeclaredEnum& declared = file_.enums.emplace_back();
    declared.line = tokens_.line();
    ONNXWIRE_TRY_VALUE(const std::string name, read_name("the enum's name"));
    declared.name = scope + name;
    ONNXWIRE_TRY(require("{"));
    while (!tokens_.take("}")) {
      if (skip_aside()) continue;
      DeclaredValue& value = declared.values.emplace_back();
      value.line = tokens_.line();
      ONNXWIRE_TRY_VALUE(value.name, read_name("a value or '}'"));
      ONNXWIRE_TRY_VALUE(value.number, read_number());
      DeclaredField unused;
      ONNXWIRE_TRY(read_options(unused));
    }
    return {};
  }

  ProtoTokens tokens_;
  ProtoFile file_;
};

}  // namespace

std::string at_line(std::size_t line, std::string_view text) {
  return "line " + std::to_string(line) + ": " + std::string(text);
}

Result<ProtoFile> parse_proto(std::string_view text) { return ProtoParser(text).read_file(); }

}  // namespace onnxwire::protoc
