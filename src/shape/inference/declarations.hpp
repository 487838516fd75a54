// From the types that a model declares to values, and back.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "onnxwire/shapes.hpp"
#include "shape/inference/value.hpp"

namespace onnxwire::detail::inference {

/// Reads declared types. Dimensions of one name become one size.
class DeclarationReader {
 public:
  /// The arguments outlive it.
  DeclarationReader(const ShapeOptions& options, SizePool& pool, Store& store);

  /// Of an input of the main graph. Read all of these first.
  Value read_input(const TypeProto& type);

  Value read(const TypeProto& type) { return read_type(type, inner_value, 0); }

  bool has_seen(std::string_view name) const { return sizes_.contains(name); }

 private:
  Value read_type(const TypeProto& type, Origin origin, int depth);
  Size read_dimension(const TensorShapeProto::Dimension& dimension, Origin origin);
  Size own_symbol();

  SizePool& pool_;
  Store& store_;
  NameMap<Size> sizes_;
  std::size_t own_symbols_ = 0;
};

/// `inferred`, with its gaps filled from `declared`. Where they disagree, it stays as it is.
Value with_declared(const Value& inferred, const Value& declared, Store& store);

/// Whether they have other types, other ranks, or other numbers for one dimension.
bool contradicts(const Value& inferred, const Value& declared);

/// Writes values as types. A size that has no expression over the named inputs gets a name.
class DeclarationWriter {
 public:
  /// Call it for each value that will be written. Names are numbered in this order.
  void name_sizes(const Value& value, const DeclarationReader& reader);

  /// False unless it would make a valid type.
  static bool can_write(const Value& value);

  /// Denotations stay. With `keeps_declared`, so do the dimensions that inference cannot express.
  void write(const Value& value, TypeProto& type, bool keeps_declared) const;

 private:
  using Key = std::pair<const Polynomial*, std::int64_t>;

  template <class TensorType>
  void write_tensor(const Value& value, TensorType& type, bool keeps_declared) const;

  std::map<Key, std::string> texts_;
  std::size_t fresh_names_ = 0;
};

}  // namespace onnxwire::detail::inference
