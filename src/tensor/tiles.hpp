// Moving strided elements in tiles, so that both what is read and what is written are long runs.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "onnxwire/compute_tensors.hpp"
#include "os/spool.hpp"

namespace onnxwire::detail {

/// A box of indices. In memory, its elements are in order, with the last axis changing fastest.
struct Tile {
  std::vector<std::int64_t> start, dims;
  std::size_t count = 0;
};

/// Whether all the positions for indices within `dims`, none of which is 0, are below `count`.
bool stays_within(const Strides& strides, std::span<const std::int64_t> dims, std::uint64_t count);

/// Visits tiles of about `most` elements that cover `dims`, until that fails. They suit reading by
/// `source`, and writing in order.
Result<void> for_each_tile(std::span<const std::int64_t> dims, const Strides& source,
                           std::size_t most, const std::function<Result<void>(const Tile&)>& visit);

/// Fills `out` with the tile's elements, of `width` bytes each. It evicts the pages that it read.
void read_tile(const Bytes& source, const Strides& strides, const Tile& tile, std::size_t width,
               std::string& out);

/// Writes them into the tensor that starts at `offset`.
Result<void> write_tile(os::Spool& spool, std::uint64_t offset, const Strides& strides,
                        const Tile& tile, std::string_view elements);

}  // namespace onnxwire::detail
