#include "onnxwire/pb/google/protobuf/io/coded_stream.h"

#include <algorithm>
#include <cstring>

#include "onnxwire/limits.hpp"
#include "wire/varint.hpp"

namespace google::protobuf::io {

namespace wire = onnxwire::wire;

namespace {

template <class Unsigned>
bool read_little(CodedInputStream& input, Unsigned* value) {
  char bytes[sizeof(Unsigned)];
  if (!input.ReadRaw(bytes, sizeof bytes)) return false;
  *value = onnxwire::detail::load_little<Unsigned>(bytes);
  return true;
}

template <class Unsigned>
void write_little(CodedOutputStream& output, Unsigned value) {
  char bytes[sizeof(Unsigned)];
  onnxwire::detail::store_little(bytes, value);
  output.WriteRaw(bytes, sizeof bytes);
}

}  // namespace

CodedInputStream::~CodedInputStream() {
  if (input_ != nullptr && buffered_ != 0) input_->BackUp(buffered_);
}

int CodedInputStream::GetDefaultRecursionLimit() { return onnxwire::default_max_depth; }

CodedInputStream::Limit CodedInputStream::PushLimit(int size) {
  const Limit previous = limit_;
  if (size >= 0 && size < limit_ - position_) limit_ = position_ + size;
  return previous;
}

void CodedInputStream::PopLimit(Limit previous) {
  limit_ = previous;
  consumed_ = false;
}

bool CodedInputStream::GetDirectBufferPointer(const void** data, int* size) {
  const int allowed = std::min(limit_, total_limit_) - position_;
  if (allowed <= 0) return false;
  while (buffered_ == 0) {
    const void* piece = nullptr;
    int piece_size = 0;
    if (input_ == nullptr || !input_->Next(&piece, &piece_size)) return false;
    at_ = static_cast<const char*>(piece);
    buffered_ = piece_size;
  }
  *data = at_;
  *size = std::min(buffered_, allowed);
  return true;
}

bool CodedInputStream::ReadRaw(void* buffer, int size) {
  auto* out = static_cast<char*>(buffer);
  while (size > 0) {
    const void* piece = nullptr;
    int count = 0;
    if (!GetDirectBufferPointer(&piece, &count)) return false;
    count = std::min(count, size);
    if (out != nullptr) out = std::copy_n(at_, count, out);
    at_ += count;
    buffered_ -= count;
    position_ += count;
    size -= count;
  }
  return size == 0;
}

bool CodedInputStream::ReadString(std::string* text, int size) {
  text->clear();
  for (int count = 0; size > 0; size -= count) {
    const void* piece = nullptr;
    if (!GetDirectBufferPointer(&piece, &count)) return false;
    count = std::min(count, size);
    text->append(at_, static_cast<std::size_t>(count));
    Skip(count);
  }
  return size == 0;
}

bool CodedInputStream::ReadLittleEndian32(std::uint32_t* value) {
  return read_little(*this, value);
}
bool CodedInputStream::ReadLittleEndian64(std::uint64_t* value) {
  return read_little(*this, value);
}

bool CodedInputStream::ReadVarint64(std::uint64_t* value) {
  char bytes[wire::max_varint_size];
  for (char& byte : bytes) {
    if (!ReadRaw(&byte, 1)) return false;
    if (wire::byte_at(&byte) < 0x80)
      return wire::read_varint_bytewise(bytes, &byte + 1, *value) != nullptr;
  }
  return false;
}

bool CodedInputStream::ReadVarint32(std::uint32_t* value) {
  std::uint64_t wide = 0;
  const bool read = ReadVarint64(&wide);
  *value = static_cast<std::uint32_t>(wide);
  return read;
}

std::uint32_t CodedInputStream::ReadTag() {
  const int start = position_;
  consumed_ = !ReadVarint32(&last_tag_) && position_ == start;
  return last_tag_;
}

void CodedOutputStream::Trim() {
  if (room_ != 0) output_->BackUp(room_);
  room_ = 0;
}

void CodedOutputStream::WriteRaw(const void* data, int size) {
  const auto* from = static_cast<const char*>(data);
  while (size > 0 && !failed_) {
    if (room_ == 0) {
      void* room = nullptr;
      failed_ = !output_->Next(&room, &room_);
      at_ = static_cast<char*>(room);
      if (failed_) room_ = 0;
    }
    const int count = std::min(size, room_);
    at_ = std::copy_n(from, count, at_);
    from += count;
    room_ -= count;
    written_ += count;
    size -= count;
  }
}

void CodedOutputStream::WriteLittleEndian32(std::uint32_t value) { write_little(*this, value); }
void CodedOutputStream::WriteLittleEndian64(std::uint64_t value) { write_little(*this, value); }

void CodedOutputStream::WriteVarint64(std::uint64_t value) {
  char bytes[wire::max_varint_size];
  WriteRaw(bytes, static_cast<int>(wire::write_varint(bytes, value) - bytes));
}

std::size_t CodedOutputStream::VarintSize64(std::uint64_t value) {
  return wire::varint_size(value);
}

}  // namespace google::protobuf::io
