// Moving a file's mappings onto a copy of it, while other threads go on reading them.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "owned_file.hpp"

namespace onnxwire::python {

/// A mapping of a file. It starts on a page.
struct Region {
  char* start = nullptr;
  std::size_t size = 0;
  std::size_t offset = 0;  ///< In the file.
  bool is_array = false;   ///< It is copy-on-write. Otherwise it is read-only.
};

/// Gives the region its `start`. Returns false if the system refuses.
bool map(Region& region, const OwnedFile& file);

/// A copy without a name in `folder`. It is closed if there is no room, or if the disk takes longer
/// than `patience` and memory could hold the file instead.
OwnedFile temporary_copy(const OwnedFile& file, std::size_t size, const std::string& folder,
                         std::chrono::seconds patience);

// Each of these leaves the region at its address. If it returns false, the region is as it was.

/// Keeps what was written to an array.
bool move_to_copy(const Region& region, const OwnedFile& copy);
bool move_to_memory(const Region& region, const OwnedFile& file);

/// For a region whose contents are gone, so that touching it does not end the process.
bool fill_with_zeros(const Region& region);

}  // namespace onnxwire::python
