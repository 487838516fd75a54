#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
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
  std::optional<std::uint64_t> offset = {};
  std::string field_path = {};
  Advice advice = Advice::none;
  int error_number = 0;
  bool permanent = false;
  mutable std::atomic<std::size_t> references = 1;
};

namespace {

std::string message_for(std::string_view cause, std::string_view advice,
                        std::optional<std::uint64_t> offset, std::string_view field_path) {
  std::string text = concat({cause, advice.empty() ? "" : "; ", advice});
  if (field_path.empty() && !offset) return text;

  // A path through a hundred levels would bury the cause.
  constexpr std::size_t shown_at_each_end = 80;
  std::string place(field_path);
  if (place.size() > 3 * shown_at_each_end) {
    place.replace(shown_at_each_end, place.size() - 2 * shown_at_each_end, " ... ");
  }
  if (offset) place += concat({place.empty() ? "byte " : ", byte ", *offset});
  return concat({text, " (at ", place, ")"});
}

}  // namespace

Error::Error(ErrorCode code, std::string_view cause, std::optional<std::uint64_t> offset,
             std::string_view field_path, Advice advice, int error_number)
    : details_(new Details{code, message_for(cause, advice_text(advice), offset, field_path),
                           cause.size(), offset, std::string(field_path), advice, error_number}) {}

Error Error::at(std::optional<std::uint64_t> offset, std::string_view field_path) const {
  return {code(), cause(), offset, field_path, advice(), error_number()};
}

std::string Error::message_with(std::string_view advice) const {
  return message_for(cause(), advice, offset(), field_path());
}

Error detail::out_of_memory_error() noexcept {
  constexpr std::string_view cause = "out of memory";  // Short enough to live inside its string.
  static const Error::Details details = {.code = ErrorCode::out_of_memory,
                                         .message = std::string(cause),
                                         .cause_size = cause.size(),
                                         .permanent = true};
  Error error;
  error.details_ = &details;
  return error;
}

void detail::throw_out_of_memory() {
#if defined(__cpp_exceptions)
  throw std::bad_alloc();
#else
  panic("out of memory");
#endif
}

void Error::retain(const Details* details) noexcept {
  if (!details->permanent) details->references.fetch_add(1, std::memory_order_relaxed);
}

void Error::release(const Details* details) noexcept {
  if (details->permanent) return;
  if (details->references.fetch_sub(1, std::memory_order_acq_rel) == 1) delete details;
}

void Error::abort() const noexcept { detail::panic(details_->message.c_str()); }

ErrorCode Error::code() const noexcept { return details_->code; }

int Error::error_number() const noexcept { return details_->error_number; }

Advice Error::advice() const noexcept { return details_->advice; }

const std::string& Error::message() const noexcept { return details_->message; }

std::string_view Error::cause() const noexcept {
  return {details_->message.data(), details_->cause_size};
}

std::optional<std::uint64_t> Error::offset() const noexcept { return details_->offset; }

std::string_view Error::field_path() const noexcept { return details_->field_path; }

}  // namespace onnxwire
