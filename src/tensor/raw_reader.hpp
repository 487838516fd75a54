// A tensor's numbers in the layout of `raw_data`, a piece at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "message/sources.hpp"
#include "onnxwire/tensor_view.hpp"
#include "tensor/element_types.hpp"
#include "tensor/varint_index.hpp"

namespace onnxwire::detail {

class RawReader {
 public:
  /// A multiple of this many bytes is a whole number of elements of any type.
  static constexpr std::size_t granule = 48;

  /// `view` must be numeric.
  explicit RawReader(const TensorView& view) noexcept;
  RawReader(const RawReader&) = delete;
  RawReader& operator=(const RawReader&) = delete;
  ~RawReader();

  /// Leaves only the granules from number `first` to before `end`, of which the last may be short.
  /// Call it before reading. The view must outlive the call. The pages then stay resident, as
  /// a caller that seeks is likely to come back.
  void keep_granules(std::uint64_t first, std::uint64_t end);

  /// The next piece, in place if it can be, and valid until the next call. Empty at the end. Its
  /// size depends only on the bytes left, and is a multiple of `granule` unless it is the last.
  /// The mapped pages of earlier pieces are evicted.
  std::string_view next();

  /// Copies the next `size` bytes, which must be a multiple of `granule` or all that is left.
  void read(char* out, std::size_t size);

  /// Copies any range that the tensor has and that is not empty, and evicts its mapped pages. It
  /// must be the only read.
  void read_range(std::uint64_t offset, char* out, std::size_t size);

  void prefetch() const noexcept;

  /// What holds the stored elements, or null.
  const Shared* owner() const noexcept { return owner_; }
  static const Shared* owner_of(const TensorView& view) noexcept { return view.owner_; }

  /// `view_tensor` without the system calls that ask whether the tensor's file has changed.
  static Result<TensorView> view_unchecked(const TensorProto& tensor) {
    TensorView view;
    view.tensor_ = &tensor;
    ONNXWIRE_TRY(view.locate_values());
    return view;
  }

  /// The Result of `copy()`, unless the view's file has changed. A small copy takes far less time
  /// than a check, so it needs none afterwards.
  template <class Copy>
  static Result<void> copy_if_unchanged(const TensorView& view, Copy copy) {
    constexpr std::uint64_t largest_small = 4096;
    if (view.byte_size() > largest_small) return source_of(view).read(copy);
    if (const Shared* file = file_of(view)) ONNXWIRE_TRY(file->check_unchanged());
    return copy();
  }

  /// The mapped file that the view's elements may be in.
  static MappedSources source_of(const TensorView& view) { return MappedSources(file_of(view)); }

  /// Reading one name in a mapped file can map megabytes of the weights around it. Call this once
  /// the names near a tensor have been read. It returns the size of the inline numbers passed over.
  static std::size_t skip(const TensorProto& tensor);
  static std::size_t skip(const TensorView& view) noexcept;

  /// From the first weight of this size on, names that will be read again are worth copying.
  static constexpr std::size_t large_weight = 4096;

  /// All of a smaller file may as well stay resident, so no tensor in it is skipped.
  static constexpr std::size_t large_file = std::size_t{16} << 20;

 private:
  static const Shared* file_of(const TensorView& view) noexcept {
    return view.owner_ != nullptr ? view.owner_ : mapped_input_of(view.tensor());
  }

  void read_values(char* out, std::size_t count, std::size_t width);
  void read_truth_values(char* out, std::size_t count);
  std::size_t value_width() const noexcept;

  const ElementType& type_;
  std::uint64_t bytes_left_;
  std::uint64_t values_left_ = 0;  // In the typed field.

  // The data is in place, or encoded as in a packed field, or else in `list_`.
  bool in_place_;
  std::string_view stored_;
  VarintIndex* index_;  // Null if there are few varints.
  const void* list_ = nullptr;
  FieldType field_type_ = FieldType::int32;

  const Shared* owner_;
  const char* piece_start_ = nullptr;  // Where the latest piece is stored, if its pages are to go.
  bool has_seeked_ = false;
  std::string buffer_;
};

}  // namespace onnxwire::detail
