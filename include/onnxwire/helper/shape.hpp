// The type of the helpers' shape arguments.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "onnxwire/detail/arguments.hpp"
#include "onnxwire/schema/type.hpp"

namespace onnxwire {

class Shape;

namespace detail {

/// Null for `unknown_rank`.
const TensorShapeProto* proto_of(const Shape& shape);

// The constructors are explicit so that `{}` is none of these.
struct UnknownDim {
  explicit UnknownDim() = default;
};
struct UnknownRank {
  explicit UnknownRank() = default;
};
struct ScalarShape {
  explicit ScalarShape() = default;
};

}  // namespace detail

/// A dimension with neither size nor name: Python's `None` in a shape.
inline constexpr auto unknown_dim = detail::UnknownDim();

/// No shape at all: Python's `None` for a shape.
inline constexpr auto unknown_rank = detail::UnknownRank();

/// A shape of no dimensions: Python's `[]`.
inline constexpr auto scalar_shape = detail::ScalarShape();

/// A size, a name for a size, or `unknown_dim`.
class ONNXWIRE_API Dim {
 public:
  template <detail::Integer T>
  Dim(T size) : kind_(Dimension::kDimValue), size_(static_cast<std::int64_t>(size)) {}
  template <detail::Text T>
  Dim(const T& name) : kind_(Dimension::kDimParam), name_(detail::field_form(name)) {}
  Dim(detail::UnknownDim /*unknown*/) {}
  Dim(const TensorShapeProto::Dimension& dimension);

  /// With what the dimension stands for: `Dim("batch").denoting("DATA_BATCH")`.
  Dim denoting(std::string_view denotation) const;

 private:
  using Dimension = TensorShapeProto::Dimension;
  friend class Shape;

  Dimension::ValueCase kind_ = Dimension::VALUE_NOT_SET;
  bool has_denotation_ = false;
  std::int64_t size_ = 0;
  std::string name_;
  std::string denotation_;
};

/// `{"batch", 3, unknown_dim}`, a range of such dimensions, a copy of a TensorShapeProto,
/// `scalar_shape` or `unknown_rank`. An empty range is a scalar's shape.
class ONNXWIRE_API Shape {
 public:
  /// `{}` could mean either: write `scalar_shape` or `unknown_rank`.
  Shape() = delete;
  Shape(detail::ScalarShape scalar);
  Shape(detail::UnknownRank unknown);
  Shape(const TensorShapeProto& shape);
  Shape(std::initializer_list<Dim> dims);
  template <detail::RangeOf<Dim> Range>
  Shape(const Range& dims) : Shape(scalar_shape) {
    for (const auto& dim : dims) add(dim);
  }

 private:
  friend const TensorShapeProto* detail::proto_of(const Shape& shape);

  void add(const Dim& dim);

  Document<TypeProto::Tensor> holder_;
};

}  // namespace onnxwire
