// Comparing messages field by field. Floats compare by value, so NaN differs from itself.
#pragma once

#include "../message.h"

namespace google {
namespace protobuf {
namespace util {

class MessageDifferencer {
 public:
  static bool Equals(const Message& a, const Message& b);
  /// The same, but an absent field equals its default, and unknown fields do not count.
  static bool Equivalent(const Message& a, const Message& b);

  bool Compare(const Message& a, const Message& b) { return Equals(a, b); }
};

}  // namespace util
}  // namespace protobuf
}  // namespace google
