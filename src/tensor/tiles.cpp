#include "tensor/tiles.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "onnxwire/try.hpp"
#include "os/paging.hpp"

namespace onnxwire::detail {
namespace {

/// One axis of a tile, with its steps in a tensor and in the tile's own memory.
struct TileAxis {
  std::int64_t count, step, own_step;
};

/// Those longer than 1, with the shortest step last. Neighbours that form one run are one axis.
std::vector<TileAxis> axes_of(const Tile& tile, const Strides& strides) {
  std::vector<TileAxis> axes;
  std::int64_t own_step = 1;
  for (std::size_t i = tile.dims.size(); i-- > 0; own_step *= tile.dims[i]) {
    if (tile.dims[i] == 1) continue;
    if (!axes.empty() && strides.steps[i] == axes.back().step * axes.back().count) {
      axes.back().count *= tile.dims[i];
    } else {
      axes.push_back({tile.dims[i], strides.steps[i], own_step});
    }
  }
  if (axes.empty()) axes.push_back({1, 1, 1});
  std::stable_sort(axes.begin(), axes.end(), [](const TileAxis& a, const TileAxis& b) {
    return std::abs(a.step) > std::abs(b.step);
  });
  return axes;
}

/// Calls `visit(position, own_position)` at the start of each run along the last axis.
template <class Visit>
void for_each_run(std::span<const TileAxis> axes, std::int64_t position, std::int64_t own_position,
                  Visit& visit) {
  if (axes.size() == 1) return visit(position, own_position);
  for (std::int64_t i = 0; i < axes[0].count; ++i) {
    for_each_run(axes.subspan(1), position + i * axes[0].step, own_position + i * axes[0].own_step,
                 visit);
  }
}

std::int64_t first_position(const Tile& tile, const Strides& strides) {
  return std::inner_product(tile.start.begin(), tile.start.end(), strides.steps.begin(),
                            strides.first);
}

void copy_elements(const char* from, char* to, const TileAxis& run, std::int64_t width) {
  // With a constant size, each copy is one instruction.
  const auto copy = [&](auto size) {
    for (std::int64_t i = 0; i < run.count; ++i) {
      std::memcpy(to + i * run.own_step * size, from + i * run.step * size,
                  static_cast<std::size_t>(size));
    }
  };
  if (run.step == 1 && run.own_step == 1) {
    std::memcpy(to, from, static_cast<std::size_t>(run.count * width));
  } else if (width == 4) {
    copy(std::integral_constant<std::int64_t, 4>());
  } else if (width == 2) {
    copy(std::integral_constant<std::int64_t, 2>());
  } else {
    copy(width);
  }
}

/// It lengthens, in turn, the runs that are written and those that are read.
std::vector<std::int64_t> choose_tile(std::span<const std::int64_t> dims, const Strides& source,
                                      std::size_t most) {
  std::vector<std::size_t> written(dims.size());
  std::iota(written.rbegin(), written.rend(), std::size_t{0});
  std::vector<std::size_t> read = written;
  std::erase_if(read, [&](std::size_t axis) { return source.steps[axis] == 0; });
  std::stable_sort(read.begin(), read.end(), [&](std::size_t a, std::size_t b) {
    return std::abs(source.steps[a]) < std::abs(source.steps[b]);
  });

  std::vector<std::int64_t> tile(dims.size(), 1);
  std::int64_t count = 1;
  const auto lengthen = [&](const std::vector<std::size_t>& order) {
    const auto axis = std::find_if(order.begin(), order.end(),
                                   [&](std::size_t one) { return tile[one] < dims[one]; });
    if (axis == order.end() || static_cast<std::size_t>(count) * 2 > most) return false;
    count /= tile[*axis];
    // Rows of an odd length do not all compete for the same lines of the cache.
    tile[*axis] = std::min(2 * tile[*axis] + 1, dims[*axis]);
    count *= tile[*axis];
    return true;
  };
  while (lengthen(written)) lengthen(read);
  return tile;
}

}  // namespace

bool stays_within(const Strides& strides, std::span<const std::int64_t> dims, std::uint64_t count) {
  const auto limit = static_cast<std::int64_t>(std::min(count, std::uint64_t{1} << 60));
  std::int64_t lowest = strides.first, highest = strides.first;
  if (strides.steps.size() != dims.size() || lowest < 0 || highest >= limit) return false;
  for (std::size_t i = 0; i < dims.size(); ++i) {
    if (dims[i] == 1) continue;
    const std::int64_t step = strides.steps[i], longest = limit / (dims[i] - 1);
    if (step > longest || step < -longest) return false;
    (step < 0 ? lowest : highest) += step * (dims[i] - 1);
    if (lowest < 0 || highest >= limit) return false;
  }
  return true;
}

Result<void> for_each_tile(std::span<const std::int64_t> dims, const Strides& source,
                           std::size_t most,
                           const std::function<Result<void>(const Tile&)>& visit) {
  const std::vector<std::int64_t> full = choose_tile(dims, source, most);
  Tile tile = {std::vector<std::int64_t>(dims.size()), full};
  for (bool has_more = true; has_more;) {
    tile.count = 1;
    for (std::size_t i = 0; i < dims.size(); ++i) {
      tile.dims[i] = std::min(full[i], dims[i] - tile.start[i]);
      tile.count *= static_cast<std::size_t>(tile.dims[i]);
    }
    ONNXWIRE_TRY(visit(tile));
    has_more = false;
    for (std::size_t i = dims.size(); i-- > 0 && !has_more;) {
      tile.start[i] += full[i];
      has_more = tile.start[i] < dims[i];
      if (!has_more) tile.start[i] = 0;
    }
  }
  return {};
}

void read_tile(const Bytes& source, const Strides& strides, const Tile& tile, std::size_t width,
               std::string& out) {
  out.resize(tile.count * width);
  const std::vector<TileAxis> axes = axes_of(tile, strides);
  const TileAxis& run = axes.back();
  const auto size = static_cast<std::int64_t>(width);
  const std::int64_t between_evictions =
      1 + std::int64_t{os::paging_stride} / (size * std::max<std::int64_t>(std::abs(run.step), 1));
  const auto read_run = [&](std::int64_t position, std::int64_t own_position) {
    for (std::int64_t done = 0; done < run.count; done += between_evictions) {
      const TileAxis piece = {std::min(between_evictions, run.count - done), run.step,
                              run.own_step};
      const char* first = source.data() + (position + done * run.step) * size;
      const char* last = first + (piece.count - 1) * run.step * size;
      copy_elements(first, out.data() + (own_position + done * run.own_step) * size, piece, size);
      os::done_with({std::min(first, last), std::max(first, last) + size},
                    Access::owner_of(source));
    }
  };
  for_each_run(axes, first_position(tile, strides), 0, read_run);
}

Result<void> write_tile(os::Spool& spool, std::uint64_t offset, const Strides& strides,
                        const Tile& tile, std::string_view elements) {
  std::vector<TileAxis> axes = axes_of(tile, strides);
  if (axes.back().step != 1 || axes.back().own_step != 1) axes.push_back({1, 1, 1});
  const std::size_t width = elements.size() / tile.count;
  Result<void> outcome;
  const auto write_run = [&](std::int64_t position, std::int64_t own_position) {
    if (!outcome) return;
    outcome = spool.write_at(offset + static_cast<std::uint64_t>(position) * width,
                             elements.substr(static_cast<std::size_t>(own_position) * width,
                                             static_cast<std::size_t>(axes.back().count) * width));
  };
  for_each_run(axes, first_position(tile, strides), 0, write_run);
  return outcome;
}

}  // namespace onnxwire::detail
