// Writing to a buffer or a sink.
#include "base/out_of_memory.hpp"
#include "data/hidden_data.hpp"
#include "encode/one_pass.hpp"
#include "message/sources.hpp"
#include "onnxwire/try.hpp"
#include "os/memory.hpp"
#include "save/references.hpp"
#include "save/streaming.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// A walk would cost half as much as the encoding. It is needed only to move data, or to refuse an
/// edit of an external weight that readers would ignore.
bool needs_survey(const Message& message, const SaveOptions& options) {
  const DataSource* source = DataSource::of(message);
  const bool plain = options.placement == DataPlacement::automatic ||
                     options.placement == DataPlacement::keep_references;
  return !plain || inline_alignment(options) || (source != nullptr && source->has_noted_any());
}

Result<void> refuse_unfit(const Message& message, const SaveOptions& options) {
  ONNXWIRE_TRY(refuse_inline_hidden_data(message));
  if (options.placement == DataPlacement::all_inline) return {};
  return refuse_stale_references(message);
}

/// Gives no plan where none is needed, as even an empty one is much of a small model's time. Adds
/// the data files that the plan reads to `sources`.
Result<void> plan_without_folder(const Message& message, const SaveOptions& options,
                                 std::optional<SavePlan>& plan, MappedSources& sources) {
  ONNXWIRE_TRY(check_save_options(options));
  if (!needs_survey(message, options)) return {};
  ONNXWIRE_TRY_VALUE(Survey survey, survey_tensors(message, options));
  ONNXWIRE_TRY_VALUE(plan, plan_save(message, std::move(survey), options, nullptr));
  sources.add(owners_of_moved_data(*plan));
  return {};
}

Result<void> stream_with_progress(PlannedEncoder& encoder, std::uint64_t size, const Sink& sink,
                                  const SaveOptions& options, const MappedSources& sources) {
  Progress progress(options.progress, size, false);
  return sources.stream(
      [&](std::string_view piece) { return sink(piece) && progress.advance(piece.size()); },
      [&](const Sink& out) {
        return stream(out, [&](Output& output) { return encoder.write(output); });
      });
}

Result<Bytes> serialize_in_two_passes(const Message& message, const SavePlan& plan,
                                      const SaveOptions& options, const MappedSources& sources) {
  PlannedEncoder encoder(message, plan, options);
  ONNXWIRE_TRY_VALUE(const std::uint64_t measured, measure_within_limit(encoder, options));
  ONNXWIRE_TRY_VALUE(const Ref<os::Buffer> buffer,
                     os::Buffer::create(measured + Output::room, os::Buffer::Source::malloc));

  const auto size = static_cast<std::size_t>(measured);
  char* const start = buffer->data();
  std::size_t written = 0;
  if (options.progress) {
    const Sink append = [&](std::string_view piece) {
      if (written <= size) piece.copy(start + written, size - written);
      written += piece.size();
      return true;
    };
    ONNXWIRE_TRY(stream_with_progress(encoder, size, append, options, sources));
  } else {
    Output output(start, size, nullptr);
    const char* end = encoder.write(output);
    written = output.stopped() ? 0 : static_cast<std::size_t>(end - start);
  }
  if (written != size) return Error(ErrorCode::io, "a mapped file changed while it was being read");
  return buffer->first(size);
}

Result<Bytes> serialize_to_buffer(const Message& message, const SaveOptions& options,
                                  MappedSources& sources) {
  ONNXWIRE_TRY(refuse_unfit(message, options));
  std::optional<SavePlan> plan;
  ONNXWIRE_TRY(plan_without_folder(message, options, plan, sources));
  // One pass ends at any address, which would undo the alignment.
  if ((!plan || plan->moves.empty()) && !options.progress && !inline_alignment(options)) {
    const std::uint64_t limit =
        options.allow_over_2gib ? ~std::uint64_t{0} : wire::protobuf_size_limit;
    if (auto bytes = encode_in_one_pass(message, limit, options.max_depth))
      return *std::move(bytes);
  }
  return serialize_in_two_passes(message, plan ? *plan : plan.emplace(), options, sources);
}

/// The Result of `work(sources)`, unless the message's files change before it ends.
template <class Work>
auto with_sources_of(const Message& message, Work work) {
  return catch_out_of_memory([&] {
    MappedSources sources(message);
    return sources.read([&] { return work(sources); });
  });
}

}  // namespace
}  // namespace detail

Result<Bytes> serialize(const Message& message, const SaveOptions& options) {
  return detail::with_sources_of(message, [&](detail::MappedSources& sources) {
    return detail::serialize_to_buffer(message, options, sources);
  });
}

Result<void> serialize_to(const Message& message, const Sink& sink, const SaveOptions& options) {
  return detail::with_sources_of(message, [&](detail::MappedSources& sources) -> Result<void> {
    ONNXWIRE_TRY(detail::refuse_unfit(message, options));
    std::optional<detail::SavePlan> plan;
    ONNXWIRE_TRY(detail::plan_without_folder(message, options, plan, sources));
    detail::PlannedEncoder encoder(message, plan ? *plan : plan.emplace(), options);
    ONNXWIRE_TRY_VALUE(const std::uint64_t size, detail::measure_within_limit(encoder, options));
    return detail::stream_with_progress(encoder, size, sink, options, sources);
  });
}

Result<std::uint64_t> serialized_size(const Message& message, const SaveOptions& options) {
  return detail::with_sources_of(
      message, [&](detail::MappedSources& sources) -> Result<std::uint64_t> {
        std::optional<detail::SavePlan> plan;
        ONNXWIRE_TRY(detail::plan_without_folder(message, options, plan, sources));
        return detail::PlannedEncoder(message, plan ? *plan : plan.emplace(), options).measure();
      });
}

}  // namespace onnxwire
