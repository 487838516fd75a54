// A model as a graph: who makes and who reads each value. graph_editor.hpp changes it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

#include "onnxwire/opsets.hpp"
#include "onnxwire/schema/graph.hpp"
#include "onnxwire/schema/model.hpp"
#include "onnxwire/word_list.hpp"

namespace onnxwire {
namespace detail {
class GraphTables;
}  // namespace detail

struct GraphNode;
struct GraphScope;
struct GraphValue;

/// Values in order. An entry is null where the name is empty, as for an input that is left out.
using GraphValues = std::span<const GraphValue* const>;

/// One place where a value is read.
struct GraphUse {
  /// As `input`: one of the node's subgraphs names the value as its own output.
  static constexpr std::size_t subgraph_output = ~std::size_t{0};

  const NodeProto* node;  ///< It may lie in a subgraph, at any depth.
  std::size_t input;      ///< The position among the node's inputs.

  /// The node in the value's own graph: `node` itself, or the If, Loop or Scan that holds it. Null
  /// if `node` lies in a graph that is a function's default for an attribute.
  const NodeProto* outer_node;

  const GraphNode* user;           ///< The handle of `node`.
  const GraphValue* const* entry;  ///< In the user's `inputs`, or in its subgraph's `outputs`.
};

/// What a name stands for: the value of the innermost scope that defines it. All that one scope
/// defines under one name is one value. A name that is only read is a value too, but not defined.
struct GraphValue {
  std::string_view name;
  const GraphProto* graph =
      nullptr;  ///< The graph that it belongs to. Null in a function's own body.
  const NodeProto* producer = nullptr;  ///< Null for inputs and initializers.

  /// The uses in its own graph in order, and then those in subgraphs. Being an output of its own
  /// graph is no use: see `is_output`.
  std::span<const GraphUse> uses = {};

  /// As declared among the inputs, outputs or `value_info`. Null if it is not.
  const TypeProto* type = nullptr;

  /// The initializer or the value of the Constant node, in whichever attribute that has it. At most
  /// one of the two is set. Of an input, it is only the default, which a caller may override.
  const TensorProto* constant = nullptr;
  const SparseTensorProto* sparse_constant = nullptr;

  bool is_input = false;
  bool is_output = false;
  bool has_initializer = false;
  bool is_trained = false;  ///< The model's training info assigns to it.

  /// Values are numbered from 0, so a vector can hold something for each. Two indexes of one model
  /// give the same numbers. Nodes and scopes are numbered likewise.
  std::uint32_t id = 0;
  const GraphScope* scope = nullptr;
  const GraphNode* producer_node = nullptr;     ///< The handle of `producer`.
  const ValueInfoProto* declaration = nullptr;  ///< What holds `type`.

  bool is_defined() const { return producer_node != nullptr || is_input || has_initializer; }
  bool is_used() const { return !uses.empty() || is_output; }
};

struct GraphNode {
  /// Its operator and attributes. In an editor, the names in it are stale until `commit`.
  const NodeProto* proto = nullptr;
  const GraphScope* scope = nullptr;
  GraphValues inputs = {}, outputs = {};
  std::span<const GraphScope> subgraphs = {};  ///< In the order of its attributes.
  const GraphScope* callee = nullptr;          ///< The model's function that it calls, if any.
  std::uint32_t id = 0;
  bool is_erased = false;

  /// Whether it is that operator of that domain.
  bool is(std::string_view op_type, std::string_view domain = "") const {
    return proto->op_type() == op_type && canonical_domain(proto->domain()) == domain;
  }

  /// Whether it is one of these operators of the default domain, as in "Add Sub Mul".
  bool is_any(std::string_view op_types) const {
    return is_default_domain(proto->domain()) && has_word(op_types, proto->op_type());
  }
};

/// A graph, or the body of a function.
struct GraphScope {
  enum class Kind : std::uint8_t { main, subgraph, function, initialization, algorithm };

  Kind kind = Kind::main;
  const GraphProto* graph = nullptr;        ///< Null for the body of a function.
  const FunctionProto* function = nullptr;  ///< The function that it is, or lies in.
  const GraphScope* parent = nullptr;       ///< A training algorithm sees the main graph.
  const GraphNode* owner =
      nullptr;  ///< Null for a subgraph that is a function's default attribute.
  const OpsetVersions* opsets = nullptr;  ///< Those of its function, or else of the model.
  GraphValues inputs = {}, outputs = {};
  GraphValues initializers = {};              ///< The dense ones, and then the sparse ones.
  std::span<const GraphValue> values = {};    ///< Those that it defines, without an editor's.
  std::span<const GraphNode> nodes = {};      ///< Without those that an editor has added.
  std::span<const GraphScope> defaults = {};  ///< The graphs among a function's default attributes.
  std::uint32_t id = 0;
  bool is_erased = false;

