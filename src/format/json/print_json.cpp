// From messages to JSON.
#include <bit>

#include "base/limits.hpp"
#include "base/utf8.hpp"
#include "format/json/base64.hpp"
#include "format/json/dialect.hpp"
#include "format/json/json_names.hpp"
#include "format/json/json_writer.hpp"
#include "message/values.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "os/paging.hpp"
#include "save/references.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire {
namespace detail {
namespace {

const FieldDescriptor& lowest_field_in(FieldSet fields, const Message& message) {
  return field_numbered(type_of(message), std::countr_zero(fields));
}

FieldSet fields_with_defaults(const Descriptor& type) {
  FieldSet fields = 0;
  for (const FieldDescriptor& field : type.fields) {
    if (field.repeated || (field.type != FieldType::message && field.oneof.empty()))
      fields |= field_set(field.number);
  }
  return fields;
}

/// Why JSON cannot hold the message's own fields, if it cannot.
std::optional<Error> fault_for_json(const Message& message, const JsonOptions& options) {
  if (!options.drop_unknown_fields && message.has_unknown_fields()) {
    return failure(ErrorCode::invalid_model,
                   {"it has fields that this release does not know, which JSON cannot hold",
                    Advice::drop_unknown_fields});
  }
  for (FieldSet used = used_fields(message); used != 0; used &= used - 1) {
    const FieldDescriptor& field = lowest_field_in(used, message);
    if (field.type != FieldType::string) continue;
    for (const Slot text : values_in(message, field)) {
      if (is_utf8(text_in(text))) continue;
      return failure(ErrorCode::invalid_model, {"its ", field.name, " ", quoted_name(text_in(text)),
                                                " is not UTF-8, which JSON cannot hold"});
    }
  }
  return std::nullopt;
}

Result<void> require_fit_for_json(const Message& root, const JsonOptions& options) {
  return walk<Message>(root, [&](const Message& message, const FieldPath& path) -> Result<void> {
    if (path.steps().size() > static_cast<std::size_t>(options.max_depth)) {
      return too_deep_error(options.max_depth);
    }
    if (const auto fault = fault_for_json(message, options)) {
      return fault->at(std::nullopt, path.string());
    }
    if (&type_of(message) == &TensorProto::descriptor()) {
      RawReader::skip(static_cast<const TensorProto&>(message));
    }
    return {};
  });
}

class JsonPrinter {
 public:
  JsonPrinter(const Sink& sink, const JsonOptions& options, JsonDialect dialect)
      : sink_(sink),
        options_(options),
        dialect_(dialect),
        json_(options.compact ? JsonWriter::Layout::one_line : JsonWriter::Layout::indented) {}

  Result<void> print(const Message& root) {
    print_message(root);
    json_.text += '\n';
    flush_beyond(0);
    return cancelled_ ? Error(ErrorCode::cancelled, "cancelled") : Result<void>();
  }

 private:
  static constexpr std::size_t piece_size = 48 << 10;

  void print_message(const Message& message) {
    json_.open('{');
    const FieldSet always = dialect_.with_defaults ? fields_with_defaults(type_of(message)) : 0;
    for (FieldSet left = used_fields(message) | always; left != 0; left &= left - 1) {
      const FieldDescriptor& field = lowest_field_in(left, message);
      if (cancelled_) break;
      if (!is_present(message, field) && (always & field_set(field.number)) == 0) continue;
      if (options_.camel_case) spell_in_camel_case(name_, field.name);
      json_.plain_key(options_.camel_case ? name_ : field.name);
      if (field.repeated) json_.open('[');
      if (field.type == FieldType::message) {
        for (const Slot child : values_in(message, field)) print_message(message_in(child));
      } else {
        print_scalars(message, field);
      }
      if (field.repeated) json_.close(']');
    }
    json_.close('}');
    flush_beyond(piece_size);
  }

  // Out of line, to keep the frames of the recursion small.
  ONNXWIRE_NEVER_INLINE void print_scalars(const Message& message, const FieldDescriptor& field) {
    if (!field.repeated) return print_scalar(field, slot_of(message, field));
    for (ValueReader values(message, field); values.left() != 0 && !cancelled_;) {
      print_scalar(field, values.next());
      flush_beyond(piece_size);
    }
    if (const Slot list = slot_of(message, field); is_packed(list)) {
      const LongText& payload = packed_in(list).payload;
      os::done_with({payload.data, payload.size}, payload.owner);
    }
  }

  void print_scalar(const FieldDescriptor& field, Slot value) {
    switch (field.type) {
      case FieldType::string:
        return json_.string(text_in(value));
      case FieldType::bytes:
        return print_bytes(text_in(value), owner_in(value));
      case FieldType::float32:
        return json_.number(number_in<float>(value));
      case FieldType::float64:
        return json_.number(number_in<double>(value));
      case FieldType::enumeration:
        if (dialect_.enums_as_numbers) return json_.number(number_in<std::int32_t>(value));
        return json_.string(field.enum_type->name_of(number_in<std::int64_t>(value)));
      case FieldType::int32:
        return json_.number(number_in<std::int32_t>(value));
      default:  // In quotes, since many readers would round 64 bits to a double.
        json_.raw("\"");
        (field.type == FieldType::uint64 ? Word(value) : Word(number_in<std::int64_t>(value)))
            .append_to(json_.text);
        json_.text += '"';
    }
  }

  void print_bytes(std::string_view bytes, const Shared* owner) {
    json_.raw("\"");
    const auto print = [&](std::string_view piece) {
      append_base64(json_.text, piece);
      flush_beyond(piece_size);
      return !cancelled_;
    };
    if (!cancelled_) os::read_in_pieces(bytes, owner, print, piece_size);
    json_.text += '"';
  }

  void flush_beyond(std::size_t size) {
    if (json_.text.size() <= size) return;
    cancelled_ = cancelled_ || !sink_(json_.text);
    json_.text.clear();
  }

  const Sink& sink_;
  const JsonOptions& options_;
  JsonDialect dialect_;
  JsonWriter json_;
  std::string name_;
  bool cancelled_ = false;
};

}  // namespace

Result<void> print_json(const Message& message, const Sink& sink, const JsonOptions& options,
                        JsonDialect dialect) {
  return print_faithfully(message, sink, [&](const Sink& out) -> Result<void> {
    ONNXWIRE_TRY(check_depth_option(options.max_depth));
    if (!sink) return Error(ErrorCode::invalid_argument, "the sink is empty");
    ONNXWIRE_TRY(require_fit_for_json(message, options));
    return JsonPrinter(out, options, dialect).print(message);
  });
}

}  // namespace detail

Result<void> print_json(const Message& message, const Sink& sink, const JsonOptions& options) {
  return detail::print_json(message, sink, options, {});
}

Result<std::string> to_json(const Message& message, const JsonOptions& options) {
  std::string text;
  ONNXWIRE_TRY(print_json(
      message, [&](std::string_view piece) { return !text.append(piece).empty(); }, options));
  return text;
}

}  // namespace onnxwire
