// What each version of each operator takes and gives, and adding operators of your own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/schema/model.hpp"
#include "onnxwire/symbolic_size.hpp"

namespace onnxwire {
namespace detail::inference {
class Call;
class Catalog;
}  // namespace detail::inference

/// An input or output of an operator.
struct ParameterSignature {
  enum class Arity {
    single,
    optional,
    variadic,        ///< The last parameter, for any number of values of one type.
    variadic_mixed,  ///< The same, where each may have a type of its own.
  };

  std::string name;
  std::string type;  ///< The name of a TypeConstraint, or one type, such as "tensor(int64)".
  Arity arity = Arity::single;
  std::size_t least_count = 1;  ///< Of the values, if it is variadic.
};

/// The parameters that name it all have one type, from a list.
struct TypeConstraint {
  std::string name;
  std::vector<std::string> types;  ///< Such as "tensor(float)" and "seq(map(int64, float))".
};

struct ONNXWIRE_API AttributeSignature {
  AttributeSignature(std::string_view attribute_name, AttributeProto::AttributeType attribute_type,
                     bool is_required = false);
  /// One with a default, from `make_attribute`.
  AttributeSignature(Document<AttributeProto> default_attribute);

  AttributeSignature(const AttributeSignature& other);
  AttributeSignature(AttributeSignature&&) = default;
  AttributeSignature& operator=(const AttributeSignature& other) {
    return *this = AttributeSignature(other);
  }
  AttributeSignature& operator=(AttributeSignature&&) = default;
  ~AttributeSignature() = default;

  std::string name;
  AttributeProto::AttributeType type;
  bool required = false;
  std::optional<Document<AttributeProto>> default_value;
};

struct OperatorSignature {
  std::string domain;  ///< Empty for the default one.
  std::string name;
  std::int64_t since_version = 1;  ///< The first opset that has this version of the operator.
  std::vector<ParameterSignature> inputs = {};
  std::vector<ParameterSignature> outputs = {};
  std::vector<TypeConstraint> constraints = {};
  std::vector<AttributeSignature> attributes = {};
  bool deprecated = false;  ///< The operator is removed from `since_version` on.
};

/// The node's attribute, or else the signature's default, or else null.
ONNXWIRE_API const AttributeProto* find_attribute(const NodeProto& node ONNXWIRE_BOUND,
                                                  const OperatorSignature& signature ONNXWIRE_BOUND,
                                                  std::string_view name);

/// Its value, as `get_node_attr_value(node, name)` gives it. A view of a default is valid while the
/// signature lives.
template <class T>
Result<T> get_node_attr_value(const NodeProto& node, const OperatorSignature& signature,
                              std::string_view name) {
  const AttributeProto* found = find_attribute(node, signature, name);
  if (found == find_attribute(node, name)) return get_node_attr_value<T>(node, name);
  return get_attribute_value<T>(*found);
}

/// What a ShapeRule sees of a node, and where it puts its results. All that it gives is valid until
/// the rule returns. Of an input or output that the node lacks, nothing is known or kept.
class ONNXWIRE_API RuleContext {
 public:
  using Sizes = std::vector<SymbolicSize>;

  /// Not part of the API.
  explicit RuleContext(detail::inference::Call& call) : call_(&call) {}

  const NodeProto& node() const;

  /// The node's, or the calling node's in a function, or the default, or null.
  const AttributeProto* attribute(std::string_view name) const;

  /// UNDEFINED unless the input is a tensor of a known type.
  std::int32_t element_type(std::size_t input) const;

  /// Nothing unless the input is a tensor of a known rank.
  std::optional<Sizes> shape(std::size_t input) const;

  /// The elements of a small integer tensor. Nothing unless their number is known.
  std::optional<Sizes> integers(std::size_t input) const;

  /// A size that is unknown gets a fresh name.
  void set_shape(std::size_t output, const Sizes& shape);

  /// Needed only where the signature's constraints leave it open.
  void set_element_type(std::size_t output, std::int32_t data_type);

 private:
  detail::inference::Call* call_;
};

/// It runs on nodes that fit the signature. An error becomes a finding that names the node.
using ShapeRule = std::function<Result<void>(RuleContext& context)>;

/// The operators of ONNX's own domains, some of `com.microsoft`, and any that you add. Making one
/// costs nothing.
class ONNXWIRE_API Operators {
 public:
  /// The version that an opset of the domain has. Two opsets have the same version of an operator
  /// if `since_version` is equal. An opset newer than this release has the last version known.
  std::optional<OperatorSignature> find(std::string_view domain, std::string_view name,
                                        std::int64_t opset_version) const;

  /// The same for a node, under the `opset_import()` of its model or function. The error has a near
  /// miss, or the opset that the operator needs.
  Result<OperatorSignature> find(const NodeProto& node,
                                 const Repeated<OperatorSetIdProto>& imports) const;

  /// `find(...)->since_version`, but far quicker.
  std::optional<std::int64_t> since_version(std::string_view domain, std::string_view name,
                                            std::int64_t opset_version) const;

  /// Every version of every operator: the built-in ones by domain, name and version, then the rest.
  std::vector<OperatorSignature> all() const;

  /// Adds one version of an operator. From its `since_version` on, it hides a built-in operator of
  /// that name. Fails if a type cannot be read, or a variadic parameter is not the last.
  Result<void> add(OperatorSignature signature, ShapeRule rule = {});

 private:
  friend class detail::inference::Catalog;

  struct Added {
    OperatorSignature signature;
    ShapeRule rule;
  };
  std::vector<Added> added_;
};

}  // namespace onnxwire
