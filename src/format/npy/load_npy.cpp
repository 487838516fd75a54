#include "onnxwire/npy.hpp"

#include <algorithm>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "base/utf8.hpp"
#include "format/npy/npy_header.hpp"
#include "load/input.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "tensor/tiles.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Puts an array that is not empty into C order and little-endian.
Result<Bytes> reorder_npy(const NpyHeader& header, const Bytes& data, const Path& scratch_folder) {
  // An array in C order is as good as one of a single dimension.
  std::vector<std::int64_t> dims;
  for (const std::int64_t size : header.dims) {
    if (header.is_fortran_order && size > 1) dims.push_back(size);
  }
  if (dims.empty()) dims = {static_cast<std::int64_t>(data.size() / header.item_size)};
  const bool swaps = header.is_big_endian && header.unit_size > 1;
  if (dims.size() == 1 && !swaps) return data;

  Strides stored = strides_in_order(std::vector(dims.rbegin(), dims.rend()));
  std::reverse(stored.steps.begin(), stored.steps.end());
  const Strides wanted = strides_in_order(dims);
  ONNXWIRE_TRY_VALUE(os::Spool spool, os::Spool::create(data.size(), scratch_folder.string()));
  std::string items;
  ONNXWIRE_TRY(for_each_tile(dims, stored, (4 << 20) / header.item_size, [&](const Tile& tile) {
    read_tile(data, stored, tile, header.item_size, items);
    for (std::size_t at = 0; swaps && at < items.size(); at += header.unit_size)
      std::reverse(items.data() + at, items.data() + at + header.unit_size);
    return write_tile(spool, 0, wanted, tile, items);
  }));
  return spool.finish();
}

/// NumPy pads each string with zeros, and keeps Unicode as 32-bit code points.
Result<void> add_npy_strings(TensorProto& tensor, const NpyHeader& header, std::string_view data) {
  for (; !data.empty(); data.remove_prefix(header.item_size)) {
    std::string text(header.unit_size == 1 ? data.substr(0, header.item_size) : "");
    for (std::size_t at = 0; header.unit_size > 1 && at < header.item_size;
         at += header.unit_size) {
      const auto code = load_little<std::uint32_t>(data.data() + at);
      if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
        return failure(ErrorCode::invalid_tensor,
                       {"string ", tensor.string_data_size(), " is not Unicode"});
      }
      put_as_utf8(code, [&](std::uint32_t byte) { text += static_cast<char>(byte); });
    }
    text.resize(text.find_last_not_of('\0') + 1);
    tensor.add_string_data(text);
  }
  return {};
}

Result<Document<TensorProto>> read_npy(const Bytes& file, const NpyOptions& options) {
  ONNXWIRE_TRY_VALUE(const NpyHeader& header, parse_npy_header(file.view()));
  Document<TensorProto> tensor;
  tensor->set_data_type(header.data_type);
  tensor->mutable_dims()->add_all(header.dims);
  ONNXWIRE_TRY_VALUE(const std::uint64_t count, element_count(tensor));

  Bytes data = file.slice(header.data_offset, file.size() - header.data_offset);
  if (data.size() / header.item_size != count || data.size() % header.item_size != 0) {
    const bool is_short = data.size() / header.item_size < count;
    return failure(is_short ? ErrorCode::truncated : ErrorCode::malformed,
                   {"its header announces ", count, " elements of ", header.item_size,
                    " bytes, but ", is_short ? "only " : "", data.size(), " bytes follow"});
  }
  if (count > 0) {
    ONNXWIRE_TRY_VALUE(data, reorder_npy(header, data, options.scratch_folder));
  }
  if (header.data_type == TensorProto::STRING) {
    ONNXWIRE_TRY(add_npy_strings(tensor, header, data.view()));
  } else {
    tensor->set_raw_data(data);
  }
  return tensor;
}

/// A copy in another order keeps no mapping, by which a save could tell that the file had changed.
Result<Document<TensorProto>> read_unchanged_npy(const Bytes& file, const NpyOptions& options) {
  Result<Document<TensorProto>> tensor = read_npy(file, options);
  ONNXWIRE_TRY(check_unchanged(file));
  return tensor;
}

}  // namespace
}  // namespace detail

Result<Document<TensorProto>> load_npy(const Path& path, const NpyOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<Document<TensorProto>> {
    const Result<detail::Input> input = detail::read_path(
        TensorProto::descriptor(), path, {.read_into_memory = options.read_into_memory});
    auto tensor = input ? detail::read_unchanged_npy(input->bytes, options) : input.error();
    if (!tensor) return about(path.string(), tensor.error());
    return tensor;
  });
}

Result<Document<TensorProto>> parse_npy(const Bytes& bytes, const NpyOptions& options) {
  return detail::catch_out_of_memory([&] { return detail::read_npy(bytes, options); });
}

}  // namespace onnxwire
