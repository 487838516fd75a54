// The pass over a model's graphs and functions, in the order of their nodes.
#pragma once

#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/findings.hpp"
#include "graph/function_table.hpp"
#include "operator/catalog.hpp"
#include "shape/inference/call.hpp"
#include "shape/inference/constants.hpp"
#include "shape/inference/outcome.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {

using Values = std::vector<Value>;

/// Graphs and calls within each other. Any deeper are passed over, with a warning.
inline constexpr int deepest_nesting = 64;

/// Multiply-adds, and the nodes for which they are unknown.
struct Work {
  Size multiply_adds = 0;
  std::size_t uncounted_nodes = 0;
};

class Engine {
 public:
  /// `outcome` has the model and the options.
  explicit Engine(Outcome& outcome);

  /// Fills in the rest of the outcome.
  void run();

  // For the rules of control flow.

  enum class Visit {
    certain,      ///< It runs whenever its node does.
    normal,       ///< It may or may not run.
    unreachable,  ///< It never runs, so only its nodes' signatures count.
    trial,        ///< One of several passes, of which nothing is reported or kept.
  };
  struct Body {
    Values outputs;
    Work work;
  };

  /// Infers the graph that is the attribute `name`. There may be more or fewer inputs than it has.
  Body enter(Call& call, std::string_view name, const Values& inputs, Visit visit = Visit::normal);

  /// False, with a warning, once `max_expansion` is spent.
  bool can_expand(const Place& place);

  bool is_in_main_graph() const { return nesting_ == 0; }

  /// Adds a node that is told its result's shape to the log of sizes, if one is kept.
  void log_target(const Call& call, SizeLog::Target::Kind kind, SizeSpan wanted);

  void count(const Size& multiply_adds);
  void count(const Work& work, const Size& times);

  const ShapeOptions& options;
  Store& store;
  SizePool& pool;
  ConstantReader constants;
  DeclarationReader declarations;

 private:
  /// What a name stands for under one list of imports.
  struct Resolved {
    const KnownOperator* known = nullptr;
    Rule rule = nullptr;
    Severity of_signature = Severity::error;
    Severity of_rule = Severity::error;
    bool is_official = true;
    bool is_reported = false;
  };
  struct Domain {
    std::int64_t opset = 0;
    NameMap<Resolved> operators = {};
  };
  struct Domains {
    Domain standard;
    NameMap<Domain> others;
  };

  /// The main graph, or one call of a function, with the subgraphs that are open in it.
  struct Frame {
    Domains& domains;
    ValueNames& values;  ///< Null for an input that the call leaves out.
    const FunctionProto* function = nullptr;
    /// Nothing if no call is known.
    std::optional<NameMap<const AttributeProto*>> attributes = {};
  };

  class DeclaredTypes {
   public:
    /// A later one wins, unless it has no type.
    void add(const ValueInfoProto& declared);
    const TypeProto* find(std::string_view name) const;

   private:
    static std::uint64_t mark_of(std::string_view name) {
      return std::uint64_t{1} << name.size() % 64;
    }

    NameMap<const TypeProto*> types_;
    std::uint64_t marks_ = 0;  // Often only outputs are declared, and this spares most hashing.
  };

  /// One graph, or the body of a function.
  struct Level {
    DeclaredTypes declared;
    GraphRecord record = {};
    bool is_recorded = false;
    bool is_subgraph = false;
    std::vector<std::pair<std::string_view, const Value*>> hidden;
  };

  class Expansion;

  bool judges_types() const { return !is_unreachable_ && !options.report_signatures_only; }

  // graphs.cpp
  Values infer_graph(const GraphProto& graph, const Place& place, const Values* inputs);
  void define_sources(const GraphProto& graph, const Values* inputs, Level& level);
  void infer_nodes(const Repeated<NodeProto>& nodes, const Place& place, Level& level);
  void define_results(Call& call, Level& level);
  Value read_declared(const TypeProto& type);
  void define(std::string_view name, Value& value, GraphRecord::Role role, Level& level);
  const Value* find_value(std::string_view name);
  Body enter_graph(const GraphProto& graph, const Place& place, const Values& inputs, Visit visit);
  bool can_nest(const Place& place);

  // nodes.cpp
  void infer_node(Call& call);
  void gather_arguments(Call& call);
  Domain& find_domain(std::string_view name);
  Resolved& resolve(Domain& domain, std::string_view domain_name, std::string_view name);
  void report_missing(const Call& call, std::string_view domain_name, const Domain& domain,
                      Resolved& resolved);
  void apply_operator(Call& call, const Resolved& resolved);
  void enter_other_subgraphs(Call& call);
  void report(const Call& call, Severity severity, std::string_view cause, Call::Words words);

  // functions.cpp
  static Domains domains_of(const Repeated<OperatorSetIdProto>& imports);
  /// `call` is null to check a function that nothing calls.
  void infer_function(std::size_t position, Call* call);

  struct FunctionState {
    std::optional<Domains> domains;
    bool is_running = false;
    bool is_checked = false;
  };

  Outcome& outcome_;
  const ModelProto& model_;
  const Operators built_in_;
  Catalog catalog_;
  Findings findings_;
  FunctionTable functions_;
  std::vector<FunctionState> function_states_;

  Frame* frame_ = nullptr;
  Work work_;
  int nesting_ = 0;
  bool is_trial_ = false;
  bool is_unreachable_ = false;
  bool is_certain_ = true;                        // Every run of the model gets here.
  std::uint64_t expansion_steps_ = 0;             // Of the expansions that have ended.
  std::optional<std::uint64_t> expanding_since_;  // A count of the store's steps.
};

/// While one lives, the steps that are spent count toward `max_expansion`.
class Engine::Expansion {
 public:
  Expansion(Engine& engine, bool counts)
      : engine_(engine), is_outermost_(counts && !engine.expanding_since_) {
    if (is_outermost_) engine.expanding_since_ = engine.store.steps;
  }
  Expansion(const Expansion&) = delete;
  Expansion& operator=(const Expansion&) = delete;
  ~Expansion() {
    if (!is_outermost_) return;
    engine_.expansion_steps_ += engine_.store.steps - engine_.expanding_since_.value_or(0);
    engine_.expanding_since_.reset();
  }

 private:
  Engine& engine_;
  bool is_outermost_;
};

}  // namespace onnxwire::detail::inference
