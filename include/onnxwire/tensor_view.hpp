// One way to read a tensor's elements, however they are stored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/element.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {
namespace detail {
class RawReader;
}  // namespace detail

/// The product of the dimensions. Fails if one is negative or the product overflows.
ONNXWIRE_API Result<std::uint64_t> element_count(const TensorProto& tensor);

/// The size that the shape and type give `raw_data`; for strings, the sum of their sizes.
/// It opens no file.
ONNXWIRE_API Result<std::uint64_t> byte_size(const TensorProto& tensor);

enum class TensorStorage { raw_data, typed_field, external };

/// Where a file has a tensor's bytes, as `raw_data` would hold them.
struct FilePosition {
  /// Absolute. Empty for the model's own file, if that was loaded by descriptor or as `/dev/fd/N`.
  std::string path;
  std::uint64_t offset = 0;  ///< From the start of the file.
};

class TensorView;

/// Checks the tensor's data against its shape and type, and maps its data file if it has one.
/// The view is valid while the tensor's document lives and the tensor is not edited. If a mapped
/// file has been written to, this fails, and so do the view's functions that return a Result.
ONNXWIRE_API Result<TensorView> view_tensor(const TensorProto& tensor ONNXWIRE_BOUND);

/// A tensor whose data is known to be all there. From cheapest to most general: `span` and `bytes`
/// copy nothing but may be unavailable; `share_bytes` copies only if it must; `copy_bytes`,
/// `copy_to` and `to_vector` always copy.
class ONNXWIRE_API TensorView {
 public:
  const TensorProto& tensor() const noexcept { return *tensor_; }
  TensorProto::DataType data_type() const noexcept {
    return static_cast<TensorProto::DataType>(tensor_->data_type());
  }
  std::span<const std::int64_t> dims() const {
    return {tensor_->dims().data(), tensor_->dims().size()};
  }
  std::uint64_t element_count() const noexcept { return element_count_; }
  std::uint64_t byte_size() const noexcept { return byte_size_; }
  TensorStorage storage() const noexcept { return storage_; }

  /// The elements in place, as `raw_data` would hold them: little-endian, at any address.
  /// Nothing for strings and for numbers stored as varints.
  std::optional<std::string_view> bytes() const noexcept { return bytes_; }

  /// The elements in place. Nothing unless T is the element type and `bytes()` is aligned for it
  /// and in the machine's byte order.
  template <TensorElement T>
  std::optional<std::span<const T>> span() const noexcept {
    if (!is_array_of(data_type_of<T>, alignof(T))) return std::nullopt;
    const void* first = element_count_ == 0 ? nullptr : bytes_->data();
    return std::span(static_cast<const T*>(first), static_cast<std::size_t>(element_count_));
  }

  /// The same bytes, to keep after the document is gone. They share its mapping or buffer, unless
  /// they are varints, a typed field that was edited, inline `raw_data` under 1 KiB, or borrowed.
  /// Those are copied to a 64-byte boundary. Fails for strings.
  Result<Bytes> share_bytes() const;

  /// Copies the elements as `raw_data` would hold them. `size` must be `byte_size()`.
  Result<void> copy_bytes(void* out, std::size_t size) const;

  /// Streams the same bytes, keeping few of a mapped file's pages resident.
  Result<void> write_bytes(const Sink& sink) const;

  /// Copies `size` of those bytes, from `offset` on, and releases the pages that it has read. It
  /// suits a staging buffer. Reading all in parts takes linear time, and any thread may read.
  Result<void> read_bytes(std::uint64_t offset, void* out, std::size_t size) const;

  /// Asks the system to read the elements into its cache. It may wait while the disk is busy.
  void prefetch() const noexcept;

  /// Takes the elements' mapped pages out of the process's resident memory; those of small tensors
  /// go some at a time. All views stay valid, and a later read maps the pages again.
  void release_pages() const noexcept;

  /// For a caller that reads the file by itself. Nothing if no file is known to have the bytes now:
  /// for varints, strings, edited tensors, inline ones that were copied from another document,
  /// input from memory, a pipe or a text format, and a file that has been replaced. Nor where a
  /// change would go unseen: by path with a resolver, or by descriptor if the input was not mapped.
  Result<std::optional<FilePosition>> file_position() const;

  /// Fills `out`, an array of any TensorElement, with the elements from number `first` on,
  /// converted by the rules of `encode_elements`. Without `first`, `out` must take them all.
  /// Values convert, not bits: FLOAT16 keeps its bits in a Float16, not in a `std::uint16_t`.
  /// Reading one view, or its copies, in parts takes linear time in all, in any order.
  template <detail::Contiguous Array>
  requires TensorElement<detail::ElementOf<Array>> Result<void> copy_to(
      Array&& out, std::optional<std::uint64_t> first = {})
  const {
    return convert_into(data_type_of<detail::ElementOf<Array>>, out.data(), out.size(), first);
  }

  /// The same for all elements, into a new vector. For bool use `std::uint8_t`.
  template <TensorElement T>
  Result<std::vector<T>> to_vector() const {
    std::vector<T> values;
    const Extend extend = [](void* untyped, std::size_t more, std::size_t total) -> void* {
      auto& vector = *static_cast<std::vector<T>*>(untyped);
      vector.reserve(total);
      vector.resize(vector.size() + more);
      return vector.data() + (vector.size() - more);
    };
    if (auto filled = fill_vector(data_type_of<T>, &values, extend); !filled) return filled.error();
    return values;
  }

 private:
  friend Result<TensorView> view_tensor(const TensorProto& tensor);
  friend class SparseTensorView;
  friend class detail::RawReader;

  /// Adds `more` of `total` elements to a vector, and gives their address.
  using Extend = void* (*)(void* vector, std::size_t more, std::size_t total);

  TensorView() = default;
  Result<void> locate_values();
  Result<void> locate_typed_values();
  bool is_array_of(TensorProto::DataType type, std::size_t alignment) const noexcept;
  Result<std::size_t> count_as(TensorProto::DataType type) const;
  Result<void> convert_into(TensorProto::DataType type, void* out, std::size_t count,
                            std::optional<std::uint64_t> first) const;
  Result<void> fill_vector(TensorProto::DataType type, void* vector, Extend extend) const;

  const TensorProto* tensor_ = nullptr;
  std::uint64_t element_count_ = 0;
  std::uint64_t byte_size_ = 0;
  TensorStorage storage_ = TensorStorage::raw_data;
  std::optional<std::string_view> bytes_;
  detail::Shared* owner_ = nullptr;  // Of `bytes_`, or of the varints.
  Bytes varint_index_;               // Empty, but owned by a VarintIndex if there are many varints.
};

}  // namespace onnxwire
