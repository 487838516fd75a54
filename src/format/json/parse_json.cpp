// From JSON to messages.
#include <cmath>
#include <limits>

#include "base/json_reader.hpp"
#include "base/out_of_memory.hpp"
#include "base/place.hpp"
#include "format/json/base64.hpp"
#include "format/json/dialect.hpp"
#include "format/json/json_names.hpp"
#include "format/text/fields.hpp"
#include "format/text/not_text.hpp"
#include "format/text/numbers.hpp"
#include "load/input.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/near_misses.hpp"

namespace onnxwire {
namespace detail {
namespace {

enum class UnknownNames { refuse, skip };

class JsonParser {
 public:
  JsonParser(Arena& arena, std::string_view text, int max_depth, std::uint64_t budget,
             UnknownNames unknown)
      : arena_(arena), json_(text), max_depth_(max_depth), budget_(budget), unknown_(unknown) {}

  Result<void> parse_into(Message& root) {
    Result<void> outcome = read_message(root);
    if (outcome) outcome = json_.take_end();
    if (outcome) return {};
    std::string path;
    for (const auto& [field, index] : open_) {
      extend_path(path, field->name, field->repeated ? std::optional(index) : std::nullopt);
    }
    return json_.located(outcome.error(), path);
  }

 private:
  Result<void> read_message(Message& message) {
    FieldSet seen = 0;
    return json_.take_object([&](std::string_view key) -> Result<void> {
      ONNXWIRE_TRY_VALUE(const FieldDescriptor* field, begin_field(message, key, seen));
      if (field == nullptr) return {};
      open_.emplace_back(field, 0);
      ONNXWIRE_TRY(field->repeated ? json_.take_list([&] { return read_value(message, *field); })
                                   : read_value(message, *field));
      open_.pop_back();
      return {};
    });
  }

  /// Null for a field whose value is null, which is as good as absent, or that is skipped.
  ONNXWIRE_NEVER_INLINE Result<const FieldDescriptor*> begin_field(const Message& message,
                                                                   std::string_view key,
                                                                   FieldSet& seen) {
    const FieldDescriptor* field = find_field(type_of(message), key);
    const auto refuse = [&](const Error& error) {
      json_.go_back_to_key();
      return error;
    };
    if (field == nullptr && unknown_ == UnknownNames::skip) {
      ONNXWIRE_TRY(json_.skip_value());
      return nullptr;
    }
    if (field == nullptr) return refuse(no_such_field(type_of(message), key));
    if ((std::exchange(seen, seen | field_set(field->number)) & field_set(field->number)) != 0) {
      return refuse(failure(ErrorCode::malformed, {"'", field->name, "' is given twice"}));
    }
    if (json_.take_null()) return nullptr;
    if (const Result<void> alone = require_no_rival(message, *field); !alone)
      return refuse(alone.error());
    return field;
  }

  const FieldDescriptor* find_field(const Descriptor& type, std::string_view key) {
    for (const FieldDescriptor& field : type.fields) {
      if (field.name == key) return &field;
    }
    for (const FieldDescriptor& field : type.fields) {
      if (field.name.size() <= key.size() || !key.starts_with(field.name[0])) continue;
      spell_in_camel_case(name_, field.name);
      if (name_ == key) return &field;
    }
    return nullptr;
  }

  static Error no_such_field(const Descriptor& type, std::string_view key) {
    NearMisses misses(key);
    for (const FieldDescriptor& field : type.fields) misses.consider(field.name);
    return failure(ErrorCode::malformed,
                   {type.name, " has no field ", quoted_name(key), misses.advice()});
  }

  Result<void> read_value(Message& message, const FieldDescriptor& field) {
    if (field.type != FieldType::message) {
      ONNXWIRE_TRY(read_scalar_into(message, field));
    } else {
      if (open_.size() > static_cast<std::size_t>(max_depth_)) return too_deep_error(max_depth_);
      Message* child = try_new_message(arena_, *field.message_type);
      if (child == nullptr || !try_store(arena_, message, field, slot_for(child)))
        return no_memory();
      ONNXWIRE_TRY(read_message(*child));
    }
    ++open_.back().second;
    return {};
  }

  // Out of line, to keep the frames of the recursion small.
  ONNXWIRE_NEVER_INLINE Result<void> read_scalar_into(Message& message,
                                                      const FieldDescriptor& field) {
    if (field.type == FieldType::enumeration && unknown_ == UnknownNames::skip && json_.at('"')) {
      const std::size_t start = json_.position();
      const bool is_known = read_scalar(field).has_value();
      json_.go_back_to(start);
      if (!is_known) return json_.skip_value();
    }
    ONNXWIRE_TRY_VALUE(const Slot value, read_scalar(field));
    return try_store(arena_, message, field, value) ? Result<void>() : no_memory();
  }

