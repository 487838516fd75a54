// What the functions of json_util.h return.
#pragma once

#include <ostream>
#include <string>
#include <utility>

#include "common.h"

namespace google {
namespace protobuf {
namespace util {

enum class StatusCode : int { kOk = 0, kInvalidArgument = 3 };

class Status {
 public:
  /// It has the conversions of libprotobuf's StringPiece.
  struct Text : std::string {
    explicit Text(std::string text = {}) : std::string(std::move(text)) {}
    std::string ToString() const { return *this; }
    std::string as_string() const { return *this; }
  };

  Status() = default;
  Status(StatusCode code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == StatusCode::kOk; }
  StatusCode code() const { return code_; }
  const Text& message() const { return message_; }
  std::string ToString() const { return ok() ? "OK" : "INVALID_ARGUMENT:" + message_; }
  void IgnoreError() const {}

  friend bool operator==(const Status& a, const Status& b) {
    return a.code_ == b.code_ && a.message_ == b.message_;
  }
  friend bool operator!=(const Status& a, const Status& b) { return !(a == b); }
  friend std::ostream& operator<<(std::ostream& out, const Status& status) {
    return out << status.ToString();
  }

 private:
  StatusCode code_ = StatusCode::kOk;
  Text message_;
};

inline Status OkStatus() { return {}; }

}  // namespace util
}  // namespace protobuf
}  // namespace google
