// From wire bytes in memory straight to the stand-in's messages, by decode/rules.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/out_of_memory.hpp"
#include "decode/decode.hpp"
#include "decode/rules.hpp"
#include "pb/access.hpp"
#include "pb/errors.hpp"
#include "pb/memory.hpp"

namespace onnxwire::detail::pb {

/// After a failure the message is valid, and has some of the fields.
class Decoder : public DecodingRules<Decoder, MessageLite> {
 public:
  /// If `input` has an owner, weights stay in it. External tensors get `origin`.
  Decoder(const Family& family, const Bytes& input, const DecodeLimits& limits,
          Shared* origin = nullptr) noexcept;

  /// Merges the whole input into `message`.
  Result<void> merge_into(MessageLite& message);

  /// The tensors that got the origin, as they have external_data.
  const std::vector<const MessageLite*>& tensors_with_entries() const {
    return tensors_with_entries_;
  }

 private:
  friend DecodingRules;
  friend class StreamDecoder;

  using ReadFields = const char* (Decoder::*)(MessageLite& message, const char* at, const char* end,
                                              int depth);

  /// A field, and what follows from it. Code for one field has all of this as constants.
  struct Row {
    const FieldDescriptor& field;
    std::size_t index;  ///< For `slot_at`.
    bool is_raw_data;
    bool is_tied_to_origin;
    std::uint8_t child_id;
    std::size_t child_size;
    ReadFields read_child;

    constexpr operator const FieldDescriptor&() const { return field; }
  };

  // What the rules ask for. `rest` shows how long a list will be.
  static const Descriptor& descriptor_of(const MessageLite& message) { return type_of(message); }
  static Row row_of(const MessageLite& message, const FieldDescriptor& field);
  static std::size_t count_of(const MessageLite& message, const FieldDescriptor& field) {
    return static_cast<std::size_t>(list_size(message, field));
  }
  MessageLite* open_child(MessageLite& message, const Row& row, std::string_view rest);
  const char* read_fields(MessageLite& child, const Row& row, const char* at, const char* end,
                          int depth);
  bool store_text(MessageLite& message, const Row& row, std::string_view text,
                  std::string_view rest);
  bool store_number(MessageLite& message, const Row& row, Slot value, std::string_view rest);
  bool store_packed(MessageLite& message, const Row& row, std::string_view payload,
                    const wire::VarintCensus& census, const char* at);
  static wire::VarintCensus survey_varints(std::string_view payload) {
    return wire::survey_varints(payload);
  }
  bool has_closed_enums() const { return !family_.proto3; }
  // Kept out of line, so that its stack of groups is no part of any recursive frame.
  ONNXWIRE_NEVER_INLINE const char* read_unknown(MessageLite& message, const wire::Token& token,
                                                 const char* at, const char* end, int depth);
  static const char* read_run(MessageLite& /*message*/, const FieldDescriptor& /*field*/,
                              const char* at, const char* /*end*/) {
    return at;
  }

  // These are out of line, for the fast path's rare fields and for the StreamDecoder.
  const char* read_one_field(MessageLite& message, const char* at, const char* end, int depth);
  const char* read_any_fields(MessageLite& message, const char* at, const char* end, int depth);
  ONNXWIRE_NEVER_INLINE const char* read_known_by_call(MessageLite& message, const Row& row,
                                                       const wire::Token& token, const char* at,
                                                       const char* end, int depth);
  MessageLite* enter_child_by_call(MessageLite& message, const FieldDescriptor& field,
                                   const char* at, int depth);

  // The fast path, which expects the fields of `M` in the order and form that writers give them.
  template <class M>
  const char* read_fields_of(MessageLite& message, const char* at, const char* end, int depth);
  template <class M, int... Number>
  void read_each_expected(MessageLite& message, const char*& at, const char* end, int depth,
                          std::integer_sequence<int, Number...> all);
  /// Reads any fields of that number at `at`. False at the end, and after an error.
  template <class M, int Number>
  bool read_expected(MessageLite& message, const char*& at, const char* end, int depth);

  MessageLite* new_child(const Row& row);
  void set_text(TextSlot& text, std::string_view bytes);
  bool read_weights(WeightSlot& weights, std::string_view bytes);

  /// Lets the pages of a mapped input go, up to `position`.
  void done_up_to(const char* position);

  /// False, after recording the error, if what has been made so far is over the memory limit.
  bool within_budget(const char* at) { return spent_ <= budget_ || raise_budget(at); }
  bool raise_budget(const char* at);
  bool has_valid_text(const FieldDescriptor& field, std::string_view text, const char* at);

  /// Records that the error lies within `field`, in its last element if it is repeated.
  ONNXWIRE_COLD const char* fail_within_last(const MessageLite& message,
                                             const FieldDescriptor& field);

  const Family& family_;
  Shared* origin_;
  std::vector<const MessageLite*> tensors_with_entries_;
  std::optional<std::uint64_t> max_memory_;
  Pool pool_;
  std::uint64_t spent_ = 0;
  std::uint64_t budget_ = 0;
  const char* done_to_;
};

/// Runs `parse`, which returns a `Result<void>`, and leaves its verdict in the message.
template <class Parse>
bool record_verdict(MessageLite& message, Parse parse, Limits limits = Limits::fixed) {
  const Result<void> verdict = catch_out_of_memory(parse);
  if (!verdict || Access::extras(message) != nullptr) {
    report(
        verdict, [&]() -> auto& { return Access::open_extras(message).parse_error; }, limits);
  }
  return verdict.has_value();
}

}  // namespace onnxwire::detail::pb
