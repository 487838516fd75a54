#include "save/streaming.hpp"

#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"

namespace onnxwire::detail {

Result<std::uint64_t> measure_within_limit(PlannedEncoder& encoder, const SaveOptions& options) {
  Result<std::uint64_t> size = encoder.measure();
  if (!size || *size <= wire::protobuf_size_limit || options.allow_over_2gib) return size;
  return failure(
      ErrorCode::too_large,
      {"the output would be ", *size,
       " bytes, and other ONNX readers cannot open a file over 2 GiB", Advice::allow_over_2gib});
}

Result<void> stream(const Sink& sink, const std::function<char*(Output&)>& produce) {
  ONNXWIRE_TRY_VALUE(const Ref<os::Buffer> buffer,
                     os::Buffer::create(Output::streaming_buffer_size + Output::room));
  Output output(buffer->data(), Output::streaming_buffer_size, &sink);
  output.flush(produce(output));
  if (output.stopped()) return Error(ErrorCode::cancelled, "cancelled");
  return {};
}

}  // namespace onnxwire::detail
