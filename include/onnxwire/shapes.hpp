// Inferring the type and shape of every value, and checking nodes against their operators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/check.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {
namespace detail::inference {
struct Outcome;
}  // namespace detail::inference

class Operators;
struct GraphValue;

struct ShapeOptions {
  /// Sizes for named dimensions. Each name must be one that the main graph declares.
  std::map<std::string, std::int64_t> dimensions = {};

  /// Takes only element types from outputs, `value_info` and the inputs of subgraphs. It is for
  /// shapes that an edit has made stale.
  bool ignore_declared_shapes = false;

  /// Leaves data files unopened, so that the constants in them are unknown.
  bool skip_data_files = false;

  /// Whether to work out `InferredShapes::totals`.
  bool count_totals = false;

  /// For operators of your own. Null means the built-in ones.
  const Operators* operators = nullptr;

  /// Findings of each severity beyond this many are only counted.
  std::size_t max_findings = 10'000;

  /// Steps to spend on the bodies of called functions, and on further passes over those of loops.
  /// A typical node takes about 12. What is left over stays unknown, with a warning.
  std::uint64_t max_expansion = 4'000'000;

  /// Reports only unknown operators, and nodes with the wrong attributes or number of inputs or
  /// outputs. Types and shapes that disagree are no finding.
  bool report_signatures_only = false;
};

/// What a run of the model costs. Each amount is a number or an expression, as Python reads it.
struct ShapeTotals {
  struct Activation {
    std::string name;
    std::string bytes;
  };

  /// Of matrix products, convolutions, attention and recurrent layers.
  std::string multiply_adds;
  /// Such nodes whose sizes are unknown, and unknown operators.
  std::size_t uncounted_nodes = 0;

  /// The largest tensor that is computed from the inputs. There are several if it depends on the
  /// named dimensions which is largest.
  std::vector<Activation> largest_activations;
  /// Those whose size is unknown.
  std::size_t unsized_activations = 0;
};

class InferredShapes;

/// The model is not changed. A fault in it is no failure: see `InferredShapes::report`. It fails
/// for a wrong entry in `options.dimensions`, if its mapped file has changed, and if memory runs
/// out.
ONNXWIRE_API Result<InferredShapes> infer_shapes(const ModelProto& model ONNXWIRE_BOUND,
                                                 const ShapeOptions& options = {});

/// Declares what was inferred, in the outputs and `value_info` of the main graph and its subgraphs.
/// It leaves out the values that lead to a node that would fail in a branch that need not run.
/// Dimensions that were given sizes change in the inputs too. Fails unless `shapes` is of this
/// model, whose graphs must not have been edited since. Running out of memory may leave only some
/// declared.
ONNXWIRE_API Result<void> write_shapes(ModelProto& model, const InferredShapes& shapes);

/// Valid while the model's document lives, and until it is moved from. It never changes.
class ONNXWIRE_API InferredShapes {
 public:
  /// The main graph's values: its inputs, its initializers, and then the outputs of its nodes.
  /// Unlike the names in the model, reading these maps none of the weights around them.
  std::vector<std::string_view> names() const ONNXWIRE_BOUND;

  /// The type of the main graph's value of that name. A size that is an expression is a
  /// `dim_param`. Nothing if there is no such value, or not even its element type is known.
  std::optional<Document<TypeProto>> type_of(std::string_view name) const;

  /// The same for a value of the main graph or of a subgraph, from any GraphIndex of the whole
  /// model as it was inferred. Nothing for one in a function, or one that an editor has added or
  /// given another node.
  std::optional<Document<TypeProto>> type_of(const GraphValue& value) const;

  /// Unknown operators, nodes that do not fit their signatures, and types and shapes that disagree.
  /// These are errors. Warnings are for what could not be judged.
  const CheckReport& report() const noexcept;

  /// Nothing without `count_totals`.
  const std::optional<ShapeTotals>& totals() const noexcept;

 private:
  friend Result<InferredShapes> infer_shapes(const ModelProto& model, const ShapeOptions& options);
  friend Result<void> write_shapes(ModelProto& model, const InferredShapes& shapes);

  struct ONNXWIRE_API Destroy {
    void operator()(detail::inference::Outcome* outcome) const noexcept;
  };

  InferredShapes() = default;

  std::unique_ptr<detail::inference::Outcome, Destroy> outcome_;
};

}  // namespace onnxwire
