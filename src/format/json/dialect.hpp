// The options of libprotobuf's JSON that only the stand-in offers.
#pragma once

#include "onnxwire/json.hpp"

namespace onnxwire::detail {

struct JsonDialect {
  bool enums_as_numbers = false;

  /// Also prints empty lists, and the numbers and strings that are absent and in no oneof.
  bool with_defaults = false;
};

Result<void> print_json(const Message& message, const Sink& sink, const JsonOptions& options,
                        JsonDialect dialect);

/// Passes over the fields and enum names that the schema lacks, where `parse_json` refuses them.
Result<Document<Message>> parse_json_leniently(const Descriptor& type, std::string_view text);

}  // namespace onnxwire::detail
