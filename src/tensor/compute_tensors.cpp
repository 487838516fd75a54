#include "onnxwire/compute_tensors.hpp"

#include <algorithm>
#include <bit>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"
#include "tensor/tiles.hpp"
#include "tensor/work_meter.hpp"

namespace onnxwire {
namespace detail {
namespace {

std::size_t width_of(std::int32_t data_type) {
  const int bits = element_bits(data_type);
  return bits % 8 == 0 ? static_cast<std::size_t>(bits / 8) : 0;
}

/// Nothing if a size is negative, or there are far too many.
std::optional<std::uint64_t> count_within(std::span<const std::int64_t> dims) {
  constexpr std::uint64_t most = std::uint64_t{1} << 48;
  std::uint64_t count = 1;
  for (const std::int64_t size : dims) {
    if (size < 0 || (count != 0 && static_cast<std::uint64_t>(size) > most / count))
      return std::nullopt;
    count *= static_cast<std::uint64_t>(size);
  }
  return count;
}

bool can_follow(const TensorRecipe& recipe) {
  const auto suits = [&](std::int32_t type) {
    return width_of(type) != 0 &&
           (recipe.combine ? element_kind(type) != ElementKind::complex : type == recipe.data_type);
  };
  const std::optional<std::uint64_t> total = count_within(recipe.dims);
  if (!total || !suits(recipe.data_type)) return false;
  std::uint64_t filled = 0;
  for (const TensorRecipe::Part& part : recipe.parts) {
    const std::optional<std::uint64_t> count = count_within(part.dims);
    if (count == 0U) continue;
    if (!count || part.sources.empty() || !stays_within(part.target, part.dims, *total))
      return false;
    filled += *count;
    for (const auto& [view, strides] : part.sources) {
      if (!suits(view.data_type()) || !stays_within(strides, part.dims, view.element_count()))
        return false;
    }
  }
  return filled == *total;
}

/// Sizes the half of the column that the type uses, and gives its address and its type.
std::pair<char*, const ElementType&> open_column(Column& column, std::int32_t data_type,
                                                 std::size_t count) {
  const bool is_real = element_kind(data_type) == ElementKind::floating;
  column.reals.resize(is_real ? count : 0);
  column.integers.resize(is_real ? 0 : count);
  void* data = is_real ? static_cast<void*>(column.reals.data()) : column.integers.data();
  return {static_cast<char*>(data),
          element_type(is_real ? TensorProto::DOUBLE : TensorProto::INT64)};
}

bool decode_column(std::string_view bytes, std::int32_t data_type, std::size_t count,
                   Column& column) {
  const auto [data, wide] = open_column(column, data_type, count);
  if (data_type == TensorProto::FLOAT) {
    for (std::size_t i = 0; i < count; ++i)
      column.reals[i] = std::bit_cast<float>(load_little<std::uint32_t>(bytes.data() + 4 * i));
    return true;
  }
  const std::size_t done = convert_scalars(element_type(data_type), bytes.data(), 0, wide, data,
                                           count, Overflow::standard);
  swap_scalars_on_big_endian(wide, data, 8 * count);
  return done == count;
}

bool encode_column(Column& column, std::int32_t data_type, std::size_t count, std::string& bytes) {
  bytes.resize(count * width_of(data_type));
  if (data_type == TensorProto::FLOAT) {
    for (std::size_t i = 0; i < count; ++i) {
      store_little(bytes.data() + 4 * i,
                   std::bit_cast<std::uint32_t>(static_cast<float>(column.reals[i])));
    }
    return true;
  }
  const auto [data, wide] = open_column(column, data_type, count);
  swap_scalars_on_big_endian(wide, data, 8 * count);
  return convert_scalars(wide, data, 0, element_type(data_type), bytes.data(), count,
                         Overflow::standard) == count;
}

class TensorComputer {
 public:
  TensorComputer(os::Spool& spool, WorkMeter& progress) : spool_(spool), progress_(progress) {}

