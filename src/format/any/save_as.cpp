// Choosing the writers of a model and of its data files.
#include "onnxwire/file_format.hpp"

#include <vector>

#include "base/out_of_memory.hpp"
#include "format/safetensors/save_safetensors.hpp"
#include "message/slots.hpp"
#include "message/sources.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "save/streaming.hpp"
#include "tensor/take_reference.hpp"

namespace onnxwire {
namespace detail {
namespace {

bool is_text_format(FileFormat format) {
  return format != FileFormat::binary && format != FileFormat::by_extension;
}

Result<void> refuse_aligned_text(const SaveOptions& options) {
  const bool is_asked = options.inline_align
                            ? *options.inline_align > 1
                            : options.align && options.placement != DataPlacement::external;
  if (!is_asked) return {};
  return failure(ErrorCode::invalid_argument,
                 {"weights in text cannot be aligned", Advice::use_external_data});
}

Result<void> print_to_parse_back(FileFormat format, const Message& root, const Sink& sink,
                                 int max_depth) {
  if (format == FileFormat::json) return print_json(root, sink, {.max_depth = max_depth});
  if (format == FileFormat::onnx_syntax)
    return print_onnx_syntax(root, sink, {.max_depth = max_depth});
  return print_text(root, sink, {.max_depth = max_depth, .guess_unknown_messages = false});
}

Result<void> apply_move(TensorProto& tensor, const Move& move) {
  if (move.reference != nullptr) {
    take_reference(tensor, *move.reference);
    // It names a new file, which the printers must not look for where the old one was loaded.
    if (Slot* origin = try_open_slot(arena_of(tensor), tensor, -own_origin)) *origin = 0;
    return {};
  }
  ONNXWIRE_TRY_VALUE(const Bytes& bytes, move.view.share_bytes());
  ONNXWIRE_TRY(set_tensor_bytes(tensor, bytes));
  tensor.clear_external_data();
  return {};
}

/// The printers follow no plan, so they get a copy that has it applied, and shares the weights.
Result<void> print_planned(FileFormat format, const Message& root, const SavePlan& plan,
                           const Sink& sink, int max_depth) {
  if (plan.moves.empty()) return print_to_parse_back(format, root, sink, max_depth);
  std::vector<const TensorProto*> originals;
  walk<TensorProto>(root, [&](const TensorProto& tensor) { originals.push_back(&tensor); });
  Document<Message> copy = root.clone();
  auto original = originals.begin();
  ONNXWIRE_TRY(walk_mutable<TensorProto>(*copy, [&](TensorProto& tensor) {
    const auto move = plan.moves.find(*original++);
    return move == plan.moves.end() ? Result<void>() : apply_move(tensor, move->second);
  }));
  return print_to_parse_back(format, *copy, sink, max_depth);
}

Result<void> save_in_format(FileFormat format, const Message& root, const Path& path,
                            const SaveOptions& options) {
  if (format == FileFormat::by_extension) {
    if (is_safetensors_name(path)) {
      return failure(ErrorCode::invalid_argument, {"a safetensors file has weights but no graph, "
                                                   "so it can be the data file but not the model",
                                                   Advice::use_external_data});
    }
    format = format_of(path);
  }
  PlannedPrinter print;
  if (is_text_format(format)) {
    ONNXWIRE_TRY(refuse_aligned_text(options));
    print = [&](const SavePlan& plan, const Sink& sink) {
      return print_planned(format, root, plan, sink, options.max_depth);
    };
  }
  if (is_safetensors_name(options.data_file))
    return safetensors::save_to(root, path, options, print);
  return save_to(root, path, options, nullptr, print);
}

Result<void> serialize_text(FileFormat format, const Message& root, const Sink& sink,
                            const SaveOptions& options) {
  ONNXWIRE_TRY(check_save_options(options));
  ONNXWIRE_TRY(refuse_aligned_text(options));
  ONNXWIRE_TRY_VALUE(Survey survey, survey_tensors(root, options));
  ONNXWIRE_TRY_VALUE(const SavePlan& plan, plan_save(root, std::move(survey), options, nullptr));
  Progress progress(options.progress, 0, true);
  const Sink until_cancelled = [&](std::string_view piece) {
    return sink(piece) && progress.advance(piece.size());
  };
  return print_planned(format, root, plan, until_cancelled, options.max_depth);
}

}  // namespace
}  // namespace detail

Result<void> save_as(FileFormat format, const Message& message, const Path& path,
                     const SaveOptions& options) {
  return detail::catch_out_of_memory([&] {
    return detail::naming_output(path, detail::save_in_format(format, message, path, options));
  });
}

Result<void> serialize_as(FileFormat format, const Message& message, const Sink& sink,
                          const SaveOptions& options) {
  if (!detail::is_text_format(format)) return serialize_to(message, sink, options);
  return detail::catch_out_of_memory([&] {
    return detail::MappedSources(message).read(
        [&] { return detail::serialize_text(format, message, sink, options); });
  });
}

}  // namespace onnxwire
