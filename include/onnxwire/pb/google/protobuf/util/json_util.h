// Protobuf's JSON. The values are libprotobuf's, and the spaces between them may differ.
#pragma once

#include <string>

#include "../message.h"
#include "../stubs/status.h"

namespace google {
namespace protobuf {
namespace util {

struct JsonPrintOptions {
  bool add_whitespace = false;
  bool always_print_primitive_fields = false;
  bool always_print_enums_as_ints = false;
  bool preserve_proto_field_names = false;
};
using JsonOptions = JsonPrintOptions;

struct JsonParseOptions {
  bool ignore_unknown_fields = false;
};

/// Appends to `output`. Unknown fields are left out, and a string that is not UTF-8 is an error.
Status MessageToJsonString(const Message& message, std::string* output,
                           const JsonPrintOptions& options = {});

Status JsonStringToMessage(::onnxwire::detail::pb::TextArgument input, Message* message,
                           const JsonParseOptions& options = {});

}  // namespace util
}  // namespace protobuf
}  // namespace google
