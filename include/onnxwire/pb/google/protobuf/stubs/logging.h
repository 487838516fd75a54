// libprotobuf's macros for logging and checking. The stand-in itself logs nothing.
#pragma once

#include <cstdlib>
#include <iostream>
#include <sstream>

namespace onnxwire {
namespace detail {
namespace pb {

/// Writes one line to standard error when it is destroyed.
class LogLine {
 public:
  LogLine(const char* level, bool fatal, const char* file, int line) : fatal_(fatal) {
    text_ << '[' << level << ' ' << file << ':' << line << "] ";
  }
  ~LogLine() {
    std::cerr << text_.str() << '\n';
    if (fatal_) std::abort();
  }

  std::ostream& stream() { return text_; }

 private:
  std::ostringstream text_;
  bool fatal_;
};

/// Binds less tightly than `<<`, and makes the whole a void expression.
struct LogEnd {
  void operator&(std::ostream& /*line*/) const {}
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

#define ONNXWIRE_PB_LOG(level, fatal) \
  ::onnxwire::detail::pb::LogLine(level, fatal, __FILE__, __LINE__).stream()
#define ONNXWIRE_PB_LOG_INFO ONNXWIRE_PB_LOG("INFO", false)
#define ONNXWIRE_PB_LOG_WARNING ONNXWIRE_PB_LOG("WARNING", false)
#define ONNXWIRE_PB_LOG_ERROR ONNXWIRE_PB_LOG("ERROR", false)
#define ONNXWIRE_PB_LOG_FATAL ONNXWIRE_PB_LOG("FATAL", true)

#ifdef NDEBUG
#define ONNXWIRE_PB_LOG_DFATAL ONNXWIRE_PB_LOG_ERROR
#define GOOGLE_DCHECK(condition) GOOGLE_CHECK(true || (condition))
#else
#define ONNXWIRE_PB_LOG_DFATAL ONNXWIRE_PB_LOG_FATAL
#define GOOGLE_DCHECK(condition) GOOGLE_CHECK(condition)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): `<<` may follow.
#define GOOGLE_LOG(level) ONNXWIRE_PB_LOG_##level
#define GOOGLE_LOG_IF(level, condition) \
  !(condition) ? static_cast<void>(0) : ::onnxwire::detail::pb::LogEnd() & ONNXWIRE_PB_LOG_##level
#define GOOGLE_CHECK(condition) GOOGLE_LOG_IF(FATAL, !(condition)) << "failed: " #condition " "
// NOLINTEND(bugprone-macro-parentheses)

#define GOOGLE_CHECK_EQ(a, b) GOOGLE_CHECK((a) == (b))
#define GOOGLE_CHECK_NE(a, b) GOOGLE_CHECK((a) != (b))
#define GOOGLE_CHECK_LT(a, b) GOOGLE_CHECK((a) < (b))
#define GOOGLE_CHECK_LE(a, b) GOOGLE_CHECK((a) <= (b))
#define GOOGLE_CHECK_GT(a, b) GOOGLE_CHECK((a) > (b))
#define GOOGLE_CHECK_GE(a, b) GOOGLE_CHECK((a) >= (b))
#define GOOGLE_DCHECK_EQ(a, b) GOOGLE_DCHECK((a) == (b))
#define GOOGLE_DCHECK_NE(a, b) GOOGLE_DCHECK((a) != (b))
#define GOOGLE_DCHECK_LT(a, b) GOOGLE_DCHECK((a) < (b))
#define GOOGLE_DCHECK_LE(a, b) GOOGLE_DCHECK((a) <= (b))
#define GOOGLE_DCHECK_GT(a, b) GOOGLE_DCHECK((a) > (b))
#define GOOGLE_DCHECK_GE(a, b) GOOGLE_DCHECK((a) >= (b))
