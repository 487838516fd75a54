#include "save/plan.hpp"

#include <bit>
#include <optional>

#include "base/limits.hpp"
#include "data/hidden_data.hpp"
#include "message/slots.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "save/data_format.hpp"
#include "save/movable.hpp"
#include "tensor/external_data.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

/// Readers ignore the inline data of an external tensor, so saving it would lose that data. Some
/// tools leave a second copy there, which is no loss.
Result<void> refuse_ignored_data(const TensorProto& tensor) {
  const FieldDescriptor* typed = typed_field_of(element_type(tensor.data_type()));
  const bool has_typed = typed != nullptr && is_present(tensor, *typed);
  if (!is_external(tensor) || (tensor.raw_data().empty() && !has_typed)) return {};
  if (!has_typed) {
    const Result<Bytes> external = read_external_data(tensor);
    if (external && external->view() == tensor.raw_data()) return {};
  }
  return tensor_error(tensor,
                      {"it is external but also has inline data, which readers would ignore",
                       Advice::clear_external_data});
}

class Planner {
 public:
  Planner(const Message& root, const SaveOptions& options, SavePlan& plan)
      : root_(root), options_(options), plan_(plan) {}

  /// `has_folder` is false where no data file can be written.
  Result<void> plan_moves(bool has_folder) {
    for (const TensorProto* tensor : plan_.survey.tensors) {
      const Result<void> planned = consider(*tensor, has_folder);
      if (!planned) return with_path(planned.error(), *tensor);
    }
    if (outgoing_.empty()) return {};
    if (plan_.format != nullptr) return plan_.format->lay_out(plan_, outgoing_);
    return lay_out_data_files(plan_, outgoing_, options_);
  }

 private:
  Result<void> consider(const TensorProto& tensor, bool has_folder) {
    ONNXWIRE_TRY(refuse_ignored_data(tensor));
    const bool automatic = options_.placement == DataPlacement::automatic;
    const bool large = is_large_and_numeric(tensor, options_.threshold);
    const bool goes_along = automatic && !plan_.keeps_references && has_reference(tensor);
    const bool wants_file = options_.placement == DataPlacement::external ||
                            (automatic && has_folder && is_marked_as_replaced(tensor));
    const bool to_file = goes_along || (wants_file && large && is_movable(tensor));
    const bool comes_inline = is_external(tensor) && !automatic && !plan_.keeps_references;
    const bool aligned =
        !to_file && large && inline_alignment(options_) && (comes_inline || !is_external(tensor));
    if (!to_file && !comes_inline && !aligned) return {};

    const Result<TensorView> view = view_tensor(tensor);
    if (!view && goes_along && plan_.reference_state != ReferenceState::stale) {
      const Advice own = view.error().advice();
      if (own == Advice::none || own == Advice::set_base_folder)
        return failure(view.error().code(), {view.error(), Advice::keep_references});
    }
    ONNXWIRE_TRY(view);
    if (const Shared* owner = RawReader::owner_of(*view)) {
      Privacy& privacy = to_file ? plan_.privacy_of_data_files : plan_.privacy_of_inlined_data;
      owner->add_to(privacy);
      ONNXWIRE_TRY(refuse_hidden_file(privacy));
    }
    Move& move = plan_.moves.emplace(&tensor, Move{*view}).first->second;
    if (to_file) outgoing_.push_back(&move);
    for (const Message* message = &tensor; message != nullptr;) {
      Ancestor& ancestor = plan_.survey.ancestors[message];
      ancestor.has_moved = true;
      ancestor.has_aligned = ancestor.has_aligned || aligned;
      message = ancestor.parent;
    }
    return {};
  }

  bool is_movable(const TensorProto& tensor) {
    if (!movable_) movable_.emplace(root_);
    const Message* parent = plan_.survey.ancestors[&tensor].parent;
    return movable_->contains(tensor, parent,
                              parent == nullptr ? nullptr : plan_.survey.ancestors[parent].parent);
  }

  Error with_path(const Error& error, const TensorProto& culprit) const {
    std::string field_path;
    walk<TensorProto>(root_, [&](const TensorProto& tensor, const FieldPath& path) {
      if (&tensor == &culprit) field_path = path.string();
    });
    return error.at(std::nullopt, field_path);
  }

  const Message& root_;
  const SaveOptions& options_;
  SavePlan& plan_;
  std::optional<MovableTensors> movable_;
  std::vector<Move*> outgoing_;
};

}  // namespace

Result<void> check_save_options(const SaveOptions& options) {
  for (const std::uint64_t align : {options.align.value_or(1), options.inline_align.value_or(1)}) {
    if (std::has_single_bit(align) && align <= highest_align) continue;
    return failure(ErrorCode::invalid_argument,
                   {"align must be a power of two up to 1 GiB, not ", align});
  }
  if (options.shard_size == 0U)
    return Error(ErrorCode::invalid_argument, "shard_size must not be 0");
  return check_depth_option(options.max_depth);
}

Result<SavePlan> plan_save(const Message& root, Survey&& survey, const SaveOptions& options,
                           const Destination* destination, DataFormat* format) {
  SavePlan plan;
  plan.format = format;
  plan.survey = std::move(survey);
  if (options.placement == DataPlacement::external && destination == nullptr) {
    return Error(ErrorCode::invalid_argument,
                 "external data needs a model that is saved to a path");
  }
  if (options.placement == DataPlacement::external ||
      options.placement == DataPlacement::all_inline) {
    plan.keeps_references = false;
  } else if (destination != nullptr) {
    ONNXWIRE_TRY_VALUE(plan.reference_state, worst_reference_state(plan.survey, *destination));
    const bool as_they_are = options.placement == DataPlacement::keep_references;
    if (as_they_are && plan.reference_state == ReferenceState::stale)
      return stale_references_error();
    plan.keeps_references = as_they_are || (plan.reference_state == ReferenceState::valid &&
                                            !plan.survey.has_misaligned);
  }
  const bool has_folder = destination != nullptr && destination->takes_data_files;
  ONNXWIRE_TRY(Planner(root, options, plan).plan_moves(has_folder));
  return plan;
}

std::vector<const Shared*> owners_of_moved_data(const SavePlan& plan) {
  std::vector<const Shared*> owners;
  for (const auto& [tensor, move] : plan.moves) owners.push_back(RawReader::owner_of(move.view));
  return owners;
}

}  // namespace onnxwire::detail
