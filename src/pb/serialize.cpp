// The ways to serialize that libprotobuf has.
#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"
#include "pb/encoder.hpp"
#include "pb/errors.hpp"

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;

std::size_t MessageLite::ByteSizeLong() const {
  return static_cast<std::size_t>(pb::encoded_size(*this));
}

std::string MessageLite::SerializeError() const {
  const onnxwire::Result<void> checked = pb::Measured(*this).check();
  return checked ? "" : pb::message_of(checked.error());
}

bool MessageLite::AppendToString(std::string* output) const {
  const pb::Measured measured(*this);
  if (!measured.check()) return false;
  const std::size_t before = output->size();
  output->reserve(before + static_cast<std::size_t>(measured.size()));
  const bool written = measured.write_to([output](std::string_view piece) {
    output->append(piece);
    return true;
  });
  if (!written) output->resize(before);
  return written;
}

bool MessageLite::SerializeToString(std::string* output) const {
  output->clear();
  return AppendToString(output);
}

std::string MessageLite::SerializeAsString() const {
  std::string bytes;
  AppendToString(&bytes);
  return bytes;
}

bool MessageLite::SerializeToArray(void* data, int size) const {
  const pb::Measured measured(*this);
  if (size < 0 || measured.size() > static_cast<std::uint64_t>(size) || !measured.check())
    return false;
  auto* at = static_cast<char*>(data);
  return measured.write_to([&at](std::string_view piece) {
    at += piece.copy(at, piece.size());
    return true;
  });
}

bool MessageLite::SerializeToCodedStream(io::CodedOutputStream* output) const {
  const pb::Measured measured(*this);
  return measured.check() && measured.write_to([output](std::string_view piece) {
    output->WriteRaw(piece.data(), static_cast<int>(piece.size()));
    return !output->HadError();
  });
}

void MessageLite::SerializeWithCachedSizes(io::CodedOutputStream* output) const {
  if (!SerializeToCodedStream(output)) pb::require(pb::Measured(*this).check());
}

std::uint8_t* MessageLite::SerializeWithCachedSizesToArray(std::uint8_t* data) const {
  if (!SerializeToArray(data, INT_MAX)) pb::require(pb::Measured(*this).check());
  return data + ByteSizeLong();
}

bool MessageLite::SerializeToZeroCopyStream(io::ZeroCopyOutputStream* output) const {
  io::CodedOutputStream coded(output);
  return SerializeToCodedStream(&coded);
}

bool MessageLite::SerializeToOstream(std::ostream* output) const {
  const pb::Measured measured(*this);
  const auto write = [output](std::string_view piece) {
    return output->write(piece.data(), static_cast<std::streamsize>(piece.size())).good();
  };
  return measured.check() && measured.write_to(write) && output->good();
}

bool MessageLite::SerializeToFileDescriptor(int descriptor) const {
  io::FileOutputStream stream(descriptor);
  return SerializeToZeroCopyStream(&stream) && stream.Flush();
}

}  // namespace google::protobuf
