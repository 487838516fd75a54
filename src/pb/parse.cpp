// The ways to parse that libprotobuf has.
#include "onnxwire/error_text.hpp"
#include "onnxwire/pb/google/protobuf/io/zero_copy_stream_impl.h"
#include "pb/decoder.hpp"
#include "pb/stream_decoder.hpp"

namespace onnxwire::detail::pb {
namespace {

Result<void> merge_stream(MessageLite& message, Access::CodedInput& input,
                          StreamDecoder::Ending ending = StreamDecoder::Ending::with_the_input) {
  return StreamDecoder(Access::family(message), input, ending).merge_into(message);
}

Result<void> parse_stream(MessageLite& message, google::protobuf::io::ZeroCopyInputStream* stream) {
  message.Clear();
  Access::CodedInput input(stream);
  return merge_stream(message, input);
}

Error negative_size_error() { return {ErrorCode::invalid_argument, "the size is negative"}; }

}  // namespace
}  // namespace onnxwire::detail::pb

namespace google::protobuf {

namespace pb = onnxwire::detail::pb;
using onnxwire::Error;
using onnxwire::ErrorCode;
using onnxwire::Result;

bool MessageLite::MergeFromString(Text bytes) {
  return pb::record_verdict(*this, [&]() -> Result<void> {
    if (bytes.size > onnxwire::wire::protobuf_size_limit) {
      return Error(ErrorCode::too_large, "it has 2 GiB or more; ParseFromPath opens such a file");
    }
    return pb::Decoder(family(), onnxwire::borrow(bytes.data, bytes.size), {}).merge_into(*this);
  });
}

bool MessageLite::ParseFromString(Text bytes) {
  Clear();
  return MergeFromString(bytes);
}

bool MessageLite::ParseFromArray(const void* data, int size) {
  Clear();
  if (size < 0)
    return pb::record_verdict(*this, []() -> Result<void> { return pb::negative_size_error(); });
  return MergeFromString(
      std::string_view(static_cast<const char*>(data), static_cast<std::size_t>(size)));
}

bool MessageLite::MergeFromCodedStream(io::CodedInputStream* input) {
  return pb::record_verdict(*this, [&] {
    return pb::merge_stream(*this, *input, pb::StreamDecoder::Ending::or_with_a_tag);
  });
}

bool MessageLite::ParseFromCodedStream(io::CodedInputStream* input) {
  Clear();
  return MergeFromCodedStream(input);
}

bool MessageLite::ParseFromZeroCopyStream(io::ZeroCopyInputStream* input) {
  return pb::record_verdict(*this, [&] { return pb::parse_stream(*this, input); });
}

bool MessageLite::ParseFromBoundedZeroCopyStream(io::ZeroCopyInputStream* input, int size) {
  Clear();
  return pb::record_verdict(*this, [&]() -> Result<void> {
    if (size < 0) return pb::negative_size_error();
    io::CodedInputStream coded(input);
    coded.PushLimit(size);
    ONNXWIRE_TRY(pb::merge_stream(*this, coded));
    if (coded.CurrentPosition() == size) return {};
    return onnxwire::failure(
        ErrorCode::truncated,
        {"truncated: the stream ended after ", coded.CurrentPosition(), " of ", size, " bytes"});
  });
}

bool MessageLite::ParseFromIstream(std::istream* input) {
  return pb::record_verdict(*this, [&]() -> Result<void> {
    io::IstreamInputStream stream(input);
    Result<void> parsed = pb::parse_stream(*this, &stream);
    if (input->eof() || (!parsed && input->good())) return parsed;
    return Error(ErrorCode::io, "the stream could not be read to its end; is its file open?");
  });
}

bool MessageLite::ParseFromFileDescriptor(int descriptor) {
  return pb::record_verdict(*this, [&]() -> Result<void> {
    io::FileInputStream stream(descriptor);
    Result<void> parsed = pb::parse_stream(*this, &stream);
    if (stream.GetErrno() == 0) return parsed;
    return onnxwire::about("cannot read", onnxwire::system_failure(stream.GetErrno()));
  });
}

}  // namespace google::protobuf
