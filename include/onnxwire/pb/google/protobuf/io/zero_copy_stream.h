// Streams that lend their own buffers.
#pragma once

#include "../stubs/common.h"

namespace google {
namespace protobuf {
namespace io {

class ZeroCopyInputStream {
 public:
  ZeroCopyInputStream() = default;
  ZeroCopyInputStream(const ZeroCopyInputStream&) = delete;
  ZeroCopyInputStream& operator=(const ZeroCopyInputStream&) = delete;
  virtual ~ZeroCopyInputStream() = default;

  /// Lends the next piece. False at the end, or after an error.
  virtual bool Next(const void** data, int* size) = 0;
  /// Takes back the end of the last piece.
  virtual void BackUp(int count) = 0;
  virtual bool Skip(int count) {
    const void* data = nullptr;
    for (int size = 0; count > 0; count -= size) {
      if (!Next(&data, &size)) return false;
    }
    if (count < 0) BackUp(-count);
    return true;
  }
  virtual std::int64_t ByteCount() const = 0;
};

class ZeroCopyOutputStream {
 public:
  ZeroCopyOutputStream() = default;
  ZeroCopyOutputStream(const ZeroCopyOutputStream&) = delete;
  ZeroCopyOutputStream& operator=(const ZeroCopyOutputStream&) = delete;
  virtual ~ZeroCopyOutputStream() = default;

  /// Lends room, all of which counts as written. False after an error.
  virtual bool Next(void** data, int* size) = 0;
  /// Takes back the end of the last room.
  virtual void BackUp(int count) = 0;
  virtual std::int64_t ByteCount() const = 0;
};

}  // namespace io
}  // namespace protobuf
}  // namespace google
