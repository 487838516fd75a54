// Measuring time, memory and disk reads. Linux only.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace onnxwire::bench {

/// Ends the benchmark unless it is true: a figure for work that failed would be a lie.
void require(bool holds, std::string_view what, std::string_view about = "");

double milliseconds_for(const std::function<void()>& work);
double median(std::vector<double> values);

/// The median over repeats that take about `budget` milliseconds, after one to warm up. Work that
/// is too quick for the clock is timed in batches.
double typical_milliseconds_within(double budget, const std::function<void()>& work);

/// The same in about a third of a second.
double typical_milliseconds(const std::function<void()>& work);

/// Stops malloc from giving memory back to the system, so that the heap stays warm.
void make_malloc_keep_all();

/// Runs `measure` in a new process, so that no one inherits another's heap, and returns its
/// figures. The caller must itself free no block of 128 KiB or more: glibc then keeps more memory
/// for reuse, in all later children too.
std::vector<double> in_child(const std::function<std::vector<double>()>& measure);

/// Takes turns between the trials for several rounds, each in a new process, and gives each one's
/// median. Noise that lasts a while then falls on all alike.
std::vector<double> take_turns(const std::vector<std::function<double()>>& trials, int rounds = 7);

// Megabytes of this process. Resident memory counts mapped pages of files; private memory does not.
double resident_megabytes();
double private_megabytes();
double peak_resident_megabytes();

void drop_from_page_cache(const std::string& path);
double share_in_page_cache(const std::string& path);

/// Reads the file once from disk, so that every run finds the cache in the same state.
void load_into_page_cache(const std::string& path);

/// A plain read-only mapping, as the peers get their input.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes;
};

}  // namespace onnxwire::bench
