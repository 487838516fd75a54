#include "tensor/data_source.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "message/slots.hpp"
#include "os/memory.hpp"
#include "os/path.hpp"

namespace onnxwire::detail {
namespace {

Error refusal(std::string_view cause) { return {ErrorCode::external_data, cause}; }

std::string with_native_separators(std::string path) {
  std::replace(path.begin(), path.end(), '/', os::separators[0]);
  return path;
}

}  // namespace

Result<std::string> normalize_location(std::string_view location) {
  constexpr std::size_t longest = 4096;
  if (location.size() > longest) return refusal("the name is too long");
  if (location.find('\0') != std::string_view::npos) return refusal("the name has a zero byte");
  if (location.starts_with("*/_ORT_MEM_ADDR_/*")) {
    return refusal("it stands for memory inside an ONNX Runtime process, not for a file");
  }
  const bool drive = location.size() >= 2 && location[1] == ':';
  if (drive || location.starts_with('/') || location.starts_with('\\')) {
    return refusal("an absolute path is outside the model's folder");
  }

  std::string path;
  while (!location.empty()) {
    const std::string_view part = location.substr(0, location.find_first_of("/\\"));
    location.remove_prefix(std::min(location.size(), part.size() + 1));
    if (part == "..") {
      if (path.empty()) return refusal("the path leads outside the model's folder");
      const std::size_t last = path.rfind('/');
      path.resize(last == std::string::npos ? 0 : last);
    } else if (!part.empty() && part != ".") {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  if (path.empty()) return refusal("it names no file");
  return path;
}

bool is_git_lfs_pointer(std::string_view bytes) noexcept {
  constexpr std::size_t longest_pointer = 1024;
  return bytes.size() <= longest_pointer && bytes.starts_with("version https://git-lfs.");
}

Result<Bytes> contents_of(const os::File& file, std::uint64_t offset, std::uint64_t size,
                          bool read_into_memory) {
  if (!read_into_memory) {
    // Some file systems cannot map, and can still be read.
    Result<Bytes> mapped = file.map(offset, size);
    if (mapped || mapped.error().code() == ErrorCode::out_of_memory) return mapped;
  }
  auto buffer = os::Buffer::create(size);
  if (!buffer) return buffer.error();
  const auto got = file.read((*buffer)->data(), static_cast<std::size_t>(size), offset);
  if (!got) return got.error();
  if (*got != size) return Error(ErrorCode::io, "the file shrank while it was being read");
  return (*buffer)->first(*got);
}

Result<Ref<DataSource>> DataSource::create(const Descriptor& root_type,
                                           const std::string& model_path,
                                           const LoadOptions& options) {
  const ExternalDataOptions& wanted = options.external_data;
  if (model_path.empty() && wanted.base_folder.empty() && !wanted.resolver)
    return Ref<DataSource>();

  Ref<DataSource> source(new DataSource(root_type));
  source->resolver_ = wanted.resolver;
  source->refuse_links_ = wanted.refuse_links;
  source->read_into_memory_ = options.read_into_memory;
  if (wanted.resolver) return source;

  // A model that could be opened may still be in a folder that cannot be resolved. It then loads
  // like one from memory.
  if (!model_path.empty()) {
    if (auto folder = os::real_path(os::folder_of(model_path))) {
      source->model_path_ = os::join_path(*folder, os::file_name_of(model_path));
      source->folder_ = *std::move(folder);
    }
  }
  if (!wanted.base_folder.empty()) {
    auto folder = os::real_path(wanted.base_folder.string());
    if (!folder) return about("the base folder " + wanted.base_folder.string(), folder.error());
    source->folder_ = *std::move(folder);
  }
  for (const Path& allowed : wanted.allowed_folders) {
    auto folder = os::real_path(allowed.string());
    if (!folder) return about("the allowed folder " + allowed.string(), folder.error());
    source->allowed_folders_.push_back(*std::move(folder));
  }
  return source->folder_.empty() ? Ref<DataSource>() : std::move(source);
}

DataSource* DataSource::of(const Message& tensor) noexcept {
  return static_cast<DataSource*>(origin_of(tensor));
}

Result<Bytes> DataSource::open(const std::string& location) {
  const std::lock_guard lock(mutex_);
  if (const auto known = by_location_.find(location); known != by_location_.end()) {
    return known->second.contents;
  }
  Result<Opened> opened = open_file(location);
  if (!opened) return opened.error();
  if (is_git_lfs_pointer(opened->contents.view())) {
    return refusal("it is a Git LFS pointer, not the data; fetch that with `git lfs pull`");
  }
  return by_location_.emplace(location, *opened).first->second.contents;
}

std::optional<os::FileId> DataSource::opened_id(const std::string& location) {
  const std::lock_guard lock(mutex_);
  const auto known = by_location_.find(location);
  return known == by_location_.end() ? std::nullopt : known->second.id;
}

Result<DataSource::Opened> DataSource::open_file(const std::string& location) {
  if (resolver_) {
    Result<Bytes> contents = resolver_(location);
    if (!contents) return contents.error();
    return Opened{*std::move(contents), std::nullopt};
  }

  // The rules are applied to the resolved path, which is then opened without following any link.
  const std::string path = os::join_path(folder_, with_native_separators(location));
  const Result<std::string> real = os::real_path(path);
  if (!real) return real.error();
  if (!allows(*real)) {
    return refusal(
        "a link leads outside the model's folder; to trust the folder that it leads to, "
        "add that to allowed_folders");
  }
  const Result<os::File> file = os::File::open_without_links(*real);
  if (!file) return file.error();
  const Result<os::FileInfo> info = file->info();
  if (!info) return info.error();
  if (info->kind != os::FileKind::regular) return refusal("it is not a regular file");
  if (refuse_links_ && (!os::same_spelling(*real, path) || info->hard_links > 1)) {
    return refusal("it is a link, which refuse_links forbids");
  }

  if (const auto known = by_id_.find(info->id); known != by_id_.end()) {
    return Opened{known->second, info->id};
  }
  Result<Bytes> contents = contents_of(*file, 0, info->size, read_into_memory_);
  if (!contents) return contents.error();
  by_id_.emplace(info->id, *contents);
  return Opened{*std::move(contents), info->id};
}

bool DataSource::allows(const std::string& real_path) const {
  const auto holds = [&](const std::string& folder) { return os::is_beneath(real_path, folder); };
  if (holds(folder_) || std::any_of(allowed_folders_.begin(), allowed_folders_.end(), holds)) {
    return true;
  }
  // In a download cache, the model and its data are both links into one folder.
  if (model_path_.empty()) return false;
  const Result<std::string> real_model = os::real_path(model_path_);
  return real_model && holds(os::folder_of(*real_model));
}

}  // namespace onnxwire::detail
