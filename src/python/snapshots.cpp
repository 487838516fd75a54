#include "snapshots.hpp"

#include <Python.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "private_copy.hpp"
#include "read_lease.hpp"

namespace onnxwire::python {
namespace {

/// A file, and what a write to it changes.
struct FileVersion {
  dev_t device;
  ino_t inode;
  std::size_t size;
  std::pair<time_t, long> modified;

  auto operator<=>(const FileVersion&) const = default;  // NOLINT(modernize-use-nullptr)
};

std::optional<FileVersion> version_of(int descriptor) {
  struct stat status = {};
  if (::fstat(descriptor, &status) != 0) return std::nullopt;
#if defined(__APPLE__)
  const timespec modified = status.st_mtimespec;
#else
  const timespec modified = status.st_mtim;
#endif
  return FileVersion{status.st_dev,
                     status.st_ino,
                     static_cast<std::size_t>(status.st_size),
                     {modified.tv_sec, modified.tv_nsec}};
}

bool could_write(int descriptor) {
  return ::faccessat(AT_FDCWD, path_of_descriptor(descriptor).c_str(), W_OK, AT_EACCESS) == 0 ||
         (errno != EACCES && errno != EROFS && errno != EPERM);
}

/// No call of ours stands between an array and its user, so the main thread is interrupted.
void report_lost_arrays() {
  const auto raise = [](void* /*nothing*/) {
    PyErr_SetString(PyExc_OSError,
                    "a model's file was overwritten before onnxwire could copy it, so the arrays "
                    "that viewed it have lost their values; load the model again");
    return -1;
  };
  if (Py_IsInitialized() != 0) Py_AddPendingCall(raise, nullptr);
}

/// One mapped file, with all its mappings.
struct Snapshot {
  enum class State {
    leased,
    unguarded,  ///< A write reaches the mappings, and can only be noticed.
    copied,     ///< `file` is the copy, or is closed.
    lost,
  };

  bool has_changed() const { return version_of(file.descriptor()) != version; }

  /// A lease keeps out writes, but not a `touch`, so a new time alone proves nothing.
  bool was_written_despite_lease() const { return has_changed() && !is_in_force(file); }

  State state;
  OwnedFile file;
  FileVersion version;
  std::string copy_folder;
  std::map<const char*, Region> regions = {};
};

std::atomic<bool> any_unguarded = false;

/// Returns the file that the mappings now view, which is closed if they are in memory.
std::optional<OwnedFile> move_mappings(const Snapshot& snapshot) {
  if (snapshot.was_written_despite_lease()) return std::nullopt;
  OwnedFile copy =
      temporary_copy(snapshot.file, snapshot.version.size, snapshot.copy_folder, lease_timeout / 3);
  for (const auto& [start, region] : snapshot.regions) {
    if (!move_to_copy(region, copy) && !move_to_memory(region, snapshot.file)) return std::nullopt;
  }
  if (snapshot.was_written_despite_lease()) return std::nullopt;
  return copy;
}

/// All snapshots of the process.
class Snapshots {
 public:
  Result<void> add(std::string_view mapping, int descriptor, MappedKinds choice) {
    const std::lock_guard lock(mutex_);
    const std::shared_ptr<Snapshot> snapshot = snapshot_of(descriptor, choice);
    // It may have been rewritten between being mapped and being leased.
    if (snapshot == nullptr || snapshot->version.size != mapping.size()) {
      dismiss_idle_watcher();
      return Error(ErrorCode::io, "the file could change under a mapping");
    }
    list(snapshot, {const_cast<char*>(mapping.data()), mapping.size()});
    if (snapshot->state == Snapshot::State::leased) {
      leased_[snapshot->version] = snapshot;
    } else {
      any_unguarded = true;
      dismiss_idle_watcher();
    }
    return {};
  }

  void remove(const char* start) noexcept {
    const std::lock_guard lock(mutex_);
    const auto listed = by_address_.extract(start);
    if (listed.empty()) return;
    Snapshot& snapshot = *listed.mapped();
    if (snapshot.regions.extract(start).mapped().is_array) --arrays_;
    if (!snapshot.regions.empty() || snapshot.state != Snapshot::State::leased) return;
    leased_.erase(snapshot.version);
    dismiss_idle_watcher();
  }

  bool is_intact(const char* start) noexcept {
    const std::lock_guard lock(mutex_);
    Snapshot& snapshot = *by_address_.at(start);
    // In a process that has just been continued, the watcher may not have had its turn.
    if (snapshot.state == Snapshot::State::leased && !is_undisturbed(snapshot.file))
      give_up_lease(snapshot);
    if (snapshot.state == Snapshot::State::unguarded) return !snapshot.has_changed();
    return snapshot.state != Snapshot::State::lost;
  }

