// Writing to files: all of them whole first, then each into its place.
#include "onnxwire/save.hpp"

#include <algorithm>
#include <vector>

#include "base/strings.hpp"
#include "onnxwire/detail/try.hpp"
#include "os/path.hpp"
#include "os/pending_file.hpp"
#include "save/streaming.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire {
namespace detail {
namespace {

using Producer = std::function<Result<void>(const Sink&)>;

/// A set of files that replace their targets together, as nearly as file systems allow.
class Transaction {
 public:
  /// New files are as private as `main_file` is now.
  explicit Transaction(const std::string& main_file) : main_file_(main_file) {}

  Result<void> write(const std::string& path, const Producer& produce) {
    // Files keep their descriptors, and so need no names, unless that could use up the descriptors.
    constexpr std::size_t most_open = 32;
    if (files_.size() >= most_open) {
      ONNXWIRE_TRY(files_.back().close());
    }
    Result<os::PendingFile> file = os::PendingFile::create(path, main_file_);
    if (!file) return file.error();
    Result<void> written;
    Result<void> produced = produce([&](std::string_view piece) {
      if (written) written = file->write(piece);
      return written.has_value();
    });
    if (!written) return written;
    if (!produced) return produced;
    ONNXWIRE_TRY(file->sync());
    files_.push_back(*std::move(file));
    return {};
  }

  /// In the order of writing. The last file changes only once the others are safely in place.
  Result<void> commit() {
    for (os::PendingFile& file : files_) {
      ONNXWIRE_TRY(file.close());
    }
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (auto committed = files_[i].commit(); !committed) {
        if (i == 0) return committed;
        return about(concat({"only the first ", i, " of the data files were replaced, as ",
                             files_[i].target(), " could not be"}),
                     committed.error());
      }
      if (i + 2 >= files_.size()) os::sync_folder(os::folder_of(files_[i].target()));
    }
    return {};
  }

 private:
  const std::string& main_file_;
  std::vector<os::PendingFile> files_;
};

char* write_data_file(Output& output, const DataFile& file, os::Evictor& evictor) {
  char* at = output.start();
  std::uint64_t position = 0;
  for (const Move* move : file.contents) {
    while (position < move->offset && !output.stopped()) {
      const auto size =
          static_cast<std::size_t>(std::min<std::uint64_t>(move->offset - position, Output::room));
      at = std::fill_n(output.make_room(at), size, '\0');
      position += size;
    }
    RawReader reader(move->view, &evictor);
    for (auto piece = reader.next(); !piece.empty() && !output.stopped(); piece = reader.next()) {
      at = output.write(at, piece, nullptr);
    }
    position += move->view.byte_size();
  }
  return at;
}

Result<void> save_to(const Message& message, const Path& path, const SaveOptions& options) {
  const Result<Destination> destination = resolve_destination(path);
  if (!destination) return destination.error();
  const Result<SavePlan> plan = plan_save(message, options, &*destination);
  if (!plan) return plan.error();
  PlannedEncoder encoder(message, *plan, options);
  Result<std::uint64_t> total = measure_within_limit(encoder, options);
  if (!total) return total.error();

  std::vector<std::string> data_paths;
  for (const DataFile& file : plan->data_files) {
    Result<std::string> data_path = resolve_data_file(*destination, file.location);
    if (!data_path) return data_path.error();
    data_paths.push_back(*std::move(data_path));
    *total += file.size;
  }
  const bool keeps_references =
      data_paths.empty() && options.placement != DataPlacement::all_inline;
  ONNXWIRE_TRY(check_overwrites(message, *destination, data_paths, keeps_references));

  Transaction transaction(destination->file);
  Progress progress(options, *total);
  const auto write = [&](const std::string& target, const std::function<char*(Output&)>& produce) {
    return transaction.write(target, [&](const Sink& file) {
      return stream(
          [&](std::string_view piece) { return file(piece) && progress.advance(piece.size()); },
          produce);
    });
  };
  os::Evictor evictor;
  for (std::size_t i = 0; i < data_paths.size(); ++i) {
    const DataFile& file = plan->data_files[i];
    auto written =
        write(data_paths[i], [&](Output& out) { return write_data_file(out, file, evictor); });
    if (!written) return about("data file " + quoted_name(file.location), written.error());
  }
  auto written = write(destination->file, [&](Output& output) { return encoder.write(output); });
  return written ? transaction.commit() : written;
}

Result<void> replace_file(const Path& path, const Producer& produce) {
  const Result<Destination> destination = resolve_destination(path);
  if (!destination) return destination.error();
  Transaction transaction(destination->file);
  auto written = transaction.write(destination->file, produce);
  return written ? transaction.commit() : written;
}

Result<void> naming(const Path& path, const Result<void>& outcome) {
  return outcome ? outcome : about("cannot write " + path.string(), outcome.error());
}

}  // namespace
}  // namespace detail

Result<void> save(const Message& message, const Path& path, const SaveOptions& options) {
  return detail::naming(path, detail::save_to(message, path, options));
}

Result<void> write_file(const Path& path, const detail::Producer& produce) {
  return detail::naming(path, detail::replace_file(path, produce));
}

}  // namespace onnxwire
