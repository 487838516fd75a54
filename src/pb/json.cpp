// JSON, through the main library.
#include "format/json/dialect.hpp"
#include "onnxwire/pb/google/protobuf/util/json_util.h"
#include "onnxwire/try.hpp"
#include "pb/document.hpp"
#include "pb/errors.hpp"

namespace google::protobuf::util {

namespace detail = onnxwire::detail;
namespace pb = detail::pb;

namespace {

template <class Work>
Status status_of(Work work) {
  const onnxwire::Result<void> outcome = detail::catch_out_of_memory(work);
  if (outcome) return {};
  return {StatusCode::kInvalidArgument, pb::message_of(outcome.error())};
}

}  // namespace

Status MessageToJsonString(const Message& message, std::string* output,
                           const JsonPrintOptions& options) {
  const std::size_t start = output->size();
  Status status = status_of([&]() -> onnxwire::Result<void> {
    ONNXWIRE_TRY_VALUE(const auto document, pb::to_document(message));
    return detail::print_json(
        *document, [&](std::string_view piece) { return !output->append(piece).empty(); },
        {.max_depth = onnxwire::highest_max_depth,
         .camel_case = !options.preserve_proto_field_names,
         .compact = !options.add_whitespace,
         .drop_unknown_fields = true},
        {.enums_as_numbers = options.always_print_enums_as_ints,
         .with_defaults = options.always_print_primitive_fields});
  });
  if (!status.ok()) {
    output->resize(start);
  } else if (!options.add_whitespace) {
    output->pop_back();  // The line break.
  }
  return status;
}

Status JsonStringToMessage(pb::TextArgument input, Message* message,
                           const JsonParseOptions& options) {
  return status_of([&]() -> onnxwire::Result<void> {
    const onnxwire::Descriptor& type = pb::type_of(*message);
    const std::string_view text(input.data, input.size);
    ONNXWIRE_TRY_VALUE(const auto document, options.ignore_unknown_fields
                                                ? detail::parse_json_leniently(type, text)
                                                : onnxwire::parse_json(type, text));
    message->Clear();
    return pb::merge_document(*message, *document);
  });
}

}  // namespace google::protobuf::util
