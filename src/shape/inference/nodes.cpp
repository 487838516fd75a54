// The engine's part for one node: finding its operator, checking it, and running the rule.
#include <algorithm>
#include <numeric>

#include "graph/subgraphs.hpp"
#include "operator/domains.hpp"
#include "shape/inference/engine.hpp"
#include "shape/inference/fit.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

std::string inputs_text(const Call& call) {
  constexpr std::size_t most_shown = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(call.inputs.size(), most_shown); ++i)
    text +=
        concat({i == 0 ? "; it is given " : ", ", call.has(i) ? value_words(call.input(i)) : "-"});
  return call.inputs.size() > most_shown ? text + " and more" : text;
}

}  // namespace

void Engine::report(const Call& call, Severity severity, std::string_view cause,
                    Call::Words words) {
  if (is_trial_) return;
  const Error error = naming_node(call.node, failure(ErrorCode::invalid_model, words));
  store.steps += error.cause().size() / 4;
  if (call.handle.scope->function == nullptr) return findings_.add(severity, call.place, {error});
  // A function is inferred for each call, and its faults are listed once.
  findings_.add_once({cause, " ", call.place.string()}, severity, call.place, {error});
}

void Engine::log_target(const Call& call, SizeLog::Target::Kind kind, SizeSpan wanted) {
  if (!outcome_.log || is_trial_ || is_unreachable_ || !call.shape(0)) return;
  outcome_.log->targets.push_back({{&call.node, call.place.string(), is_certain_},
                                   kind,
                                   logged_shape(*call.shape(0)),
                                   logged_shape(wanted)});
}

void Engine::gather_arguments(Call& call) {
  for (const GraphValue* input : call.handle.inputs) call.inputs.push_back(value_of(input));
  call.outputs.resize(call.handle.outputs.size());
  store.steps += 1 + call.outputs.size() +
                 (call.node.op_type().size() + call.node.domain().size()) / Store::bytes_in_a_step;

  for (const AttributeProto& attribute : call.node.attribute()) {
    const std::string_view reference = attribute.ref_attr_name();
    store.steps += 1 + (attribute.name().size() + reference.size()) / Store::bytes_in_a_step;
    if (reference.empty() || call.handle.scope->function == nullptr) {
      call.attributes.push_back({attribute.name(), &attribute});
    } else if (arguments_ == nullptr) {
      call.attributes.push_back({attribute.name(), nullptr});
    } else if (const auto found = arguments_->find(reference); found != arguments_->end()) {
      // A graph from the caller would have to see the caller's values.
      const bool is_usable = found->second != nullptr && !found->second->has_g();
      call.attributes.push_back({attribute.name(), is_usable ? found->second : nullptr});
    }
  }
}

Engine::Operator& Engine::find_operator(const GraphNode& node) {
  const OpsetVersions& imports = *node.scope->opsets;
  const std::string_view name = node.proto->op_type();
  const std::string_view domain = canonical_domain(node.proto->domain());
  const auto [entry, is_new] = operators_.try_emplace({&imports, name.size(), name, domain});
  Operator& op = entry->second;
  if (!is_new) return op;

  const std::optional<std::int64_t> newest = newest_opset_of(domain);
  op.opset = opset_of(node);
  op.known = catalog_.find(domain, name, op.opset);
  if (op.known == nullptr && domain.empty()) {
    op.known = catalog_.find(unofficial_domain, name, op.opset);
    op.is_official = false;
    if (op.known != nullptr && op.known->signature.deprecated) op.known = nullptr;
  }
  if (op.known == nullptr || op.known->added_rule != nullptr) return op;
  op.row = find_rule(domain, name);
  // A newer opset may have changed the operator, and a vendor extends its own without one.
  op.rule_severity = error_if(op.opset <= newest.value_or(1));
  op.signature_severity = newest && op.is_official ? op.rule_severity : Severity::warning;
  return op;
}

/// Only ONNX's domains get a finding, as any other may have operators that we do not know.
void Engine::report_missing(const Call& call, Operator& op) {
  const std::string_view name = call.node.op_type();
  const std::string_view domain = canonical_domain(call.node.domain());
  const std::optional<std::int64_t> newest = newest_opset_of(domain);
  if (is_trial_ || !newest || name.empty() || op.opset < 1) return;
  const bool is_experimental = is_experimental_operator(domain, name);
  std::string message;
  const bool is_in_runtime = op.known != nullptr && !op.is_official;
  const Severity severity = error_if(op.opset <= *newest && !is_experimental && !is_in_runtime);
  // Looking for near misses is slow, so it is done only for a finding that may be listed.
  if (!std::exchange(op.is_reported, true) && findings_.has_room_for(severity)) {
    const bool is_removed = op.known != nullptr && op.known->signature.deprecated;
    const std::string cause =
        is_removed
            ? concat({"the operator is deprecated from opset ", op.known->signature.since_version})
        : is_experimental ? "the operator is an old experiment, and not part of ONNX"
        : is_in_runtime   ? concat({"opset ", op.opset,
                                    " has no such operator, but ONNX Runtime has one of its own"})
                          : catalog_.why_missing(domain, name, op.opset);
    message = naming_node(call.node, Error(ErrorCode::not_found, cause)).cause();
  }
  findings_.add_once({"operator ", op.opset, " ", domain, " ", name}, severity, call.place,
                     {message});
}

