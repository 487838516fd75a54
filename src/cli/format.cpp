#include "format.hpp"

#include <algorithm>
#include <cstdio>

#include "onnxwire/escape.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::cli {

std::string quote(std::string_view text) { return '\'' + escape_for_terminal(text) + '\''; }

std::string with_commas(std::uint64_t number) {
  const std::string digits = std::to_string(number);
  std::string text;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i != 0 && (digits.size() - i) % 3 == 0) text += ',';
    text += digits[i];
  }
  return text;
}

std::string count_of(std::uint64_t count, std::string_view noun) {
  return with_commas(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string byte_count(std::uint64_t bytes) {
  if (bytes < 1024) return std::to_string(bytes) + " B";
  auto size = static_cast<double>(bytes) / 1024;
  const char* prefix = "KMGTPE";
  for (; size >= 1024; ++prefix) size /= 1024;
  char text[16];
  std::snprintf(text, sizeof text, "%.1f %ciB", size, *prefix);
  return text;
}

std::string trimmed(std::string_view typed) {
  std::string text;
  while (!typed.empty()) {
    const std::size_t no_break = typed.starts_with("\xc2\xa0")       ? 2
                                 : typed.starts_with("\xe2\x80\xaf") ? 3
                                                                     : 0;
    text += no_break != 0 ? ' ' : typed[0];
    typed.remove_prefix(std::max<std::size_t>(no_break, 1));
  }
  constexpr const char* blanks = " \t\r\n";
  text.erase(text.find_last_not_of(blanks) + 1);
  return text.erase(0, text.find_first_not_of(blanks));
}

std::string simplified(std::string_view typed) {
  std::string text = trimmed(typed);
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::size_t count_characters(std::string_view text) {
  const auto starts_one = [](char c) { return (c & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_one));
}

std::string pad(std::string text, std::size_t width) {
  text.append(width - std::min(width, count_characters(text)), ' ');
  return text;
}

std::string json_object(const JsonMembers& members) {
  std::string text = "{";
  for (const auto& [name, value] : members)
    text.append(text.size() > 1 ? ", " : "")
        .append(quote_for_json(name))
        .append(": ")
        .append(value);
  return text += '}';
}

}  // namespace onnxwire::cli