  Result<Slot> read_scalar(const FieldDescriptor& field) {
    switch (field.type) {
      case FieldType::int32:
        return read_integer<std::int32_t>();
      case FieldType::int64:
        return read_integer<std::int64_t>();
      case FieldType::uint64:
        return read_integer<std::uint64_t>();
      case FieldType::float32:
      case FieldType::float64:
        return read_real(field.type == FieldType::float32);
      case FieldType::enumeration:
        return read_enum(*field.enum_type);
      default:
        return read_text(field.type == FieldType::bytes);
    }
  }

  template <class Integer>
  Result<Slot> read_integer() {
    return json_.take_integer(std::numeric_limits<Integer>::min(),
                              std::numeric_limits<Integer>::max());
  }

  Error refuse_value(std::size_t start, std::initializer_list<Word> words) {
    json_.go_back_to(start);
    return failure(ErrorCode::malformed, words);
  }

  Result<Slot> read_real(bool is_float) {
    const std::size_t start = json_.position();
    ONNXWIRE_TRY_VALUE(const std::string_view number, json_.take_number());
    const std::string_view digits = number.substr(number.starts_with('-') ? 1 : 0);
    const std::optional<double> size = parse_real(digits);
    if (!size) return refuse_value(start, {"expected a number, not ", quoted_name(number)});
    const double value = digits.size() < number.size() ? -*size : *size;
    const bool is_infinite = std::isinf(is_float ? round_to_float(value) : value);
    if (is_infinite && digits[0] <= '9') {
      return refuse_value(
          start, {quoted_name(number), " is too large for a ", is_float ? "float" : "double"});
    }
    return is_float ? slot_from(round_to_float(value)) : slot_from(value);
  }

  Result<Slot> read_enum(const EnumDescriptor& type) {
    const std::size_t start = json_.position();
    ONNXWIRE_TRY_VALUE(const std::string_view word, json_.take_number());
    if (const auto number = type.number_of(word)) return slot_from(*number);
    const std::string shown = quoted_name(word);
    json_.go_back_to(start);
    Result<Slot> number = read_integer<std::int32_t>();
    if (number && !type.name_of(number_in<std::int64_t>(*number)).empty()) return number;
    return refuse_value(start, {"expected a value of ", type.name, ", not ", shown});
  }

  Result<Slot> read_text(bool is_base64) {
    const std::size_t start = json_.position();
    ONNXWIRE_TRY_VALUE(const std::string_view text, json_.take_string());
    auto* bytes = static_cast<char*>(
        arena_.try_allocate(is_base64 ? most_bytes_in_base64(text) : text.size() + 1));
    if (bytes == nullptr) return no_memory();
    const auto size = is_base64 ? decode_base64(text, bytes) : text.copy(bytes, text.size());
    if (!size) return refuse_value(start, {"bytes are written in base64, and this is none"});
    const Slot slot = try_view_text(arena_, {bytes, *size}, nullptr);
    if (slot == 0) return no_memory();
    return slot;
  }

  Error no_memory() const { return no_memory_error(arena_, budget_); }

  Arena& arena_;
  JsonReader json_;
  int max_depth_;
  std::uint64_t budget_;
  UnknownNames unknown_;
  std::vector<std::pair<const FieldDescriptor*, std::size_t>> open_;  // With the element's index.
  std::string name_;
};

template <UnknownNames Unknown = UnknownNames::refuse>
Result<Document<Message>> decode_json(const Descriptor& type, const Bytes& input,
                                      const DecodeLimits& limits, Shared* origin) {
  const std::string_view text = input.view();
  auto document =
      read_document(type, text.size(), limits, origin, [&](Message& root, std::uint64_t budget) {
        return JsonParser(arena_of(root), text, limits.max_depth, budget, Unknown).parse_into(root);
      });
  if (document || document.error().code() != ErrorCode::malformed || JsonReader(text).at('{'))
    return document;
  Guess guess = recognize_not_text(text);
  if (!guess && !JsonReader(text).at('[')) guess = recognize_format(text);
  if (!guess) return document;
  return guess.error();
}

}  // namespace

Result<Document<Message>> parse_json_leniently(const Descriptor& type, std::string_view text) {
  return decode_input(type, borrow(text), {}, decode_json<UnknownNames::skip>);
}

}  // namespace detail

Result<Document<Message>> parse_json(const Descriptor& type, std::string_view text,
                                     const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, borrow(text), options, detail::decode_json<>); });
}

Result<Document<Message>> load_json(const Descriptor& type, const Path& path,
                                    const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, path, options, detail::decode_json<>); });
}

Result<Document<Message>> load_json(const Descriptor& type, const OpenFile& file,
                                    const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::decode_input(type, file, options, detail::decode_json<>); });
}

}  // namespace onnxwire