void Engine::infer_node(Call& call) {
  gather_arguments(call);
  Operator& op = find_operator(call.handle);
  const bool is_in_opset = op.known != nullptr && op.is_official && !op.known->signature.deprecated;
  const GraphScope* callee = call.handle.callee;
  if (!is_in_opset && callee == nullptr) report_missing(call, op);

  if (callee != nullptr) {
    infer_function(*callee, &call);
  } else if (op.known != nullptr) {
    apply_operator(call, op);
  } else {
    ++work_.uncounted_nodes;
  }
  if (!call.has_entered_subgraphs && !call.handle.subgraphs.empty()) enter_other_subgraphs(call);

  const auto is_constant = [](const Value* input) {
    return input == nullptr || input->is_constant;
  };
  const bool all_constant = !call.has_entered_subgraphs &&
                            std::all_of(call.inputs.begin(), call.inputs.end(), is_constant);
  for (Value& output : call.outputs) output.is_constant = all_constant;
}

void Engine::apply_operator(Call& call, const Operator& op) {
  const Severity severity = op.signature_severity;
  const KnownOperator& known = *op.known;
  call.signature = &known.signature;
  const std::optional<Misfit> wrong_form = check_form(call);
  if (wrong_form) report(call, severity, "form", {wrong_form->words});

  const std::optional<Misfit> wrong_type = bind_types(call, known);
  if (wrong_type && !wrong_form && reports_types())
    report(call, severity, "type", {wrong_type->words});
  const auto is_unresolved = [](const Call::Attribute& own) { return own.value == nullptr; };
  const bool is_resolved =
      std::none_of(call.attributes.begin(), call.attributes.end(), is_unresolved);
  if (wrong_form || wrong_type || !is_resolved) {
    ++work_.uncounted_nodes;
    call.is_beyond_signature =
        is_resolved && (!wrong_form || wrong_form->is_extension) &&
        (!wrong_type || (wrong_type->is_extension && severity != Severity::error));
    if (call.is_beyond_signature) {
      infer_unaffected_part(call, op.row);
    } else if (wrong_type) {
      std::fill(call.outputs.begin(), call.outputs.end(), Value());
    }
    return;
  }

  if (op.row.rule != nullptr) {
    op.row.rule(call);
  } else {
    ++work_.uncounted_nodes;
    if (known.added_rule != nullptr && *known.added_rule) {
      RuleContext context(call);
      if (const Result<void> done = (*known.added_rule)(context); !done) call.fail({done.error()});
    }
  }
  if (call.fault) {
    has_failed_ =
        has_failed_ || (is_certain_ && op.rule_severity == Severity::error &&
                        checks_sizes_when_run(known.signature.domain, known.signature.name));
    if (!is_trial_ && !is_certain_) outcome_.failing_in_branches.push_back(&call.handle);
    if (!is_trial_ && (reports_types() || outcome_.log)) {
      const std::string cause = *call.fault + inputs_text(call);
      if (reports_types()) report(call, op.rule_severity, "rule", {cause});
      const bool is_sure = is_certain_ && reports_types() && op.rule_severity == Severity::error;
      if (outcome_.log)
        outcome_.log->faults.push_back({{&call.node, call.place.string(), is_sure}, cause});
    }
    for (Value& output : call.outputs) output = type_alone(output, store);
  } else if (const auto fault = check_output_types(call, known)) {
    if (reports_types()) report(call, severity, "output", {*fault});
    std::fill(call.outputs.begin(), call.outputs.end(), Value());
  } else if (is_proving()) {
    outcome_.proof->is_understood[call.handle.id] =
        severity == Severity::error && !known.signature.deprecated;
  }
}

void Engine::infer_unaffected_part(Call& call, const RuleRow& row) {
  if (row.unaffected == Unaffected::nothing || call.outputs.empty() || pool.assumes_nothing) return;
  const Values by_signature = call.outputs;
  const Work work = work_;
  const std::vector<ParameterSignature>& known = call.signature->inputs;
  const bool takes_any =
      !known.empty() && known.back().arity >= ParameterSignature::Arity::variadic;
  std::vector<std::size_t> positions(takes_any ? call.inputs.size() : known.size());
  std::iota(positions.begin(), positions.end(), 0);
  run_on_inputs(call, row.rule, positions);
  work_ = work;
  const Value first = call.outputs[0];
  call.outputs = by_signature;
  if (call.fault || !first.is_tensor()) return;
  call.set_type(0, first.element_type);
  if (!first.shape) return;
  Sizes shape = joined({*first.shape});
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const Unaffected needed = i == 0                 ? Unaffected::batch
                              : i + 1 < shape.size() ? Unaffected::all_but_last_size
                                                     : Unaffected::shape;
    if (row.unaffected < needed) shape[i] = {};
  }
  call.set_shape(0, shape);
}

/// For the subgraphs of a node that has no rule, or whose rule gave up.
void Engine::enter_other_subgraphs(Call& call) {
  call.has_entered_subgraphs = true;
  store.steps += call.handle.subgraphs.size();
  std::span<const GraphScope> rest = call.handle.subgraphs;
  const auto visit = [&](const GraphScope& scope, const Place& place) {
    count(enter_graph(scope, place, {}, Visit::normal).work, Size());
  };
  for_each_in(call.place, "attribute", call.node.attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                const std::span<const GraphScope> own = take_subgraphs(rest, attribute);
                if (attribute.has_g()) visit(own[0], here.in("g"));
                for_each_in(here, "graphs", own.last(attribute.graphs().size()), visit);
              });
}

}  // namespace onnxwire::detail::inference