  /// No lease is given up during the call, so a writer waits for it.
  void use_file(const char* start, const std::function<void(int)>& use) {
    const std::lock_guard lock(mutex_);
    const Snapshot& snapshot = *by_address_.at(start);
    if (snapshot.state == Snapshot::State::leased || snapshot.state == Snapshot::State::unguarded)
      use(snapshot.file.descriptor());
  }

  std::optional<FilePosition> position_of(const char* address) {
    const std::lock_guard lock(mutex_);
    auto holder = by_address_.upper_bound(address);
    if (holder == by_address_.begin()) return std::nullopt;
    const auto& [start, snapshot] = *--holder;
    const auto offset = static_cast<std::size_t>(address - start);
    if (offset >= snapshot->regions.at(start).size || snapshot->has_changed()) return std::nullopt;
    // This fails for a file that has lost its name.
    const std::string link = path_of_descriptor(snapshot->file.descriptor());
    std::error_code failure;
    const std::filesystem::path path = std::filesystem::canonical(link, failure);
    if (failure || !std::filesystem::equivalent(path, link, failure)) return std::nullopt;
    return FilePosition{path.string(), offset};
  }

  std::optional<Region> add_array(std::string_view bytes) {
    // Linux allows a process about 65,000 mappings. Data files and the host need theirs.
    constexpr std::size_t most_arrays = 20'000;
    const std::lock_guard lock(mutex_);
    auto holder = by_address_.upper_bound(bytes.data());
    if (holder == by_address_.begin() || arrays_ == most_arrays) return std::nullopt;
    const auto& [start, snapshot] = *--holder;
    const auto offset = static_cast<std::size_t>(bytes.data() - start);
    if (offset >= snapshot->regions.at(start).size) return std::nullopt;

    const std::size_t lead = offset % static_cast<std::size_t>(::getpagesize());
    Region array = {.size = lead + bytes.size(), .offset = offset - lead, .is_array = true};
    // A mapping of the leased descriptor would keep the lease from ending.
    if (!map(array, reopen(snapshot->file.descriptor()))) return std::nullopt;
    list(snapshot, array);
    ++arrays_;
    return array;
  }

  std::mutex& sources_mutex() { return sources_mutex_; }

  // Both mutexes are held across a fork, so that no other thread has one when the child starts.
  void lock() {
    sources_mutex_.lock();
    mutex_.lock();
  }
  void unlock() {
    mutex_.unlock();
    sources_mutex_.unlock();
  }

  /// A forked child has no watcher, and the leases that it shares wake the parent's.
  void take_over_in_child() {
    watcher_ = 0;
    for_each_leased([&](Snapshot& snapshot) {
      OwnedFile own = take_lease(snapshot.file.descriptor(), watcher()).leased;
      if (!own.is_open() || !is_undisturbed(snapshot.file)) return give_up_lease(snapshot);
      snapshot.file = std::move(own);
      snapshot.file.set_aside();
    });
    unlock();
  }

