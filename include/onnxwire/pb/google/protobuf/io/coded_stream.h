// Reading and writing the wire format's pieces, with limits.
#pragma once

#include <string>

#include "../../../onnxwire_pb/storage.h"
#include "zero_copy_stream.h"

namespace google {
namespace protobuf {
namespace io {

class CodedInputStream {
 public:
  using Limit = int;

  explicit CodedInputStream(ZeroCopyInputStream* input) : input_(input) {}
  CodedInputStream(const std::uint8_t* data, int size)
      : at_(reinterpret_cast<const char*>(data)), buffered_(size > 0 ? size : 0) {}
  CodedInputStream(const CodedInputStream&) = delete;
  CodedInputStream& operator=(const CodedInputStream&) = delete;
  /// Gives the stream back what was not read.
  ~CodedInputStream();

  void SetTotalBytesLimit(int limit) { total_limit_ = (std::max)(limit, position_); }
  void SetTotalBytesLimit(int limit, int /*warning_threshold*/) { SetTotalBytesLimit(limit); }
  /// More than `onnxwire::highest_max_depth` counts as that.
  void SetRecursionLimit(int limit) { recursion_limit_ = limit; }
  static int GetDefaultRecursionLimit();
  Limit PushLimit(int size);
  void PopLimit(Limit previous);
  int BytesUntilLimit() const { return limit_ == INT_MAX ? -1 : limit_ - position_; }
  int BytesUntilTotalBytesLimit() const {
    return total_limit_ == INT_MAX ? -1 : total_limit_ - position_;
  }
  int CurrentPosition() const { return position_; }
  bool ConsumedEntireMessage() const { return consumed_; }
  bool LastTagWas(std::uint32_t tag) const { return last_tag_ == tag; }
  bool ExpectAtEnd() { return position_ == limit_; }

  bool GetDirectBufferPointer(const void** data, int* size);
  bool Skip(int count) { return ReadRaw(nullptr, count); }
  bool ReadRaw(void* buffer, int size);
  bool ReadString(std::string* text, int size);
  bool ReadLittleEndian32(std::uint32_t* value);
  bool ReadLittleEndian64(std::uint64_t* value);
  bool ReadVarint32(std::uint32_t* value);
  bool ReadVarint64(std::uint64_t* value);
  /// Zero at the end, or if it is malformed.
  std::uint32_t ReadTag();

 private:
  friend struct ::onnxwire::detail::pb::Access;

  ZeroCopyInputStream* input_ = nullptr;
  const char* at_ = nullptr;
  int buffered_ = 0;
  int position_ = 0;
  int limit_ = INT_MAX;
  int total_limit_ = INT_MAX;
  int recursion_limit_ = GetDefaultRecursionLimit();
  std::uint32_t last_tag_ = 0;
  bool consumed_ = false;
};

class CodedOutputStream {
 public:
  explicit CodedOutputStream(ZeroCopyOutputStream* output) : output_(output) {}
  CodedOutputStream(const CodedOutputStream&) = delete;
  CodedOutputStream& operator=(const CodedOutputStream&) = delete;
  ~CodedOutputStream() { Trim(); }

  /// Gives the stream back the room that was not used.
  void Trim();
  bool HadError() const { return failed_; }
  int ByteCount() const { return static_cast<int>(written_); }
  /// The output is always the same for the same message.
  void SetSerializationDeterministic(bool /*wanted*/) {}

  void WriteRaw(const void* data, int size);
  void WriteString(const std::string& text) {
    WriteRaw(text.data(), static_cast<int>(text.size()));
  }
  void WriteLittleEndian32(std::uint32_t value);
  void WriteLittleEndian64(std::uint64_t value);
  void WriteVarint32(std::uint32_t value) { WriteVarint64(value); }
  void WriteVarint64(std::uint64_t value);
  void WriteTag(std::uint32_t tag) { WriteVarint64(tag); }
  static std::size_t VarintSize32(std::uint32_t value) { return VarintSize64(value); }
  static std::size_t VarintSize64(std::uint64_t value);

 private:
  ZeroCopyOutputStream* output_;
  char* at_ = nullptr;
  int room_ = 0;
  std::int64_t written_ = 0;
  bool failed_ = false;
};

}  // namespace io
}  // namespace protobuf
}  // namespace google
