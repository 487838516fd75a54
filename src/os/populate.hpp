// Sparing the page faults of memory that someone else allocated.
#pragma once

namespace onnxwire::os {

/// Backs the `huge_page_size` bytes at `start`, a multiple of that size, with one huge page if the
/// system can. They keep their contents. Unlike advice to prefer huge pages, it leaves no setting
/// behind, so it is safe on malloc's memory. False if the system would not.
bool populate_huge_page(void* start) noexcept;

}  // namespace onnxwire::os
