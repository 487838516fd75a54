// Text format, through the main library.
#include "onnxwire/pb/google/protobuf/text_format.h"

#include <algorithm>

#include "onnxwire/text_format.hpp"
#include "pb/decoder.hpp"
#include "pb/document.hpp"
#include "pb/errors.hpp"

namespace onnxwire::detail::pb {
namespace {

/// If printing fails, the last line of `text` is the error.
bool print_lines(const MessageLite& message, std::string& text) {
  text.clear();
  const Result<Document<Message>> document = to_document(message);
  if (!document) {
    text = message_of(document.error()) + '\n';
    return false;
  }
  const auto append = [&text](std::string_view piece) {
    text += piece;
    return true;
  };
  return print_text_or_error(**document, append, {.max_depth = highest_max_depth});
}

/// Line breaks inside strings are escaped, so each one in `text` ends a field or a brace.
std::string laid_out(std::string_view text, bool single_line, int indent_level) {
  const auto indent = 2 * static_cast<std::size_t>(std::max(indent_level, 0));
  std::string result(single_line && !text.empty() ? indent : 0, ' ');
  while (!text.empty()) {
    if (single_line) text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
    const std::string_view line = text.substr(0, text.find('\n'));
    result.append(single_line ? 0 : indent, ' ').append(line).push_back(single_line ? ' ' : '\n');
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  return result;
}

Result<void> merge_text(MessageLite& message, std::string_view text) {
  ONNXWIRE_TRY_VALUE(const Document<Message> document, parse_text(type_of(message), text));
  return merge_document(message, *document);
}

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;

std::string MessageLite::DebugString() const {
  std::string text;
  pb::print_lines(*this, text);
  return text;
}

std::string MessageLite::ShortDebugString() const {
  std::string text = pb::laid_out(DebugString(), true, 0);
  if (!text.empty()) text.pop_back();
  return text;
}

bool TextFormat::Printer::PrintToString(const Message& message, std::string* output) const {
  const bool printed = pb::print_lines(message, *output);
  if (single_line_ || indent_level_ > 0)
    *output = pb::laid_out(*output, single_line_, indent_level_);
  return printed;
}

bool TextFormat::Printer::Print(const Message& message, io::ZeroCopyOutputStream* output) const {
  constexpr std::size_t longest_write = INT_MAX;
  std::string text;
  const bool printed = PrintToString(message, &text);
  io::CodedOutputStream coded(output);
  for (std::size_t done = 0; done < text.size(); done += longest_write) {
    coded.WriteRaw(text.data() + done,
                   static_cast<int>(std::min(text.size() - done, longest_write)));
  }
  return printed && !coded.HadError();
}

bool TextFormat::MergeFromString(Text text, Message* output) {
  return pb::record_verdict(*output, [&] {
    return pb::merge_text(*output, {text.data, text.size});
  });
}

bool TextFormat::ParseFromString(Text text, Message* output) {
  output->Clear();
  return MergeFromString(text, output);
}

bool TextFormat::Merge(io::ZeroCopyInputStream* input, Message* output) {
  return pb::record_verdict(*output, [&]() -> onnxwire::Result<void> {
    std::string text;
    const void* piece = nullptr;
    for (int size = 0; input->Next(&piece, &size);) {
      text.append(static_cast<const char*>(piece), static_cast<std::size_t>(size));
      if (text.size() > onnxwire::wire::protobuf_size_limit) {
        return onnxwire::Error(onnxwire::ErrorCode::too_large, "the text has 2 GiB or more");
      }
    }
    return pb::merge_text(*output, text);
  });
}

bool TextFormat::Parse(io::ZeroCopyInputStream* input, Message* output) {
  output->Clear();
  return Merge(input, output);
}

}  // namespace google::protobuf
