// One node, as the rule of its operator sees it.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/place.hpp"
#include "onnxwire/graph_index.hpp"
#include "shape/inference/value.hpp"

namespace onnxwire {
struct OperatorSignature;
}  // namespace onnxwire

namespace onnxwire::detail::inference {

class Engine;

using Numbers = std::vector<std::int64_t>;

/// Nothing unless all are numbers.
std::optional<Numbers> numbers_in(const std::optional<Sizes>& sizes);

/// A rule may ask about any position: of an input that the node lacks, nothing is known. After a
/// fault it may carry on with whatever it was given, as its results are then dropped.
class Call {
 public:
  using Words = std::initializer_list<Word>;

  struct Attribute {
    std::string_view name;
    const AttributeProto* value;  ///< Null if it comes from a call that is not known.
  };

  /// Reused from node to node, to save allocations.
  struct Lists {
    std::vector<const Value*> inputs;
    std::vector<Attribute> attributes;
    std::vector<Value> outputs;
  };

  /// It starts with no inputs, attributes or outputs.
  Call(Engine& its_engine, const GraphNode& its_node, const Place& its_place, Lists& lists);

  Store& store() const;
  std::int64_t version() const;

  // Inputs.

  bool has(std::size_t i) const { return i < inputs.size() && inputs[i] != nullptr; }
  const Value& input(std::size_t i) const { return has(i) ? *inputs[i] : unknown_value; }
  const std::optional<SizeSpan>& shape(std::size_t i) const { return input(i).shape; }

  /// Nothing if the rank is unknown or, with a fault, below `least_rank`.
  std::optional<Sizes> shape_from(std::size_t i, std::size_t least_rank);

  /// Always `rank` sizes. Another rank is a fault.
  Sizes dims(std::size_t i, std::size_t rank);

  /// Its elements, if it has few enough to follow and any is known. Otherwise none.
  SizeSpan followed(std::size_t i);

  /// Its elements, known or not. Nothing unless their number is known.
  std::optional<Sizes> elements(std::size_t i);

  /// The same as integers: floating-point ones are cut short, as a cast does.
  std::optional<Sizes> integers(std::size_t i);

  /// Its only element.
  Size integer(std::size_t i);

  // Attributes. Each is the node's, or else the default.

  const AttributeProto* attribute(std::string_view name) const;
  std::int64_t int_attribute(std::string_view name, std::int64_t otherwise = 0) const;
  std::string_view text_attribute(std::string_view name) const;
  /// Nothing if there is none, or it is too long.
  std::optional<Sizes> ints_attribute(std::string_view name);

  /// For a list that is an attribute in old versions, and an input in later ones.
  bool has_list(std::string_view name, std::size_t i) const;
  std::optional<Sizes> list(std::string_view name, std::size_t i);

  // Outputs. One that the node lacks takes anything.

  Value& output(std::size_t i) { return i < outputs.size() ? outputs[i] : spare_; }
  /// A negative number in it is a fault.
  void set_shape(std::size_t i, const std::optional<SizeSpan>& shape);
  void set_dims(std::size_t i, std::initializer_list<Size> shape) { set_shape(i, SizeSpan(shape)); }
  void set_type(std::size_t i, std::int64_t data_type);
  /// Call it after `set_shape`. It ignores too many, and a count that the shape does not give.
  void set_elements(std::size_t i, SizeSpan elements);

  /// For a size that depends on data, and that several outputs share. Any other may stay unknown.
  Size fresh_size() const;

  /// For what a run of this node needs. It holds for the whole model if the node always runs.
  void assume_not_negative(const Size& size) const;

  /// Whether the rule must leave unknown what it could only assume.
  bool assumes_nothing() const;

  /// Adds the product to the multiply-adds of the run.
  void count(SizeSpan sizes, std::initializer_list<Size> more = {});

  // Faults. The first one is kept.

  void fail(Words words);

  /// For two sizes that must be equal. `what` is plural, such as "the inner sizes".
  Size agree(const Size& a, const Size& b, std::string_view what);
  /// The same for the shape of an input.
  void expect(std::size_t i, std::initializer_list<Size> shape);

  /// From a position that may count from the end. Nothing, with a fault, if it is out of range.
  std::optional<std::size_t> axis(std::int64_t position, std::size_t rank);
  /// The same for several, which must all differ. Nothing, too, if any is unknown.
  std::optional<std::vector<std::size_t>> axes(const std::optional<Sizes>& positions,
                                               std::size_t rank);

  /// Such as "the input 'W'".
  std::string input_name(std::size_t i) const;

  Engine& engine;
  const GraphNode& handle;
  const NodeProto& node;
  const Place& place;
  const OperatorSignature* signature = nullptr;
  std::vector<const Value*>& inputs;  ///< Null where one is left out.
  std::vector<Attribute>& attributes;
  std::vector<Value>& outputs;
  std::optional<std::string> fault;
  bool has_entered_subgraphs = false;
  /// It has attributes, inputs or types that its specification lacks. No default can then be
  /// trusted, and a declaration wins over the rule.
  bool is_beyond_signature = false;
  /// While a rule sees only some of the inputs, their positions in the node.
  std::span<const std::size_t> input_positions;

 private:
  Value spare_;
};

}  // namespace onnxwire::detail::inference