  /// False if the tensor is given up.
  Result<bool> write(const TensorRecipe& recipe, std::uint64_t offset) {
    // Columns are several times the size of their elements, and should stay in the cache.
    const std::size_t in_tile = recipe.combine ? 1 << 14 : (4 << 20) / width_of(recipe.data_type);
    bool is_made = true;
    for (const TensorRecipe::Part& part : recipe.parts) {
      if (count_within(part.dims) == 0U) continue;
      stored_.clear();
      for (const TensorRecipe::Source& source : part.sources) {
        ONNXWIRE_TRY_VALUE(stored_.emplace_back(), source.view.share_bytes());
      }
      const auto write_one = [&](const Tile& tile) -> Result<void> {
        is_made = is_made && make_tile(recipe, part, tile);
        if (is_made) ONNXWIRE_TRY(write_tile(spool_, offset, part.target, tile, elements_));
        return progress_.advance(tile.count * width_of(recipe.data_type));
      };
      ONNXWIRE_TRY(for_each_tile(part.dims, part.sources[0].strides, in_tile, write_one));
      // This fails if a mapped file has changed meanwhile.
      for (const TensorRecipe::Source& source : part.sources)
        ONNXWIRE_TRY(view_tensor(source.view.tensor()));
    }
    return is_made;
  }

 private:
  bool make_tile(const TensorRecipe& recipe, const TensorRecipe::Part& part, const Tile& tile) {
    columns_.resize(part.sources.size());
    for (std::size_t i = 0; i < part.sources.size(); ++i) {
      const std::int32_t data_type = part.sources[i].view.data_type();
      read_tile(stored_[i], part.sources[i].strides, tile, width_of(data_type), elements_);
      if (!recipe.combine) return true;
      if (!decode_column(elements_, data_type, tile.count, columns_[i])) return false;
    }
    open_column(result_, recipe.data_type, tile.count);
    return recipe.combine(columns_, result_) &&
           encode_column(result_, recipe.data_type, tile.count, elements_);
  }

  os::Spool& spool_;
  WorkMeter& progress_;
  std::vector<Bytes> stored_;
  std::vector<Column> columns_;
  Column result_;
  std::string elements_;
};

Result<std::vector<std::optional<Bytes>>> compute_each(std::span<const TensorRecipe> recipes,
                                                       const ConversionOptions& options) {
  struct Room {
    std::uint64_t offset, size;
  };
  std::vector<std::optional<Room>> rooms(recipes.size());
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    if (!can_follow(recipes[i])) continue;
    const std::uint64_t size =
        count_within(recipes[i].dims).value_or(0) * width_of(recipes[i].data_type);
    rooms[i] = {os::Spool::aligned(total), size};
    total = os::Spool::aligned(total) + size;
  }

  ONNXWIRE_TRY_VALUE(os::Spool spool, os::Spool::create(total, options.scratch_folder.string()));
  WorkMeter progress(options, total);
  TensorComputer computer(spool, progress);
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    if (!rooms[i]) continue;
    ONNXWIRE_TRY_VALUE(const bool is_made, computer.write(recipes[i], rooms[i]->offset));
    if (!is_made) rooms[i].reset();
  }

  ONNXWIRE_TRY_VALUE(const Bytes all, spool.finish());
  std::vector<std::optional<Bytes>> results(recipes.size());
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    if (!rooms[i]) continue;
    const auto [offset, size] = *rooms[i];
    results[i] = size == 0
                     ? Bytes()
                     : all.slice(static_cast<std::size_t>(offset), static_cast<std::size_t>(size));
  }
  return results;
}

}  // namespace
}  // namespace detail

Strides strides_in_order(std::span<const std::int64_t> dims) {
  Strides strides = {0, std::vector<std::int64_t>(dims.size())};
  std::uint64_t step = 1;  // It can overflow only in a tensor that is empty or impossible.
  for (std::size_t i = dims.size(); i-- > 0; step *= static_cast<std::uint64_t>(dims[i]))
    strides.steps[i] = static_cast<std::int64_t>(step);
  return strides;
}

TensorRecipe transposing(const TensorView& view, std::span<const std::size_t> axes) {
  const Strides stored = strides_in_order(view.dims());
  std::vector<std::int64_t> dims;
  Strides read;
  for (const std::size_t axis : axes) {
    dims.push_back(view.dims()[axis]);
    read.steps.push_back(stored.steps[axis]);
  }
  return {view.data_type(), dims, {{dims, {{view, read}}, strides_in_order(dims)}}};
}

Result<std::vector<std::optional<Bytes>>> compute_tensors(std::span<const TensorRecipe> recipes,
                                                          const ConversionOptions& options) {
  return detail::catch_out_of_memory([&] { return detail::compute_each(recipes, options); });
}

}  // namespace onnxwire
