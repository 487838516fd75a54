// Saving to a path: plan, write, commit.
//
// At every instant the path must open to the old weights or to the new ones, so no file that the
// old model uses may change before the model does. Data that is to take such a name is therefore
// written twice. First a model goes in that points to interim copies; then the data takes its real
// names, and the model is replaced again. A hard link would spare the copy, but onnx refuses linked
// files.
#include "onnxwire/save.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/compiler.hpp"
#include "base/out_of_memory.hpp"
#include "data/hidden_data.hpp"
#include "message/sources.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"
#include "os/folder_lock.hpp"
#include "os/path.hpp"
#include "save/data_format.hpp"
#include "save/streaming.hpp"
#include "save/transaction.hpp"

namespace onnxwire {
namespace detail {
namespace {

char* write_extent(Output& output, char* at, const Extent& extent) {
  if (!extent.source.empty()) {
    const std::string_view bytes(extent.source.data(), static_cast<std::size_t>(extent.size));
    return output.write(at, bytes, Access::owner_of(extent.source));
  }
  return write_elements(output, at, *extent.first);
}

char* write_data_file(Output& output, const DataFile& file) {
  char* at = output.write(output.start(), file.header, nullptr);
  std::uint64_t position = file.header.size();
  for (const Extent& extent : file.extents) {
    while (position < extent.offset && !output.stopped()) {
      const auto size =
          static_cast<std::size_t>(std::min<std::uint64_t>(extent.offset - position, Output::room));
      at = std::fill_n(output.make_room(at), size, '\0');
      position += size;
    }
    at = write_extent(output, at, extent);
    position += extent.size;
  }
  return at;
}

/// A model that has no data files depends on no other file, and needs no turn.
Result<void> wait_for_turn(os::FolderLock& lock, const Destination& destination,
                           const Survey& survey, const SaveOptions& options) {
  const bool self_contained = options.placement == DataPlacement::all_inline ||
                              (options.placement != DataPlacement::external &&
                               survey.references.empty() && !survey.has_replaced);
  if (destination.is_stream || (self_contained && !options.remove_old_data)) return {};
  while (true) {
    ONNXWIRE_TRY_VALUE(const bool taken, lock.try_take(destination.folder));
    if (taken) return {};
    if (options.progress && !options.progress(0, 0))
      return Error(ErrorCode::cancelled, "cancelled");
  }
}

/// For a file that has what the document holds, and what the plan moves into it.
os::Lineage lineage_of(const Privacy& held, const Privacy& moved) {
  os::Lineage lineage = {held.loaded_files, held.data_files};
  lineage.data_files.insert(moved.data_files.begin(), moved.data_files.end());
  return lineage;
}

class Saver {
 public:
  Saver(const Message& root, const SavePlan& plan, const Destination& destination,
        const SaveOptions& options, const PlannedPrinter& print, const MappedSources& sources,
        const Privacy& held)
      : root_(root),
        plan_(plan),
        destination_(destination),
        options_(options),
        print_(print),
        sources_(sources),
        guard_(&root, plan.survey.references, &destination),
        transaction_(destination.file, options.force),
        model_lineage_(lineage_of(held, plan.privacy_of_inlined_data)),
        data_lineage_(lineage_of(held, plan.privacy_of_data_files)) {}

  /// Chooses the names, and refuses if another model would suffer.
  Result<void> claim_files() {
    ONNXWIRE_TRY_VALUE(names_, name_data_files(plan_, destination_, options_, guard_));
    if (destination_.is_stream) return {};
    if (!options_.force) {
      ONNXWIRE_TRY(guard_.allow(destination_, Guard::Writing::model));
      ONNXWIRE_TRY(os::refuse_read_only(destination_.file));
    }
    ONNXWIRE_TRY_VALUE(const bool is_own_data, guard_.is_referenced(destination_.file));
    if (is_own_data && plan_.keeps_references)
      return Error(ErrorCode::invalid_argument, "refusing to overwrite the model's own data file");

    if (plan_.format != nullptr) {
      ONNXWIRE_TRY_VALUE(is_indexed_, plan_.format->claim_index(names_, destination_.file));
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      ONNXWIRE_TRY_VALUE(const bool in_use, is_in_use(names_[i].path));
      first_names_.push_back(in_use ? interim_name_for(names_[i], i) : names_[i]);
      has_interim_ = has_interim_ || in_use;
    }
    return options_.remove_old_data ? find_old_data() : Result<void>();
  }

