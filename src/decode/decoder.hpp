// Decoding into a document, by rules.hpp. fast_paths.hpp has the shortcuts for usual fields in
// their usual order.
#pragma once

#include <string_view>

#include "decode/rules.hpp"
#include "message/slots.hpp"

namespace onnxwire::detail {

class Decoder : public DecodingRules<Decoder, Message> {
 public:
  Decoder(Arena& arena, const Bytes& input, int max_depth, std::uint64_t budget) noexcept
      : DecodingRules(input, max_depth), arena_(arena), budget_(budget) {}

  /// Merges the whole input into `message`, whose arena then keeps the input alive. After a failure
  /// the message is valid, and has some of the fields.
  Result<void> merge_into(Message& message);

  /// Adds the whole input to the unknown fields of `message`.
  Result<void> merge_as_unknown(Message& message);

  /// A slot that leaves the elements of a packed field in the input. Zero if out of memory.
  Slot view_packed(FieldType type, std::string_view payload, std::size_t count, bool canonical);

  /// Zero if out of memory.
  ONNXWIRE_ALWAYS_INLINE Slot view_text(std::string_view text) {
    if (fits_slot(text)) [[likely]]
      return short_text_slot(text);
    return view_long_text(text);
  }

  Arena& arena() const { return arena_; }

  ONNXWIRE_COLD const char* fail_for_memory(const char* at);

 private:
  friend DecodingRules;
  using Row = FieldDescriptor;

  // What the rules ask for.
  static const Descriptor& descriptor_of(const Message& message) { return type_of(message); }
  static const Row& row_of(const Message& /*message*/, const Row& field) { return field; }
  static std::size_t count_of(const Message& message, const Row& field);
  Message* open_child(Message& message, const Row& field, std::string_view rest);
  const char* read_fields(Message& child, const Row& field, const char* at, const char* end,
                          int depth);
  bool store_text(Message& message, const Row& field, std::string_view text, std::string_view rest);
  bool store_number(Message& message, const Row& field, Slot value, std::string_view rest);
  bool store_packed(Message& message, const Row& field, std::string_view payload,
                    const wire::VarintCensus& census, const char* at);
  wire::VarintCensus survey_varints(std::string_view payload);
  static bool has_closed_enums() { return true; }
  // Kept out of line, so that its stack of groups is no part of any recursive frame.
  ONNXWIRE_NEVER_INLINE const char* read_unknown(Message& message, const wire::Token& token,
                                                 const char* at, const char* end, int depth);
  const char* read_run(Message& message, const Row& field, const char* at, const char* end);

  /// Sets a singular field, or appends to a repeated one.
  bool store_slot(Message& message, const Row& field, Slot value, const char* at);
  bool keep_unknown(Slot& pieces, const UnknownToken& token, std::string_view whole);
  Slot view_long_text(std::string_view text);
  void hop_over(std::string_view payload);

  Arena& arena_;
  std::uint64_t budget_;
};

extern template const char* DecodingRules<Decoder, Message>::read_by_rules(Message&, const char*,
                                                                           const char*, int);

}  // namespace onnxwire::detail
