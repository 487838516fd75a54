// The JSON parser: whatever it accepts prints, and that parses back to the same message.
#include "onnxwire/json.hpp"

#include "onnxwire/onnxwire.hpp"
#include "support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  const auto parsed = parse_json(fuzz::as_text(data, size));
  if (!parsed) {
    const std::string& message = parsed.error().message();
    fuzz::require(message == escape_for_terminal(message), "errors are safe to print");
    return 0;
  }
  const auto json_of = [&](const Message& message) {
    return to_json(message, {.camel_case = size % 2 == 0, .compact = size % 3 == 0}).value();
  };
  // Texts are compared, as the sign of a NaN does not survive.
  const std::string printed = json_of(*parsed);
  const auto again = parse_json(printed);
  fuzz::require(again && json_of(*again) == printed, "printed JSON parses back");
  return 0;
}