  Result<void> write() {
    PlannedEncoder first_model(root_, plan_, options_);
    PlannedEncoder last_model(root_, plan_, options_);
    std::uint64_t total = 0;
    if (has_interim_) {
      use_names(names_);
      ONNXWIRE_TRY_VALUE(total, measure(last_model));
    }
    use_names(first_names_);
    ONNXWIRE_TRY_VALUE(const std::uint64_t first_size, measure(first_model));
    total += first_size;
    for (std::size_t i = 0; i < names_.size(); ++i)
      total += plan_.data_files[i].size * (is_interim(i) ? 2 : 1);

    Progress& progress = progress_.emplace(options_.progress, total, true);
    for (std::size_t i = 0; i < names_.size(); ++i)
      ONNXWIRE_TRY(write_data(i, first_names_[i], progress));
    if (has_interim_) {
      ONNXWIRE_TRY(write_model(first_model, progress));
      if (is_indexed_) ONNXWIRE_TRY(write_index(first_names_));
      use_names(names_);
    }
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (is_interim(i)) ONNXWIRE_TRY(write_data(i, names_[i], progress));
    }
    if (plan_.format != nullptr) ONNXWIRE_TRY(write_index(names_));
    return write_model(has_interim_ ? last_model : first_model, progress);
  }

  Result<void> commit() {
    const auto last_check = [&]() -> Result<void> {
      ONNXWIRE_TRY(progress_->finish());
      return sources_.check_unchanged();
    };
    ONNXWIRE_TRY_VALUE(const os::FileInfo& before, os::file_info(destination_.file));
    Result<void> outcome = catch_out_of_memory([&] { return transaction_.commit(last_check); });
    if (outcome) outcome = remove_unused_files();
    if (outcome && names_.empty() && old_data_.empty() && before.hard_links == 1)
      tell_source(before);
    if (outcome || !transaction_.has_changed_main_file() || transaction_.has_spoiled_file())
      return outcome;
    return failure(outcome.error().code(),
                   {outcome.error(),
                    "; the new model is in place and whole, but its folder "
                    "may have data files under other names than were asked for"});
  }

 private:
  /// Whether the replaced model, or the replaced index of the data files, leads to this file.
  Result<bool> is_in_use(const std::string& path) {
    ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
    return is_indexed_ && info.exists() ? true : guard_.replaced_model_uses(path);
  }

  Result<void> write_index(const std::vector<DataName>& names) {
    return plan_.format->write_index(names, destination_.file, transaction_);
  }

  /// The size of a text is not known beforehand, so it adds nothing to the progress's total.
  Result<std::uint64_t> measure(PlannedEncoder& encoder) const {
    return print_ ? std::uint64_t{0} : measure_within_limit(encoder, options_);
  }

  bool is_interim(std::size_t index) const {
    return first_names_[index].path != names_[index].path;
  }

  void tell_source(const os::FileInfo& before) const {
    DataSource* source = DataSource::of(root_);
    const Result<os::FileInfo> after = os::file_info(destination_.file);
    if (source != nullptr && after && plan_.keeps_references)
      source->model_was_saved(before, *after);
  }

  void use_names(const std::vector<DataName>& names) const {
    for (std::size_t i = 0; i < names.size(); ++i)
      set_location(plan_.data_files[i], names[i].location);
  }

  Result<void> write_through(const std::string& path, const std::string& like,
                             const os::Lineage& lineage, Progress& progress,
                             const std::function<char*(Output&)>& produce) {
    return transaction_.write(
        path, like,
        [&](const Sink& file) {
          const Sink counted = [&](std::string_view piece) {
            return file(piece) && progress.advance(piece.size());
          };
          return stream(sources_.stopping_at_change(counted), produce);
        },
        lineage, &sources_);
  }

  Result<void> write_model(PlannedEncoder& encoder, Progress& progress) {
    if (print_) {
      return transaction_.write(
          destination_.file, destination_.file,
          [&](const Sink& file) {
            return print_(plan_, [&](std::string_view piece) {
              return file(piece) && progress.advance(piece.size());
            });
          },
          model_lineage_);
    }
    return write_through(destination_.file, destination_.file, model_lineage_, progress,
                         [&](Output& output) { return encoder.write(output); });
  }

  Result<void> write_data(std::size_t index, const DataName& name, Progress& progress) {
    // A new file is as private as the one that it stands in for, or else as the model.
    ONNXWIRE_TRY_VALUE(const os::FileInfo& old, os::file_info(names_[index].path));
    const std::string& like = old.exists() ? names_[index].path : destination_.file;
    const Result<void> written = write_through(
        name.path, like, data_lineage_, progress,
        [&](Output& output) { return write_data_file(output, plan_.data_files[index]); });
    return written ? written : about_data_file(names_[index].location, written.error());
  }

