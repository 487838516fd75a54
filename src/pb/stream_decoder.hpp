// Decoding a stream without ever holding it whole.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pb/decoder.hpp"

namespace onnxwire::detail::pb {

/// A field that lies within one of the stream's pieces goes to the Decoder where it is. Of one that
/// does not, this reads the tag and length, and then follows the payload from piece to piece.
///
/// `end` is the position in the stream where the message being read ends. Functions return false
/// once the Decoder has recorded an error.
class StreamDecoder {
 public:
  /// libprotobuf lets a CodedInputStream end with a zero tag, or with one that ends a group.
  enum class Ending { with_the_input, or_with_a_tag };

  StreamDecoder(const Family& family, Access::CodedInput& input, Ending ending);

  Result<void> merge_into(MessageLite& message);

 private:
  bool read_fields(MessageLite& message, int end, int depth);
  bool read_split_field(MessageLite& message, int end, int depth);
  bool read_known(MessageLite& message, const FieldDescriptor& field, int size, int depth);
  bool read_packed(MessageLite& message, const FieldDescriptor& field, int size);
  /// Appends to `held_` a token, without a delimited payload, or all up to its fault.
  wire::Token hold_header(int end);
  /// Appends the next `size` bytes.
  bool read_text(std::string& text, int size);

  /// How much of `size` to make room for. A length alone must not claim much memory, so room grows
  /// with what the stream has given, in a few large steps.
  std::size_t trusted_part(std::size_t size) const;

  /// The rest of the current piece, up to `end`. Empty if there is none.
  std::string_view peek(int end);
  /// Tells the Decoder where `bytes` are in the stream.
  std::string_view show(std::string_view bytes, int position);
  /// The current position, for the Decoder to put in an error.
  const char* here() { return show("", position()).data(); }
  int position() const { return input_.CurrentPosition(); }
  bool fail(const Error& error);
  bool fail_short(int end);

  Access::CodedInput& input_;
  Ending ending_;
  int max_depth_;
  Decoder decoder_;
  std::string held_;
  std::optional<std::uint32_t> last_tag_;
};

}  // namespace onnxwire::detail::pb
