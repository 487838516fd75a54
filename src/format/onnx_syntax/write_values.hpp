// Writing the parts of ONNX's syntax that hold no graph: lists, types and tensors.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/place.hpp"
#include "format/pieces.hpp"
#include "message/slots.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail::syntax {

/// Text leaves for the sink only between brackets, so that what a failure cuts short never parses.
struct Output : Pieces {
  Output(const Sink& sink, const OnnxSyntaxOptions& chosen) : Pieces(sink), options(chosen) {}

  void new_line() { text.append("\n").append(2 * indent, ' '); }

  const OnnxSyntaxOptions& options;
  std::size_t indent = 0;
};

/// Where a message is below the root.
struct Site {
  /// The result refers to this site.
  Site in(std::string_view field, std::optional<std::size_t> index = {}) const {
    return {place.in(field, index), depth + 1};
  }

  Place place;
  int depth = 0;
};

Error cannot_hold(const Site& site, std::string_view what);

void write_name(Output& out, std::string_view name);

/// For the words that the syntax has no quotes for.
Result<void> write_identifier(Output& out, std::string_view word, const Site& site);

/// Identifiers with dots between them.
Result<void> write_dotted_name(Output& out, std::string_view name, const Site& site);

/// The numbers or strings of an attribute's or tensor's field, between commas. Floats have a point.
Result<void> write_scalars(Output& out, const Message& message, const FieldDescriptor& field,
                           const Site& site);

/// A field that is an integer, a string, or a list of pairs of those. It is never shortened.
void write_header_value(Output& out, const Message& message, const FieldDescriptor& field);

Result<void> write_type(Output& out, const TypeProto& type, const Site& site);

/// A type that has a part missing is left out.
Result<void> write_value_info(Output& out, const ValueInfoProto& value, const Site& site);

enum class TensorRole { initializer, attribute };

Result<void> write_tensor(Output& out, const TensorProto& tensor, TensorRole role,
                          const Site& site);

}  // namespace onnxwire::detail::syntax
