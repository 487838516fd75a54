#include <cstdio>
#include <cstdlib>

#include "base/strings.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire {

void detail::panic(const char* message) noexcept {
  static_cast<void>(std::fprintf(stderr, "onnxwire: %s\n", message));
  std::abort();
}

std::string_view error_code_name(ErrorCode code) noexcept {
  switch (code) {
    case ErrorCode::io:
      return "io";
    case ErrorCode::not_onnx:
      return "not_onnx";
    case ErrorCode::truncated:
      return "truncated";
    case ErrorCode::malformed:
      return "malformed";
    case ErrorCode::too_deep:
      return "too_deep";
    case ErrorCode::memory_limit:
      return "memory_limit";
    case ErrorCode::out_of_memory:
      return "out_of_memory";
    case ErrorCode::too_large:
      return "too_large";
    case ErrorCode::invalid_tensor:
      return "invalid_tensor";
    case ErrorCode::invalid_model:
      return "invalid_model";
    case ErrorCode::not_found:
      return "not_found";
    case ErrorCode::external_data:
      return "external_data";
    case ErrorCode::invalid_argument:
      return "invalid_argument";
    case ErrorCode::cancelled:
      return "cancelled";
  }
  return {};
}

struct Error::Details {
  ErrorCode code;
  std::string message;
  std::size_t cause_size;
  std::optional<std::uint64_t> offset;
  std::string field_path;
};

Error::Error(ErrorCode code, std::string_view cause, std::optional<std::uint64_t> offset,
             std::string_view field_path)
    : details_(
          new Details{code, std::string(cause), cause.size(), offset, std::string(field_path)}) {
  if (field_path.empty() && !offset) return;

  // A path through a hundred levels would bury the cause.
  constexpr std::size_t shown_at_each_end = 80;
  std::string place(field_path);
  if (place.size() > 3 * shown_at_each_end) {
    place.replace(shown_at_each_end, place.size() - 2 * shown_at_each_end, " ... ");
  }
  if (offset) place += detail::concat({place.empty() ? "byte " : ", byte ", *offset});
  details_->message += detail::concat({" (at ", place, ")"});
}

Error::Error(const Error& other)
    : details_(other.details_ == nullptr ? nullptr : new Details(*other.details_)) {}

void Error::destroy() noexcept { delete details_; }

void Error::abort() const noexcept { detail::panic(details_->message.c_str()); }

ErrorCode Error::code() const noexcept { return details_->code; }

const std::string& Error::message() const noexcept { return details_->message; }

std::string_view Error::cause() const noexcept {
  return {details_->message.data(), details_->cause_size};
}

std::optional<std::uint64_t> Error::offset() const noexcept { return details_->offset; }

std::string_view Error::field_path() const noexcept { return details_->field_path; }

}  // namespace onnxwire
