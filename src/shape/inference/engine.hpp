// The pass over a model's graphs and functions, in the order of their nodes.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "graph/findings.hpp"
#include "operator/catalog.hpp"
#include "shape/inference/call.hpp"
#include "shape/inference/constants.hpp"
#include "shape/inference/outcome.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {

using Values = std::vector<Value>;

/// The deepest nesting of subgraphs and calls. Deeper ones are skipped, with a warning.
inline constexpr int deepest_nesting = 64;

/// Multiply-adds, and the nodes for which they are unknown.
struct Work {
  Size multiply_adds = 0;
  std::size_t uncounted_nodes = 0;
};

inline SizeLog::Shape logged_shape(SizeSpan sizes) {
  SizeLog::Shape shape;
  for (const Size& size : sizes) shape.push_back(size.number().value_or(SizeLog::unknown));
  return shape;
}

class Engine {
 public:
  /// `outcome` has the model, its index and the options.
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

  /// Whether one of the next nodes of its graph surely fails, if the node gives these outputs. It
  /// looks at no more than `most_nodes`.
  bool leads_to_failure(const Call& call, const Values& outputs, std::size_t most_nodes);

  /// False, with a warning, once `max_expansion` is spent.
  bool can_expand(const Place& place);

  bool is_in_main_graph() const { return nesting_ == 0; }

  /// Records a Reshape or Resize and the shape that it asks for, if a SizeLog is kept.
  void log_target(const Call& call, SizeLog::Target::Kind kind, SizeSpan wanted);

  /// Records that an If takes only the graph that is the attribute `name`, if a Proof is kept.
  void note_only_branch(const Call& call, std::string_view name);

  void count(const Size& multiply_adds);
  void count(const Work& work, const Size& times);

  const ShapeOptions& options;
  Store& store;
  SizePool& pool;
  ConstantReader constants;
  DeclarationReader declarations;

 private:
  /// What an operator's name means under the imports of one model or function.
  struct Operator {
    std::int64_t opset = 0;
    const KnownOperator* known = nullptr;
    RuleRow row = {"", nullptr};
    Severity signature_severity = Severity::error;  ///< Of a node that does not fit the signature.
    Severity rule_severity = Severity::error;       ///< Of a fault that the rule finds.
    bool is_official = true;
    bool is_reported = false;
  };
  /// The imports, the length of the name, the name and the domain. The length settles most
  /// comparisons, so few read the name.
  using OperatorKey =
      std::tuple<const OpsetVersions*, std::size_t, std::string_view, std::string_view>;

  /// The attributes that a call passes to a function, with the function's defaults.
  using Arguments = NameMap<const AttributeProto*>;

  struct FunctionState {
    bool is_running = false;
    bool is_checked = false;
  };

  class Expansion;

  bool reports_types() const { return !is_unreachable_ && !options.report_signatures_only; }

  /// Whether what is found now goes into the Proof.
  bool is_proving() const { return outcome_.proof && !is_trial_ && arguments_ == nullptr; }

  // graphs.cpp
  Body enter_graph(const GraphScope& scope, const Place& place, const Values& inputs, Visit visit);
  Values infer_graph(const GraphScope& scope, const Place& place, const Values& inputs);
  void define_inputs(const GraphScope& scope, const Values& given);
  SizeSpan log_input(std::size_t position, std::string_view name, SizeSpan declared);
  void define_initializers(const GraphScope& scope);
  void infer_nodes(const GraphScope& scope, const Place& place);
  void define_outputs(Call& call);
  Value read_declared(const TypeProto& type, const GraphScope& scope);
  /// Unknown sizes become fresh symbols of that origin.
  void define(const GraphValue* handle, const Value& value, Origin origin = inner_value);
  /// Null for an input that is left out.
  const Value* value_of(const GraphValue* handle);
  /// Makes the scope's values unknown again, for the next pass over it.
  void forget_values(const GraphScope& scope);
  bool can_nest(const Place& place);

  // nodes.cpp
  void infer_node(Call& call);
  void gather_arguments(Call& call);
  Operator& find_operator(const GraphNode& node);
  void report_missing(const Call& call, Operator& op);
  void apply_operator(Call& call, const Operator& op);
  void infer_unaffected_part(Call& call, const RuleRow& row);
  void enter_other_subgraphs(Call& call);
  void report(const Call& call, Severity severity, std::string_view cause, Call::Words words);

  // functions.cpp
  /// `call` is null to check a function that nothing calls.
  void infer_function(const GraphScope& body, Call* call);

  Outcome& outcome_;
  const Operators built_in_;
  Catalog catalog_;
  std::map<OperatorKey, Operator> operators_;
  Findings findings_;
  std::vector<FunctionState> functions_;  // By their positions in the model.

  const Arguments* arguments_ = nullptr;  // Of the innermost call. Null if there is none.
  Work work_;
  int nesting_ = 0;
  bool is_trial_ = false;
  bool is_unreachable_ = false;
  bool is_certain_ = true;   // Every run of the model gets here.
  bool has_failed_ = false;  // A node has failed that every run gets to.
  std::uint64_t lookahead_steps_ = 0;
  std::uint64_t expansion_steps_ = 0;             // Of the expansions that have ended.
  std::optional<std::uint64_t> expanding_since_;  // `store.steps` when the current one began.
};

/// Following a call, or making a trial pass over a loop's body. The steps that are spent while one
/// lives count toward `max_expansion`.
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
