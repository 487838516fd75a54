// Protobuf's text format. After a failed parse, the message's `ParseError()` says why.
#pragma once

#include <string>

#include "io/zero_copy_stream.h"
#include "message.h"

namespace google {
namespace protobuf {

class TextFormat {
  using Text = ::onnxwire::detail::pb::TextArgument;

 public:
  class Printer {
   public:
    void SetSingleLineMode(bool single_line) { single_line_ = single_line; }
    void SetInitialIndentLevel(int level) { indent_level_ = level; }

    bool Print(const Message& message, io::ZeroCopyOutputStream* output) const;
    bool PrintToString(const Message& message, std::string* output) const;

   private:
    bool single_line_ = false;
    int indent_level_ = 0;
  };

  class Parser {
   public:
    void AllowPartialMessage(bool /*allow*/) {}

    bool Parse(io::ZeroCopyInputStream* in, Message* out) { return TextFormat::Parse(in, out); }
    bool Merge(io::ZeroCopyInputStream* in, Message* out) { return TextFormat::Merge(in, out); }
    bool ParseFromString(Text text, Message* out) { return TextFormat::ParseFromString(text, out); }
    bool MergeFromString(Text text, Message* out) { return TextFormat::MergeFromString(text, out); }
  };

  static bool Print(const Message& message, io::ZeroCopyOutputStream* output) {
    return Printer().Print(message, output);
  }
  static bool PrintToString(const Message& message, std::string* output) {
    return Printer().PrintToString(message, output);
  }

  static bool Parse(io::ZeroCopyInputStream* input, Message* output);
  static bool Merge(io::ZeroCopyInputStream* input, Message* output);
  static bool ParseFromString(Text text, Message* output);
  static bool MergeFromString(Text text, Message* output);
};

}  // namespace protobuf
}  // namespace google
