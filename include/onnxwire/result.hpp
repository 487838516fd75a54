// Errors as values.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxwire/advice.hpp"
#include "onnxwire/detail/api.hpp"

namespace onnxwire {

/// The kind of a failure, for programs. Later releases may add kinds.
enum class ErrorCode {
  io,                ///< The system refused to open, read or write a file.
  not_onnx,          ///< The input is recognisably something else, such as a zip archive.
  truncated,         ///< The input ends inside a field.
  malformed,         ///< The input breaks the rules of the wire or text format.
  too_deep,          ///< Messages nest deeper than `max_depth`.
  memory_limit,      ///< The input needs more memory than the options allow.
  out_of_memory,     ///< The system has no more memory to give.
  too_large,         ///< The output is larger than the options allow.
  invalid_tensor,    ///< A tensor's type, shape and data disagree.
  invalid_model,     ///< A message is well-formed, but does not hold what it should.
  not_found,         ///< The model lacks what was asked for, such as an attribute.
  external_data,     ///< A tensor's data file is missing, forbidden or too short.
  invalid_argument,  ///< An argument or option makes no sense.
  cancelled,         ///< A sink or progress callback asked to stop.
};

/// The enumerator's name, such as "truncated".
ONNXWIRE_API std::string_view error_code_name(ErrorCode code) noexcept;

class Error;

namespace detail {
Error out_of_memory_error() noexcept;
}  // namespace detail

/// Why an operation failed.
class ONNXWIRE_API Error {
 public:
  /// The advice, `offset` and `field_path`, where given, follow `cause` in the message.
  Error(ErrorCode code, std::string_view cause, std::optional<std::uint64_t> offset = {},
        std::string_view field_path = {}, Advice advice = Advice::none, int error_number = 0);
  /// Copies share their text, so there is no move: an error that was moved from is unchanged.
  Error(const Error& other) noexcept : details_(other.details_) {
    if (details_ != nullptr) retain(details_);
  }
  Error& operator=(Error other) noexcept {
    std::swap(details_, other.details_);
    return *this;
  }
  ~Error() {
    if (details_ != nullptr) release(details_);
  }

  ErrorCode code() const noexcept;
  /// The `errno` of the system call that failed, or 0. Windows' codes are translated to it.
  int error_number() const noexcept;
  Advice advice() const noexcept;
  /// One line for people: the cause, the advice, then the place. Text from a model is escaped.
  const std::string& message() const noexcept;
  /// The message with your own words for the advice, which may be empty.
  std::string message_with(std::string_view advice) const;
  /// The message without the advice, offset and field path.
  std::string_view cause() const noexcept;
  /// Where in the input the fault lies, in bytes from its start.
  std::optional<std::uint64_t> offset() const noexcept;
  /// The field at fault, such as `graph.node[12].attribute[0].t`, or empty.
  std::string_view field_path() const noexcept;

  /// The same error at another place.
  Error at(std::optional<std::uint64_t> offset, std::string_view field_path = {}) const;

 private:
  template <class T>
  friend class Result;
  friend Error detail::out_of_memory_error() noexcept;
  struct Details;

  Error() = default;
  static void retain(const Details* details) noexcept;
  static void release(const Details* details) noexcept;
  [[noreturn]] void abort() const noexcept;

  const Details* details_ = nullptr;  // Null only inside a successful Result.
};

/// Writes the message.
template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out,
                                             const Error& error) {
  return out << error.message();
}

template <class T>
class Result;

/// Success or an Error. `return {};` is success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(const Error& error) noexcept : error_(error) {}

  bool has_value() const noexcept { return error_.details_ == nullptr; }
  explicit operator bool() const noexcept { return has_value(); }

  /// Aborts with the error's message unless this is a success.
  void value() const {
    if (!has_value()) error_.abort();
  }

  /// Aborts unless this is a failure.
  const Error& error() const& {
    if (has_value()) detail::panic("error() was called on a successful Result");
    return error_;
  }
  Error error() && { return error(); }

 private:
  Error error_;
};

/// A value or an Error. Taking the one that it does not hold aborts with a message.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(const Error& error) noexcept : status_(error) {}
  Result(T&& value) : value_(std::move(value)) {}
  Result(const T& value) requires(std::is_copy_constructible_v<T>) : value_(value) {}

  Result(const Result& other) requires(std::is_copy_constructible_v<T>) : status_(other.status_) {
    if (has_value()) ::new (place()) T(other.value_);
  }
  Result(Result&& other) noexcept(std::is_nothrow_move_constructible_v<T>)
      : status_(other.status_) {  // NOLINT(performance-move-constructor-init): errors stay.
    if (has_value()) ::new (place()) T(std::move(other.value_));
  }
  Result& operator=(Result other) {
    if (has_value() && other.has_value()) {
      value_ = std::move(other.value_);
    } else if (other.has_value()) {
      ::new (place()) T(std::move(other.value_));
    } else if (has_value()) {
      value_.~T();
    }
    status_ = other.status_;
    return *this;
  }
  ~Result() {
    if (has_value()) value_.~T();
  }

  bool has_value() const noexcept { return status_.has_value(); }
  /// Not for `Result<bool>`, where it would pass for the value.
  explicit operator bool() const noexcept requires(!std::is_same_v<T, bool>) { return has_value(); }
  const Error& error() const& { return status_.error(); }
  Error error() && { return error(); }

  T& value() & {
    status_.value();
    return value_;
  }
  const T& value() const& {
    status_.value();
    return value_;
  }
  /// A temporary gives its value away, so that `for (auto x : f().value())` is safe. Nothing
  /// keeps it alive in `f()->g()` or `f().value().g()`.
  T value() && { return std::move(value()); }

  T value_or(T fallback) const { return has_value() ? value_ : std::move(fallback); }

  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() ONNXWIRE_BOUND { return &value(); }
  const T* operator->() const ONNXWIRE_BOUND { return &value(); }

 private:
  void* place() noexcept { return const_cast<std::remove_const_t<T>*>(&value_); }

  union {
    T value_;  // Alive only if `status_` is a success.
  };
  Result<void> status_;
};

}  // namespace onnxwire