  /// Whether `inner` is this scope or lies within it.
  bool encloses(const GraphScope& inner) const {
    const GraphScope* around = &inner;
    while (around != nullptr && around != this) around = around->parent;
    return around == this;
  }

  /// `node` if it is in this scope, or else the node of this scope that it lies within, or null.
  const GraphNode* node_around(const GraphNode& node) const {
    const GraphNode* around = &node;
    while (around != nullptr && around->scope != this) around = around->scope->owner;
    return around;
  }
};

struct IndexOptions {
  /// False leaves each value's `uses` empty, which saves time.
  bool finds_uses = true;

  /// Reading one name in a mapped file can map megabytes of the weights around it. True evicts
  /// those, and copies such names. A value's `name` is then valid only while the index lives.
  bool evicts_weights = false;
};

/// The values, nodes and scopes of a model, a graph or a function, with all their subgraphs. Making
/// it takes linear time and reads no weight; finding a name takes constant time. Any number of
/// threads may read it. It holds a faulty graph too: one with a name that is defined twice, or read
/// too early, or never defined.
///
/// It is a snapshot. Make a new one after a name in the messages changes, or after a node,
/// attribute, input, output, initializer or `value_info` is added, removed or moved. Until then the
/// old one is safe to read, as long as the document lives, and describes the graph as it was.
class ONNXWIRE_API GraphIndex {
 public:
  /// The nodes or scopes that there were when it was made, less those that are erased by the time
  /// the loop reaches them.
  template <class Item>
  class Range {
   public:
    Range(const GraphIndex& index, std::size_t end) : index_(&index), end_(end) { skip_erased(); }
    Range begin() const { return *this; }
    std::nullptr_t end() const { return nullptr; }
    bool operator==(std::nullptr_t /*end*/) const { return id_ == end_; }
    const Item& operator*() const {
      if constexpr (std::is_same_v<Item, GraphNode>) {
        return index_->node(id_);
      } else {
        return index_->scope(id_);
      }
    }
    void operator++() {
      ++id_;
      skip_erased();
    }

   private:
    void skip_erased() {
      while (id_ != end_ && (**this).is_erased) ++id_;
    }

    const GraphIndex* index_;
    std::size_t id_ = 0, end_;
  };

  explicit GraphIndex(const ModelProto& model ONNXWIRE_BOUND, const IndexOptions& options = {});
  explicit GraphIndex(const GraphProto& graph ONNXWIRE_BOUND);
  explicit GraphIndex(const FunctionProto& function ONNXWIRE_BOUND);
  GraphIndex(GraphIndex&& other) noexcept;
  GraphIndex& operator=(GraphIndex&& other) noexcept;
  ~GraphIndex();

  /// The value with this name in the graph itself. Null if there is none, as for the empty name of
  /// an optional input that is left out.
  const GraphValue* find(std::string_view name) const ONNXWIRE_BOUND;

  /// The value that the name stands for inside `subgraph`: its own, or else one around it. Null if
  /// there is none, or if `subgraph` is not below the indexed graph.
  const GraphValue* find(std::string_view name, const GraphProto& subgraph) const ONNXWIRE_BOUND;
  const GraphValue* find(std::string_view name, const GraphScope& scope) const ONNXWIRE_BOUND;

  /// Graph by graph, outer ones first: the inputs, the initializers, and what the nodes make. Those
  /// that an editor adds come after these, and `value` gives them.
  std::span<const GraphValue> values() const ONNXWIRE_BOUND;

  /// Scope by scope, in the order of the file.
  Range<GraphNode> nodes() const ONNXWIRE_BOUND { return {*this, node_count()}; }

  /// The main graph, the functions in order, each training step's initialization and algorithm, and
  /// then the subgraphs. Each comes after the one around it.
  Range<GraphScope> scopes() const ONNXWIRE_BOUND { return {*this, scope_count()}; }

  /// The main graph, or else the graph or function that was indexed.
  const GraphScope& main_scope() const ONNXWIRE_BOUND { return scope(0); }

  // By number. One that is out of range aborts.
  const GraphValue& value(std::size_t id) const ONNXWIRE_BOUND;
  const GraphNode& node(std::size_t id) const ONNXWIRE_BOUND;
  const GraphScope& scope(std::size_t id) const ONNXWIRE_BOUND;
  std::size_t value_count() const noexcept;
  std::size_t node_count() const noexcept;
  std::size_t scope_count() const noexcept;

  /// The value's dense constant, unless a caller or training can replace that. Otherwise null.
  const TensorProto* fixed_constant(const GraphValue& value) const;

  /// A value that two nodes make, or null. Its `producer_node` is the later one.
  const GraphValue* made_twice() const noexcept;

 protected:
  std::unique_ptr<detail::GraphTables> tables_;
};

/// The version of the node's domain where the node stands. If that is not imported, it is 0 for the
/// default domain, and for another the newest, as in ONNX Runtime.
ONNXWIRE_API std::int64_t opset_of(const GraphNode& node);

}  // namespace onnxwire