 private:
  std::shared_ptr<Snapshot> snapshot_of(int descriptor, MappedKinds choice) {
    if (const std::optional<FileVersion> version = version_of(descriptor)) {
      // A second load of a file shares the lease, and so the copy.
      if (const auto known = leased_.find(*version); known != leased_.end()) {
        if (is_undisturbed(known->second->file)) return known->second;
        give_up_lease(*known->second);
      }
    }
    auto [file, has_writer] = take_lease(descriptor, watcher());
    const bool is_leased = file.is_open();
    if (!is_leased && (choice == MappedKinds::large || !(has_writer || could_write(descriptor))))
      file = OwnedFile(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
    const std::optional<FileVersion> version = version_of(descriptor);
    if (!version || !file.set_aside() || leased_.contains(*version)) return nullptr;
    return std::make_shared<Snapshot>(
        Snapshot{is_leased ? Snapshot::State::leased : Snapshot::State::unguarded, std::move(file),
                 *version, temporary_folder()});
  }

  void list(const std::shared_ptr<Snapshot>& snapshot, const Region& region) {
    snapshot->regions[region.start] = region;
    by_address_[region.start] = snapshot;
  }

  /// Moves the mappings out of a writer's way, and lets the writer go on.
  void give_up_lease(Snapshot& snapshot) noexcept {
    std::optional<OwnedFile> copy;
    try {
      copy = move_mappings(snapshot);
    } catch (const std::bad_alloc&) {
      copy.reset();
    }
    snapshot.state = copy ? Snapshot::State::copied : Snapshot::State::lost;
    if (!copy) {
      any_unguarded = true;
      bool has_array = false;
      for (const auto& [start, region] : snapshot.regions) {
        fill_with_zeros(region);
        has_array = has_array || region.is_array;
      }
      if (has_array) report_lost_arrays();
    }
    snapshot.file = OwnedFile();
    if (copy && copy->set_aside()) snapshot.file = *std::move(copy);
    leased_.erase(snapshot.version);
    dismiss_idle_watcher();
  }

  /// `visit` may give the lease up.
  template <class Visit>
  void for_each_leased(Visit visit) {
    for (auto next = leased_.begin(); next != leased_.end();) visit(*next++->second);
  }

  ThreadId watcher() {
    if (watcher_ == 0) watcher_ = start_watcher([this] { return answer_writers(); });
    return watcher_;
  }

  /// Returns whether the watcher is still needed.
  bool answer_writers() {
    const std::lock_guard lock(mutex_);
    for_each_leased([&](Snapshot& snapshot) {
      if (!is_undisturbed(snapshot.file)) give_up_lease(snapshot);
    });
    if (leased_.empty()) watcher_ = 0;
    return watcher_ != 0;
  }

  void dismiss_idle_watcher() const {
    if (leased_.empty() && watcher_ != 0) wake(watcher_);
  }

  std::mutex sources_mutex_;  // It is locked before the other.
  std::mutex mutex_;
  std::map<const char*, std::shared_ptr<Snapshot>> by_address_;  // By the start of each region.
  std::map<FileVersion, std::shared_ptr<Snapshot>> leased_;
  std::size_t arrays_ = 0;
  ThreadId watcher_ = 0;
};

Snapshots& all_snapshots() {
  static auto& snapshots = *new Snapshots;  // Arrays may outlive all static objects.
  return snapshots;
}

/// Returns true, or throws.
bool prepare_for_forks() {
  all_snapshots();
  if (::pthread_atfork([] { all_snapshots().lock(); }, [] { all_snapshots().unlock(); },
                       [] { all_snapshots().take_over_in_child(); }) != 0)
    throw std::bad_alloc();
  return true;
}

/// What the library calls, for all loads that have made the same choice.
class SnapshotHost final : public MappedFiles {
 public:
  explicit constexpr SnapshotHost(MappedKinds choice) : choice_(choice) {}

  bool prefers_reading(std::uint64_t size) const override {
    return choice_ != MappedKinds::safe && size <= most_read;
  }
  Result<void> add(std::string_view mapping, int descriptor) override {
    return all_snapshots().add(mapping, descriptor, choice_);
  }
  void remove(std::string_view mapping) noexcept override {
    all_snapshots().remove(mapping.data());
  }
  bool is_intact(std::string_view mapping) noexcept override {
    return all_snapshots().is_intact(mapping.data());
  }
  void use_file(std::string_view mapping, const std::function<void(int)>& use) override {
    all_snapshots().use_file(mapping.data(), use);
  }
  std::mutex& sources_mutex() override { return all_snapshots().sources_mutex(); }

 private:
  MappedKinds choice_;
};

}  // namespace

MappedFiles& snapshots(MappedKinds choice) {
  [[maybe_unused]] static const bool is_prepared = prepare_for_forks();
  static SnapshotHost hosts[] = {SnapshotHost(MappedKinds::large_and_safe),
                                 SnapshotHost(MappedKinds::safe), SnapshotHost(MappedKinds::large)};
  return hosts[static_cast<std::size_t>(choice)];
}

std::shared_ptr<char> map_privately(std::string_view bytes) {
  // A copy of fewer bytes is quicker, and leaves the mappings to the arrays that gain by them.
  constexpr std::size_t smallest_mapped_array = 16 << 10;
  if (bytes.size() < smallest_mapped_array) return nullptr;
  const std::optional<Region> array = all_snapshots().add_array(bytes);
  if (!array) return nullptr;
  const auto unmap = [region = *array](char* /*elements*/) {
    all_snapshots().remove(region.start);
    ::munmap(region.start, region.size);
  };
  return {array->start + array->size - bytes.size(), unmap};
}

std::optional<FilePosition> position_in_mapped_file(std::string_view bytes) {
  return all_snapshots().position_of(bytes.data());
}

bool has_unguarded_mappings() { return any_unguarded; }

}  // namespace onnxwire::python
