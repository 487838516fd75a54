// From wire bytes in memory straight to the stand-in's messages, by decode/wire_rules.hpp.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/out_of_memory.hpp"
#include "decode/decode.hpp"
#include "os/paging.hpp"
#include "pb/access.hpp"
#include "pb/errors.hpp"
#include "pb/memory.hpp"
#include "wire/token.hpp"

namespace onnxwire::detail::pb {

/// Every read function returns the position after what it read, or null once it has recorded an
/// error. `depth` is the number of levels that may still open below the message being read. After
/// a failure the message is valid, and has some of the fields.
class Decoder {
 public:
  /// If `input` has an owner, weights stay in it. External tensors get `origin`.
  Decoder(const Family& family, const Bytes& input, const DecodeLimits& limits,
          Shared* origin = nullptr) noexcept;

  /// Merges the whole input into `message`.
  Result<void> merge_into(MessageLite& message);

 private:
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
  };
  static Row row_of(const MessageLite& message, const FieldDescriptor& field);

  // The rules, which take any field by its table row.
  const char* read_fields(MessageLite& message, const char* at, const char* end, int depth);
  const char* read_one_field(MessageLite& message, const char* at, const char* end, int depth);
  const char* read_known(MessageLite& message, const Row& row, wire::Token token, const char* at,
                         const char* end, int depth);
  ONNXWIRE_NEVER_INLINE const char* read_known_by_call(MessageLite& message, const Row& row,
                                                       const wire::Token& token, const char* at,
                                                       const char* end, int depth);

  // The fast path, which expects the fields of `M` in the order and form that writers give them.
  template <class M>
  const char* read_fields_of(MessageLite& message, const char* at, const char* end, int depth);
  template <class M, int... Number>
  void read_each_expected(MessageLite& message, const char*& at, const char* end, int depth,
                          std::integer_sequence<int, Number...> all);
  /// Reads any fields of that number at `at`. False at the end, and after an error.
  template <class M, int Number>
  bool read_expected(MessageLite& message, const char*& at, const char* end, int depth);

  ONNXWIRE_NEVER_INLINE const char* read_unknown(MessageLite& message, wire::Token token,
                                                 const char* at, const char* end, int depth);
  void set_text(TextSlot& text, std::string_view bytes);
  void read_weights(WeightSlot& weights, std::string_view bytes);

  /// Lets the pages of a mapped input go, up to `position`.
  void evict_to(const char* position);

  /// Appends whole elements. `at` is only for errors.
  bool read_packed(NumberList& list, const FieldDescriptor& field, std::string_view payload,
                   const char* at);

  // `rest` starts with the field, and shows how long a list will be. It may be empty.
  MessageLite& child_for(MessageLite& message, const Row& row, std::string_view rest);
  void add_text(MessageLite& message, const Row& row, std::string_view bytes,
                std::string_view rest);
  MessageLite& child_for_stream(MessageLite& message, const FieldDescriptor& field);
  void add_number(NumberList& list, FieldType type, Slot value, std::string_view rest);

  /// False, after recording the error, if what has been made so far is over the memory limit.
  bool within_budget(const char* at) { return spent_ <= budget_ || raise_budget(at); }
  bool raise_budget(const char* at);
  bool has_valid_text(const FieldDescriptor& field, std::string_view text, const char* at);

  ONNXWIRE_COLD const char* fail(const Error& error, const char* at);
  ONNXWIRE_COLD const char* fail_too_deep(const char* at);
  ONNXWIRE_COLD const char* fail_token(const wire::Token& token, const char* at, int depth);
  /// Records that the error lies within `field`, in its last element if it is repeated.
  ONNXWIRE_COLD const char* fail_within(const MessageLite& message, const FieldDescriptor& field);
  Error error() const;

  const Family& family_;
  std::string_view input_;          // For a stream, the part that is in memory,
  std::uint64_t input_offset_ = 0;  // and how much came before it.
  Shared* owner_;
  Shared* origin_;
  DecodeLimits limits_;
  std::size_t max_length_size_;
  Pool pool_;
  std::uint64_t spent_ = 0;
  std::uint64_t budget_ = 0;
  os::ReadAhead read_ahead_;
  os::Evictor evictor_;
  const char* evicted_to_;

  std::optional<Error> error_;
  std::uint64_t error_offset_ = 0;
  std::string error_path_;
};

/// Runs `parse`, which returns a `Result<void>`, and leaves its verdict in the message.
template <class Parse>
bool record_verdict(MessageLite& message, Parse parse, Limits limits = Limits::fixed) {
  const Result<void> verdict = catch_out_of_memory(parse);
  if (!verdict || Access::rarities(message) != nullptr) {
    report(
        verdict, [&]() -> auto& { return Access::open_rarities(message).parse_error; }, limits);
  }
  return verdict.has_value();
}

}  // namespace onnxwire::detail::pb
