#include "onnxwire/npy.hpp"

#include <algorithm>
#include <cstring>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "base/utf8.hpp"
#include "format/npy/npy_header.hpp"
#include "load/input.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "os/paging.hpp"
#include "os/spool.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// Puts an array that is not empty into C order and little-endian, a block at a time.
class NpyReorderer {
 public:
  NpyReorderer(const NpyHeader& header, const Bytes& data) : header_(header), data_(data) {
    // An array in C order is as good as one of a single dimension.
    for (const std::int64_t size : header.dims) {
      if (header.is_fortran_order && size > 1) dims_.push_back(static_cast<std::size_t>(size));
    }
    if (dims_.empty()) dims_ = {data.size() / header.item_size};
  }

  bool has_work() const {
    return dims_.size() > 1 || (header_.is_big_endian && header_.unit_size > 1);
  }

  Result<Bytes> run(const Path& scratch_folder) {
    ONNXWIRE_TRY_VALUE(os::Spool spool, os::Spool::create(data_.size(), scratch_folder.string()));
    const std::size_t row_size = data_.size() / dims_[0];
    // Each block takes a pass over the file, so their number is bounded too.
    const std::size_t block_size =
        std::max<std::size_t>(16 << 20, dims_.size() > 1 ? data_.size() / 128 : 0);
    const std::size_t rows_in_block = std::max<std::size_t>(1, block_size / row_size);
    std::string block;
    for (std::size_t first = 0; first < dims_[0]; first += rows_in_block) {
      const std::size_t rows = std::min(rows_in_block, dims_[0] - first);
      block.resize(rows * row_size);
      gather(first, rows, block.data());
      for (std::size_t at = 0; header_.is_big_endian && at < block.size();
           at += header_.unit_size) {
        std::reverse(block.data() + at, block.data() + at + header_.unit_size);
      }
      ONNXWIRE_TRY(spool.append(block));
    }
    return spool.finish();
  }

 private:
  /// In the file the first index runs fastest, so each column of these rows is one run.
  void gather(std::size_t first, std::size_t rows, char* block) {
    const std::size_t item = header_.item_size;
    const std::size_t columns = data_.size() / item / dims_[0];
    for (std::size_t column = 0; column < columns; ++column) {
      std::size_t place = 0;
      for (std::size_t axis = 1, rest = column; axis < dims_.size(); rest /= dims_[axis++]) {
        place = place * dims_[axis] + rest % dims_[axis];
      }
      const auto run = data_.view().substr((column * dims_[0] + first) * item, rows * item);
      for (std::size_t row = 0; row < rows; ++row) {
        std::memcpy(block + (row * columns + place) * item, run.data() + row * item, item);
      }
      os::done_with(run, Access::owner_of(data_));
    }
  }

  const NpyHeader& header_;
  const Bytes& data_;
  std::vector<std::size_t> dims_;
};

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
  if (NpyReorderer reorderer(header, data); count > 0 && reorderer.has_work()) {
    ONNXWIRE_TRY_VALUE(data, reorderer.run(options.scratch_folder));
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
