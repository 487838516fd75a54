// The decoder's state and its rules, which read any field in any encoding by its table row.
// fast_paths.hpp has the shortcuts for usual fields in their usual order.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "message/slots.hpp"
#include "os/paging.hpp"
#include "wire/token.hpp"

namespace onnxwire::detail {

/// Every read function returns the position after what it read, or null once it has recorded an
/// error. `depth` is the number of levels that may still open below the message being read.
class Decoder {
 public:
  Decoder(Arena& arena, const Bytes& input, int max_depth, std::uint64_t budget) noexcept;

  /// Merges the whole input into `message`, whose arena then keeps the input alive. After a failure
  /// the message is valid, and has some of the fields.
  Result<void> merge_into(Message& message);

  /// Adds the whole input to the unknown fields of `message`.
  Result<void> merge_as_unknown(Message& message);

  /// Reads the field at `at` into `message`.
  const char* read_by_rules(Message& message, const char* at, const char* end, int depth);

  /// A slot that leaves the elements of a packed field in the input. Zero if out of memory.
  Slot view_packed(FieldType type, std::string_view payload, std::size_t count, bool canonical);

  /// Zero if out of memory.
  ONNXWIRE_ALWAYS_INLINE Slot view_text(std::string_view text) {
    if (fits_slot(text)) [[likely]]
      return short_text_slot(text);
    return view_long_text(text);
  }

  /// Tells the system that the decoder is working through the input at `position`.
  void reading_to(const char* position) { read_ahead_.reading_to(position); }

  Arena& arena() const { return arena_; }

  ONNXWIRE_COLD const char* fail_for_memory(const char* at);

  /// Records that the error lies within `field`, at `index` if it is repeated.
  ONNXWIRE_COLD const char* fail_within(const FieldDescriptor& field, std::size_t index);

 private:
  const char* read_known(Message& message, const FieldDescriptor& field, const wire::Token& token,
                         const char* at, int depth);
  /// `child` is zero if there was no memory for it.
  const char* read_child(Slot child, std::string_view payload, const char* at, int depth);
  const char* read_packed(Slot& list, const FieldDescriptor& field, const wire::Token& token,
                          const char* at);
  // Kept out of line, so that its stack of groups is no part of any recursive frame.
  ONNXWIRE_NEVER_INLINE const char* read_unknown(Message& message, wire::Token token,
                                                 const char* at, const char* end, int depth);
  bool keep_unknown(Slot& pieces, const wire::Token& token, const char* at);
  Slot view_long_text(std::string_view text);
  void hop_over(std::string_view payload);

  ONNXWIRE_COLD const char* fail(const Error& error, const char* at);
  ONNXWIRE_COLD const char* fail_malformed(std::string_view cause, const char* at);
  ONNXWIRE_COLD const char* fail_token(const wire::Token& token, const FieldDescriptor* field,
                                       const char* at, int depth);
  Error error() const;

  Arena& arena_;
  std::string_view input_;
  Shared* owner_;
  std::size_t max_length_size_;
  int max_depth_;
  std::uint64_t budget_;
  os::ReadAhead read_ahead_;
  os::Evictor evictor_;

  // A field that is cut short at this depth is cut by the end of the input, not by its parent.
  int truncated_depth_;
  std::uint64_t missing_bytes_ = 0;
  std::optional<Error> error_;
  std::size_t error_offset_ = 0;
  std::string error_path_;
};

}  // namespace onnxwire::detail