  /// The replaced model can name anything, so only what is plainly data in its folder is removed.
  Result<void> find_old_data() {
    std::set<std::string> taken_over;
    for (const DataName& name : names_) {
      ONNXWIRE_TRY_VALUE(std::string && key, guard_.key_of(name.path));
      taken_over.insert(std::move(key));
    }
    const DataSource* source = DataSource::of(root_);
    const auto is_plain = [&](const std::string& path) {
      return os::is_plainly_beneath(path, destination_.folder) ||
             (source != nullptr && source->is_in_named_folder(path));
    };
    ONNXWIRE_TRY_VALUE(const std::vector<std::string>& paths, guard_.replaced_model_files());
    for (const std::string& named : paths) {
      const Result<std::string> real = with_real_folder(named);
      if (named.empty() || !real) continue;
      const std::string& path = *real;
      if (!os::is_beneath(path, destination_.folder) || !is_plain(named) || !is_plain(path))
        continue;
      ONNXWIRE_TRY_VALUE(const std::string& key, guard_.key_of(path));
      if (taken_over.contains(key) || !(options_.force || os::refuse_read_only(path))) continue;
      ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
      ONNXWIRE_TRY_VALUE(const bool referenced, guard_.is_referenced(path));
      if (!info.is_regular() || (referenced && plan_.keeps_references)) continue;
      ONNXWIRE_TRY_VALUE(const std::string& objection,
                         guard_.objection_to(path, Guard::Writing::data));
      if (objection.empty()) old_data_.emplace(path, info);
    }
    return {};
  }

  Result<void> remove_unused_files() {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (is_interim(i)) ONNXWIRE_TRY(os::remove_file(first_names_[i].path));
    }
    for (const auto& [path, before] : old_data_) {
      ONNXWIRE_TRY_VALUE(const os::FileInfo& now, os::file_info(path));
      if (now.exists() && !now.was_written_since(before)) ONNXWIRE_TRY(os::remove_file(path));
    }
    return {};
  }

  const Message& root_;
  const SavePlan& plan_;
  const Destination& destination_;
  const SaveOptions& options_;
  const PlannedPrinter& print_;  // Empty for a binary model.
  const MappedSources& sources_;
  Guard guard_;
  Transaction transaction_;
  os::Lineage model_lineage_;
  os::Lineage data_lineage_;
  std::optional<Progress> progress_;
  std::vector<DataName> names_;
  std::vector<DataName> first_names_;  // An interim name for each that the replaced model uses.
  bool has_interim_ = false;
  bool is_indexed_ = false;  // An old index lists data files of the new ones' names.
  std::map<std::string, os::FileInfo> old_data_;
};

}  // namespace

ONNXWIRE_COLD Result<void> save_to(const Message& message, const Path& path,
                                   const SaveOptions& options, DataFormat* format,
                                   const PlannedPrinter& print) {
  ONNXWIRE_TRY_VALUE(const Destination& destination, resolve_destination(path));
  ONNXWIRE_TRY(check_save_options(options));
  MappedSources sources(message);
  ONNXWIRE_TRY(sources.check_unchanged());
  ONNXWIRE_TRY_VALUE(Survey && survey, survey_tensors(message, options));
  os::FolderLock lock;
  ONNXWIRE_TRY(wait_for_turn(lock, destination, survey, options));
  ONNXWIRE_TRY(sources.check_unchanged());
  ONNXWIRE_TRY(refuse_inline_hidden_data(message));
  const Privacy held = privacy_of(message);  // Before the plan opens any data file.
  ONNXWIRE_TRY_VALUE(const SavePlan& plan,
                     plan_save(message, std::move(survey), options, &destination, format));
  sources.add(owners_of_moved_data(plan));

  Saver saver(message, plan, destination, options, print, sources, held);
  ONNXWIRE_TRY(saver.claim_files());
  ONNXWIRE_TRY(sources.read([&] { return saver.write(); }));
  return saver.commit();
}

}  // namespace detail

Result<void> save(const Message& message, const Path& path, const SaveOptions& options) {
  return detail::catch_out_of_memory([&] {
    return detail::naming_output(path, detail::save_to(message, path, options, nullptr));
  });
}

}  // namespace onnxwire
