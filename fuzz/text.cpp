// The text parser: whatever it accepts prints, and that parses back to the same message.
#include "onnxwire/onnxwire.hpp"
#include "support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  const auto parsed = parse_text(fuzz::as_text(data, size));
  if (!parsed) {
    const std::string& message = parsed.error().message();
    fuzz::require(message == escape_for_terminal(message), "errors are safe to print");
    return 0;
  }
  // Texts are compared, as the payload of a NaN does not survive.
  const TextOptions exactly = {.guess_unknown_messages = false};
  const std::string printed = to_string(parsed->root(), exactly);
  const auto again = parse_text(printed);
  fuzz::require(again && to_string(again->root(), exactly) == printed, "printed text parses back");
  return 0;
}
