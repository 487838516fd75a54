// The engine's part for one node: finding its operator, checking it, and running the rule.
#include <algorithm>

#include "shape/inference/engine.hpp"
#include "shape/inference/fit.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

/// Early releases of ONNX had these without a version, and its checker still lets them pass.
constexpr std::string_view experimental_operators[] = {
    "ATen",        "Affine",          "ConstantFill",       "Crop",  "DynamicSlice", "GRUUnit",
    "ImageScaler", "GivenTensorFill", "ParametricSoftplus", "Scale", "ScaledTanh"};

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
  if (frame_->function == nullptr) return findings_.add(severity, call.place, {error.cause()});
  findings_.add_once({cause, " ", call.place.string()}, severity, call.place, {error.cause()});
}

void Engine::log_target(const Call& call, SizeLog::Target::Kind kind, SizeSpan wanted) {
  if (!outcome_.log || is_trial_ || is_unreachable_ || !call.shape(0)) return;
  const auto logged = [](SizeSpan sizes) {
    std::vector<std::int64_t> numbers;
    for (const Size& size : sizes)
      numbers.push_back(
          size.number().value_or(is_determined(size) ? SizeLog::named : SizeLog::unknown));
    return numbers;
  };
  outcome_.log->targets.push_back({{&call.node, call.place.string(), is_certain_},
                                   kind,
                                   logged(*call.shape(0)),
                                   logged(wanted)});
}

void Engine::gather_arguments(Call& call) {
  for (const std::string_view name : call.node.input()) call.inputs.push_back(find_value(name));
  call.outputs.resize(call.node.output().size());
  store.steps +=
      1 + call.outputs.size() +
      (call.node.op_type().size() + call.node.domain().size() + call.node.overload().size()) /
          Store::bytes_in_a_step;

  for (const AttributeProto& attribute : call.node.attribute()) {
    const std::string_view reference = attribute.ref_attr_name();
    store.steps += 1 + (attribute.name().size() + reference.size()) / Store::bytes_in_a_step;
    if (reference.empty() || frame_->function == nullptr) {
      call.attributes.push_back({attribute.name(), &attribute});
    } else if (!frame_->attributes) {
      call.attributes.push_back({attribute.name(), nullptr});
    } else if (const auto found = frame_->attributes->find(reference);
               found != frame_->attributes->end()) {
      // A graph from the caller would have to see the caller's values.
      const bool is_usable = found->second != nullptr && !found->second->has_g();
      call.attributes.push_back({attribute.name(), is_usable ? found->second : nullptr});
    }
  }
}

Engine::Resolved& Engine::resolve(Domain& domain, std::string_view domain_name,
                                  std::string_view name) {
  const auto [entry, is_new] = domain.operators.try_emplace(name);
  Resolved& resolved = entry->second;
  if (!is_new) return resolved;
  resolved.known = catalog_.find(domain_name, name, domain.opset);
  if (resolved.known == nullptr && domain_name.empty()) {
    resolved.known = catalog_.find(unofficial_domain, name, domain.opset);
    resolved.is_official = false;
  }
  if (resolved.known == nullptr || resolved.known->added_rule != nullptr) return resolved;
  resolved.rule = find_rule(domain_name, name);
  // A newer opset may have changed the operator, and a vendor extends its own without one.
  const std::optional<std::int64_t> newest = newest_opset_of(domain_name);
  resolved.of_rule = error_if(domain.opset <= newest.value_or(1));
  resolved.of_signature = newest && resolved.is_official ? resolved.of_rule : Severity::warning;
  return resolved;
}

/// Another domain may well have operators that we do not know.
void Engine::report_missing(const Call& call, std::string_view domain_name, const Domain& domain,
                            Resolved& resolved) {
  const std::string_view name = call.node.op_type();
  const std::optional<std::int64_t> newest = newest_opset_of(domain_name);
  if (is_trial_ || !newest || name.empty() || domain.opset < 1) return;
  const bool is_experimental =
      domain_name.empty() &&
      std::count(std::begin(experimental_operators), std::end(experimental_operators), name) != 0;
  std::string message;
  const Severity severity = error_if(domain.opset <= *newest && !is_experimental);
  // Looking for near misses is slow, so it is done only for a finding that may be listed.
  if (!std::exchange(resolved.is_reported, true) && findings_.has_room_for(severity)) {
    const bool is_removed = resolved.known != nullptr && resolved.known->signature.deprecated;
    const std::string cause = is_removed ? concat({"the operator is deprecated from opset ",
                                                   resolved.known->signature.since_version})
                              : is_experimental
                                  ? "the operator is an old experiment, and not part of ONNX"
                                  : catalog_.why_missing(domain_name, name, domain.opset);
    message = naming_node(call.node, Error(ErrorCode::not_found, cause)).cause();
  }
  findings_.add_once({"operator ", domain.opset, " ", domain_name, " ", name}, severity, call.place,
                     {message});
}

