// What all messages have in common. Undocumented members do what libprotobuf's do.
#pragma once

#include <iosfwd>
#include <new>
#include <string>

#include "../../onnxwire_pb/storage.h"
#include "arena.h"
#include "io/coded_stream.h"
#include "stubs/common.h"

namespace onnxwire {
namespace detail {
namespace pb {

/// An argument that is a C string, or anything with `data()` and `size()`.
struct TextArgument {
  TextArgument(const char* text) : data(text), size(std::strlen(text)) {}
  TextArgument(const std::string& text) : data(text.data()), size(text.size()) {}
  template <class Text, class = decltype(std::declval<const Text&>().data())>
  TextArgument(const Text& text) : data(text.data()), size(text.size()) {}

  const char* data;
  std::size_t size;
};

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

namespace google {
namespace protobuf {

class alignas(8) MessageLite {
  using Text = ::onnxwire::detail::pb::TextArgument;

 public:
  MessageLite(const MessageLite&) = delete;
  MessageLite& operator=(const MessageLite&) = delete;
  virtual ~MessageLite() {
    if (extras_ != nullptr) drop_extras();
  }

  /// Parses a file of any size by mapping it. `raw_data` stays in the file until `raw_data()` is
  /// called, and `raw_data_view()` never copies it. If the file is changed in place before then,
  /// `raw_data()` throws std::runtime_error, and views, serializing and printing fail.
  bool ParseFromPath(const std::string& path, const ::onnxwire::pb::ParseOptions& options = {});

  /// Why the last parse into this message failed, on one line. Empty if it did not.
  const std::string& ParseError() const;

  /// Why the message cannot be serialized now, on one line: it has 2 GiB or more, or a file that
  /// it was parsed from has changed. Empty if it can.
  std::string SerializeError() const;

  /// Replaces the file, and any data file, as safely as `onnxwire::save` does. On failure `error`,
  /// if given, says why.
  bool SerializeToPath(const std::string& path,
                       const ::onnxwire::pb::SerializeOptions& options = {},
                       std::string* error = nullptr) const;

  MessageLite* New(Arena* arena = nullptr) const;
  Arena* GetArena() const { return nullptr; }
  std::string GetTypeName() const;
  void Clear();
  void CheckTypeAndMergeFrom(const MessageLite& other);
  void DiscardUnknownFields();
  /// In wire format.
  const std::string& unknown_fields() const;
  std::string* mutable_unknown_fields();

  // ONNX has no required fields, so "partial" changes nothing.
  bool IsInitialized() const { return true; }
  void CheckInitialized() const {}
  std::string InitializationErrorString() const { return {}; }

  std::string DebugString() const;
  std::string ShortDebugString() const;
  std::string Utf8DebugString() const { return DebugString(); }
  void PrintDebugString() const { std::cout << DebugString(); }

  bool MergeFromString(Text bytes);
  bool MergeFromCodedStream(io::CodedInputStream* input);
  bool ParseFromString(Text bytes);
  bool ParseFromArray(const void* data, int size);
  bool ParseFromCodedStream(io::CodedInputStream* input);
  bool ParseFromZeroCopyStream(io::ZeroCopyInputStream* input);
  bool ParseFromBoundedZeroCopyStream(io::ZeroCopyInputStream* input, int size);
  bool ParseFromIstream(std::istream* input);
  bool ParseFromFileDescriptor(int descriptor);
  bool MergePartialFromString(Text bytes) { return MergeFromString(bytes); }
  bool MergePartialFromCodedStream(io::CodedInputStream* in) { return MergeFromCodedStream(in); }
  bool ParsePartialFromString(Text bytes) { return ParseFromString(bytes); }
  bool ParsePartialFromArray(const void* data, int size) { return ParseFromArray(data, size); }
  bool ParsePartialFromCodedStream(io::CodedInputStream* in) { return ParseFromCodedStream(in); }
  bool ParsePartialFromZeroCopyStream(io::ZeroCopyInputStream* input) {
    return ParseFromZeroCopyStream(input);
  }
  bool ParsePartialFromIstream(std::istream* input) { return ParseFromIstream(input); }
  bool ParsePartialFromFileDescriptor(int fd) { return ParseFromFileDescriptor(fd); }

  std::size_t ByteSizeLong() const;
  int ByteSize() const { return static_cast<int>(ByteSizeLong()); }
  int GetCachedSize() const { return ByteSize(); }

  // These fail if the output refuses the bytes, or for the reason that `SerializeError` gives. Then
  // `SerializeAsString` is empty, and the two `WithCachedSizes` throw std::runtime_error.
  bool AppendToString(std::string* output) const;
  bool SerializeToString(std::string* output) const;
  std::string SerializeAsString() const;
  bool SerializeToArray(void* data, int size) const;
  bool SerializeToCodedStream(io::CodedOutputStream* output) const;
  bool SerializeToZeroCopyStream(io::ZeroCopyOutputStream* output) const;
  bool SerializeToOstream(std::ostream* output) const;
  bool SerializeToFileDescriptor(int descriptor) const;
  void SerializeWithCachedSizes(io::CodedOutputStream* output) const;
  std::uint8_t* SerializeWithCachedSizesToArray(std::uint8_t* data) const;
  bool AppendPartialToString(std::string* output) const { return AppendToString(output); }
  bool SerializePartialToString(std::string* output) const { return SerializeToString(output); }
  std::string SerializePartialAsString() const { return SerializeAsString(); }
  bool SerializePartialToArray(void* data, int size) const { return SerializeToArray(data, size); }
  bool SerializePartialToCodedStream(io::CodedOutputStream* output) const {
    return SerializeToCodedStream(output);
  }
  bool SerializePartialToZeroCopyStream(io::ZeroCopyOutputStream* output) const {
    return SerializeToZeroCopyStream(output);
  }
  bool SerializePartialToOstream(std::ostream* output) const { return SerializeToOstream(output); }
  bool SerializePartialToFileDescriptor(int fd) const { return SerializeToFileDescriptor(fd); }

  // So that `delete` also frees a message that the decoder made and a parent has released.
  static void* operator new(std::size_t size) { return ::onnxwire::detail::pb::allocate(size); }
  static void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept;
  static void* operator new(std::size_t /*size*/, void* place) noexcept { return place; }
  static void operator delete(void* memory) noexcept { ::onnxwire::detail::pb::deallocate(memory); }
  static void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept {
    ::onnxwire::detail::pb::deallocate(memory);
  }
  static void operator delete(void* /*memory*/, void* /*place*/) noexcept {}

 protected:
  MessageLite() = default;

  virtual const ::onnxwire::detail::pb::Family& family() const = 0;

  void swap_fields(MessageLite& other) noexcept;
  void clear_field(int number);
  /// Clears the members of a oneof, given as a bit for each number.
  void clear_fields(std::uint32_t numbers);

  std::uint32_t present_ = 0;  // A bit for each singular field, by number.
  ::onnxwire::detail::pb::MessageId id_ = {};

 private:
  friend struct ::onnxwire::detail::pb::Access;

  void drop_extras() noexcept;

  bool joined_arena_ = false;
  ::onnxwire::detail::pb::Extras* extras_ = nullptr;
};

}  // namespace protobuf
}  // namespace google
