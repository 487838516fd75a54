// Writing to a buffer or a sink.
#include "os/memory.hpp"
#include "save/streaming.hpp"

namespace onnxwire {

Result<Bytes> serialize(const Message& message, const SaveOptions& options) {
  const auto plan = detail::plan_save(message, options, nullptr);
  if (!plan) return plan.error();
  detail::PlannedEncoder encoder(message, *plan, options);
  const Result<std::uint64_t> measured = detail::measure_within_limit(encoder, options);
  if (!measured) return measured.error();
  const auto buffer =
      os::Buffer::create(*measured + detail::Output::room, os::Buffer::Source::malloc);
  if (!buffer) return buffer.error();

  const auto size = static_cast<std::size_t>(*measured);
  char* const start = (*buffer)->data();
  std::size_t written = 0;
  if (options.progress) {
    detail::Progress progress(options, size);
    const Sink append = [&](std::string_view piece) {
      if (written <= size) piece.copy(start + written, size - written);
      written += piece.size();
      return progress.advance(piece.size());
    };
    auto streamed = detail::stream(append, [&](detail::Output& out) { return encoder.write(out); });
    if (!streamed) return streamed.error();
  } else {
    detail::Output output(start, size, nullptr);
    const char* end = encoder.write(output);
    written = output.stopped() ? 0 : static_cast<std::size_t>(end - start);
  }
  if (written != size) return Error(ErrorCode::io, "a mapped file changed while it was being read");
  return (*buffer)->first(size);
}

Result<void> serialize_to(const Message& message, const Sink& sink, const SaveOptions& options) {
  const auto plan = detail::plan_save(message, options, nullptr);
  if (!plan) return plan.error();
  detail::PlannedEncoder encoder(message, *plan, options);
  const Result<std::uint64_t> size = detail::measure_within_limit(encoder, options);
  if (!size) return size.error();
  detail::Progress progress(options, *size);
  return detail::stream(
      [&](std::string_view piece) { return sink(piece) && progress.advance(piece.size()); },
      [&](detail::Output& output) { return encoder.write(output); });
}

Result<std::uint64_t> serialized_size(const Message& message, const SaveOptions& options) {
  const auto plan = detail::plan_save(message, options, nullptr);
  if (!plan) return plan.error();
  return detail::PlannedEncoder(message, *plan, options).measure();
}

}  // namespace onnxwire
