// The part of decoding that needs no message: the input, unknown fields, and errors.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/shared.hpp"
#include "message/schema.hpp"
#include "onnxwire/limits.hpp"
#include "os/paging.hpp"
#include "wire/token.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {

/// A token of an unknown field as libprotobuf would write it: a header of shortest varints, and a
/// body that is still in the input.
class UnknownToken {
 public:
  explicit UnknownToken(const wire::Token& token) noexcept;

  std::string_view header() const { return {header_, header_size_}; }
  std::string_view body() const { return body_; }

 private:
  char header_[wire::max_tag_size + 2 * wire::max_varint_size];
  std::size_t header_size_;
  std::string_view body_;
};

/// Follows the groups within one unknown field.
class OpenGroups {
 public:
  OpenGroups() noexcept {}  // NOLINT(modernize-use-equals-default): that could zero `numbers_`.

  bool empty() const { return count_ == 0; }

  /// Ask before each `take`. `depth` is at most `highest_max_depth`.
  bool would_exceed(int depth, const wire::Token& token) const {
    return token.type == wire::WireType::start_group && count_ == depth;
  }

  /// Null, or what is wrong with the token.
  const char* take(const wire::Token& token) {
    if (token.type == wire::WireType::start_group) numbers_[count_++] = token.number;
    if (token.type != wire::WireType::end_group) return nullptr;
    if (empty()) return "a group ends that never began";
    if (numbers_[--count_] == token.number) return nullptr;
    return "a group ends with another number than it began with";
  }

 private:
  int count_ = 0;
  std::uint32_t numbers_[highest_max_depth];
};

/// Every read function, here and in the classes that derive from this, returns the position after
/// what it read, or null once it has recorded an error. `depth` is the number of levels that may
/// still open below the message being read.
class WireReader {
 public:
  /// Tells the system that the decoder is working through the input at `position`.
  void reading_to(const char* position) { read_ahead_.reading_to(position); }

  /// Records that the error lies within `field`, at `index` if it is repeated.
  ONNXWIRE_COLD const char* fail_within(const FieldDescriptor& field, std::size_t index);

 protected:
  WireReader(const Bytes& input, int max_depth) noexcept;

  wire::Token read_token(const char* at, const char* end) const {
    return wire::read_token(at, end, max_length_size_);
  }

  /// Reads the unknown field that starts with `token`, which may open a group. It calls
  /// `keep(unknown_token, its_bytes)` for each token, and that returns false after recording an
  /// error.
  template <class Keep>
  const char* read_unknown_tokens(wire::Token token, const char* at, const char* end, int depth,
                                  Keep keep) {
    for (OpenGroups groups;; at = token.end, token = read_token(at, end)) {
      if (token.fault != wire::Fault::none) return fail_token(token, at, depth);
      if (groups.would_exceed(depth, token)) return fail_too_deep(at);
      if (const char* fault = groups.take(token)) return fail_malformed(fault, at);
      if (!keep(UnknownToken(token), std::string_view(at, token.end))) return nullptr;
      if (groups.empty()) return token.end;
      if (token.end == end) return fail_malformed("a group never ends", end);
    }
  }

  /// Whether the token is cut short by the end of the input, and not by that of its parent.
  bool is_truncated(const wire::Token& token, int depth) const {
    return token.fault == wire::Fault::cut_short && depth == truncated_depth_;
  }

  ONNXWIRE_COLD const char* fail(const Error& error, const char* at);
  ONNXWIRE_COLD const char* fail_malformed(std::string_view cause, const char* at);
  ONNXWIRE_COLD const char* fail_too_deep(const char* at);
  ONNXWIRE_COLD const char* fail_truncated(std::uint64_t missing_bytes, const char* at);
  ONNXWIRE_COLD const char* fail_token(const wire::Token& token, const char* at, int depth);
  Error error() const;

  std::string_view input_;          // For a stream, the part that is in memory,
  std::uint64_t input_offset_ = 0;  // and how much came before it.
  Shared* owner_;
  int max_depth_;
  os::ReadAhead read_ahead_;

  int truncated_depth_;              // That of the message whose end is the input's.
  std::uint64_t missing_bytes_ = 0;  // From the outermost field that is cut, once that is known.

 private:
  std::size_t max_length_size_;
  std::optional<Error> error_;
  std::uint64_t error_offset_ = 0;
  std::string error_path_;
};

}  // namespace onnxwire::detail