Engine::Domain& Engine::find_domain(std::string_view name) {
  if (name.empty()) return frame_->domains.standard;
  // ONNX Runtime imports the newest version of a domain that the model leaves out.
  const auto [entry, is_new] = frame_->domains.others.try_emplace(name);
  if (is_new) entry->second.opset = newest_opset_of(name).value_or(1);
  return entry->second;
}

void Engine::infer_node(Call& call) {
  gather_arguments(call);
  const std::string_view domain_name = canonical_domain(call.node.domain());
  Domain& domain = find_domain(domain_name);

  Resolved& resolved = resolve(domain, domain_name, call.node.op_type());
  const bool is_standing =
      resolved.known != nullptr && resolved.is_official && !resolved.known->signature.deprecated;
  const auto callee = is_standing ? std::nullopt : functions_.callee_of(call.node);
  if (!is_standing && !callee) report_missing(call, domain_name, domain, resolved);

  if (callee) {
    infer_function(*callee, &call);
  } else if (resolved.known != nullptr) {
    apply_operator(call, resolved);
  } else {
    ++work_.uncounted_nodes;
  }
  if (!call.has_entered_subgraphs) enter_other_subgraphs(call);

  const auto is_constant = [](const Value* input) {
    return input == nullptr || input->is_constant;
  };
  const bool all_constant = !call.has_entered_subgraphs &&
                            std::all_of(call.inputs.begin(), call.inputs.end(), is_constant);
  for (Value& output : call.outputs) output.is_constant = all_constant;
}

void Engine::apply_operator(Call& call, const Resolved& resolved) {
  const Severity severity = resolved.of_signature;
  const KnownOperator& known = *resolved.known;
  call.signature = &known.signature;
  const std::optional<std::string> misfit = check_form(call);
  if (misfit) report(call, severity, "form", {*misfit});

  const std::optional<std::string> wrong_type = bind_types(call, known);
  if (wrong_type && !misfit && judges_types()) report(call, severity, "type", {*wrong_type});
  const auto is_unresolved = [](const Call::Attribute& own) { return own.value == nullptr; };
  if (misfit || wrong_type ||
      std::any_of(call.attributes.begin(), call.attributes.end(), is_unresolved)) {
    ++work_.uncounted_nodes;
    return;
  }

  if (resolved.rule != nullptr) {
    resolved.rule(call);
  } else if (known.added_rule != nullptr) {
    ++work_.uncounted_nodes;
    RuleContext context(call);
    const Result<void> done = *known.added_rule ? (*known.added_rule)(context) : Result<void>();
    if (!done) call.fail({done.error().cause()});
  }
  if (call.fault) {
    if (judges_types() && !is_trial_) {
      const std::string cause = *call.fault + inputs_text(call);
      report(call, resolved.of_rule, "rule", {cause});
      const bool is_sure = is_certain_ && resolved.of_rule == Severity::error;
      if (outcome_.log)
        outcome_.log->faults.push_back({{&call.node, call.place.string(), is_sure}, cause});
    }
    for (Value& output : call.outputs) output = type_alone(output, store);
  } else if (const auto fault = check_output_types(call, known)) {
    if (judges_types()) report(call, severity, "output", {*fault});
    std::fill(call.outputs.begin(), call.outputs.end(), Value());
  }
}

void Engine::enter_other_subgraphs(Call& call) {
  const auto visit = [&](const GraphProto& graph, const Place& place) {
    call.has_entered_subgraphs = true;
    count(enter_graph(graph, place, {}, Visit::normal).work, Size());
  };
  for_each_in(call.place, "attribute", call.node.attribute(),
              [&](const AttributeProto& attribute, const Place& here) {
                if (attribute.has_g()) visit(attribute.g(), here.in("g"));
                store.steps += attribute.graphs().size();
                for_each_in(here, "graphs", attribute.graphs(), visit);
              });
}

}  // namespace onnxwire::detail::inference
