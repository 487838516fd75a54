// Streams over memory, and adaptors for anything that reads or writes by copying.
//
// Classes with virtual functions are whole in their headers, because the library has no RTTI.
#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "zero_copy_stream.h"

namespace google {
namespace protobuf {
namespace io {

class ArrayInputStream : public ZeroCopyInputStream {
 public:
  ArrayInputStream(const void* data, int size, int block_size = -1)
      : data_(static_cast<const char*>(data)),
        size_(size),
        block_(block_size > 0 ? block_size : size) {}

  bool Next(const void** data, int* size) override {
    if (position_ >= size_) return false;
    *data = data_ + position_;
    *size = (std::min)(block_, size_ - position_);
    position_ += *size;
    return true;
  }
  void BackUp(int count) override { position_ -= count; }
  std::int64_t ByteCount() const override { return position_; }

 private:
  const char* data_;
  int size_;
  int block_;
  int position_ = 0;
};

class ArrayOutputStream : public ZeroCopyOutputStream {
 public:
  ArrayOutputStream(void* data, int size, int block_size = -1) : room_(data, size, block_size) {}

  bool Next(void** data, int* size) override {
    return room_.Next(const_cast<const void**>(data), size);
  }
  void BackUp(int count) override { room_.BackUp(count); }
  std::int64_t ByteCount() const override { return room_.ByteCount(); }

 private:
  ArrayInputStream room_;
};

class StringOutputStream : public ZeroCopyOutputStream {
 public:
  explicit StringOutputStream(std::string* target) : target_(target) {}

  bool Next(void** data, int* size) override {
    const std::size_t used = target_->size();
    *size = used < 4096 ? 256 : 4096;
    target_->resize(used + static_cast<std::size_t>(*size));
    *data = &(*target_)[used];
    return true;
  }
  void BackUp(int count) override {
    target_->resize(target_->size() - static_cast<std::size_t>(count));
  }
  std::int64_t ByteCount() const override { return static_cast<std::int64_t>(target_->size()); }

 private:
  std::string* target_;
};

class CopyingInputStream {
 public:
  virtual ~CopyingInputStream() = default;
  /// The number of bytes read: zero at the end, and negative after an error.
  virtual int Read(void* buffer, int size) = 0;
  /// The number of bytes skipped.
  virtual int Skip(int count) {
    char ignored[4096];
    int left = count;
    for (int got = 0; left > 0 && (got = Read(ignored, (std::min)(left, 4096))) > 0;) left -= got;
    return count - left;
  }
};

class CopyingOutputStream {
 public:
  virtual ~CopyingOutputStream() = default;
  virtual bool Write(const void* buffer, int size) = 0;
};

class CopyingInputStreamAdaptor : public ZeroCopyInputStream {
 public:
  explicit CopyingInputStreamAdaptor(CopyingInputStream* source, int block_size = -1)
      : source_(source),
        capacity_(block_size > 0 ? block_size : 16 << 10),
        buffer_(new char[static_cast<std::size_t>(capacity_)]) {}

  void SetOwnsCopyingStream(bool owns) {
    static_cast<void>(owned_.release());
    if (owns) owned_.reset(source_);
  }

  bool Next(const void** data, int* size) override {
    if (unread_ == 0) {
      if (filled_ >= 0) filled_ = source_->Read(buffer_.get(), capacity_);
      if (filled_ <= 0) return false;
      unread_ = filled_;
      total_ += filled_;
    }
    *data = buffer_.get() + filled_ - unread_;
    *size = unread_;
    unread_ = 0;
    return true;
  }
  void BackUp(int count) override { unread_ += count; }
  std::int64_t ByteCount() const override { return total_ - unread_; }

 private:
  CopyingInputStream* source_;
  std::unique_ptr<CopyingInputStream> owned_;
  int capacity_;
  std::unique_ptr<char[]> buffer_;
  int filled_ = 0;
  int unread_ = 0;
  std::int64_t total_ = 0;
};

class CopyingOutputStreamAdaptor : public ZeroCopyOutputStream {
 public:
  explicit CopyingOutputStreamAdaptor(CopyingOutputStream* sink, int block_size = -1)
      : sink_(sink),
        capacity_(block_size > 0 ? block_size : 64 << 10),
        buffer_(new char[static_cast<std::size_t>(capacity_)]) {}
  ~CopyingOutputStreamAdaptor() override { Flush(); }

  void SetOwnsCopyingStream(bool owns) {
    static_cast<void>(owned_.release());
    if (owns) owned_.reset(sink_);
  }

  bool Flush() {
    failed_ = failed_ || (filled_ != 0 && !sink_->Write(buffer_.get(), filled_));
    total_ += filled_;
    filled_ = 0;
    return !failed_;
  }

  bool Next(void** data, int* size) override {
    if (filled_ == capacity_) Flush();
    if (failed_) return false;
    *data = buffer_.get() + filled_;
    *size = capacity_ - filled_;
    filled_ = capacity_;
    return true;
  }
  void BackUp(int count) override { filled_ -= count; }
  std::int64_t ByteCount() const override { return total_ + filled_; }

 private:
  CopyingOutputStream* sink_;
  std::unique_ptr<CopyingOutputStream> owned_;
  int capacity_;
  std::unique_ptr<char[]> buffer_;
  int filled_ = 0;
  bool failed_ = false;
  std::int64_t total_ = 0;
};

}  // namespace io
}  // namespace protobuf
}  // namespace google
