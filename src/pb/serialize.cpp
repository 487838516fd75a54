// The ways to serialize that libprotobuf has.
#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"
#include "pb/encoder.hpp"

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;

std::size_t MessageLite::ByteSizeLong() const {
  return static_cast<std::size_t>(pb::encoded_size(*this));
}

bool MessageLite::AppendToString(std::string* output) const {
  const pb::Measured measured(*this);
  if (!measured.fits_protobuf()) return false;
  output->reserve(output->size() + static_cast<std::size_t>(measured.size()));
  return measured.write_to([output](std::string_view piece) {
    output->append(piece);
    return true;
  });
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
  if (size < 0 || measured.size() > static_cast<std::uint64_t>(size)) return false;
  auto* at = static_cast<char*>(data);
  return measured.write_to([&at](std::string_view piece) {
    at += piece.copy(at, piece.size());
    return true;
  });
}

bool MessageLite::SerializeToCodedStream(io::CodedOutputStream* output) const {
  const pb::Measured measured(*this);
  return measured.fits_protobuf() && measured.write_to([output](std::string_view piece) {
    output->WriteRaw(piece.data(), static_cast<int>(piece.size()));
    return !output->HadError();
  });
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
  return measured.fits_protobuf() && measured.write_to(write) && output->good();
}

bool MessageLite::SerializeToFileDescriptor(int descriptor) const {
  io::FileOutputStream stream(descriptor);
  return SerializeToZeroCopyStream(&stream) && stream.Flush();
}

}  // namespace google::protobuf
