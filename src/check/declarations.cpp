#include "check/declarations.hpp"

#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {
namespace {

/// Whether its type is settled before any output or value_info is looked at.
bool is_typed_at_source(const CheckedValue& state) {
  return state.initializer != nullptr || state.from_constant ||
         (state.input != nullptr && has_kind(state.input->type()));
}

}  // namespace

// Of a value's declarations, ONNX Runtime reads only one: that of the input or initializer, or else
// of the first output, or else the last value_info. Faults in the others do no harm there.
void DeclarationChecker::check(const GraphScope& scope, const Place& place, Severity refused) {
  const auto offer = [&](const ValueInfoProto& declared, const GraphValue* value) {
    CheckedValue* state = states_.if_defined(value);
    if (state == nullptr || value->scope != &scope || !has_kind(declared.type())) return;
    if (state->typed_by != nullptr || is_typed_at_source(*state)) return;
    state->typed_by = &declared;
    state->type = &declared.type();
  };
  const GraphProto& graph = *scope.graph;
  for (std::size_t i = 0; i < scope.outputs.size(); ++i) offer(graph.output(i), scope.outputs[i]);
  const Repeated<ValueInfoProto> infos = graph.value_info();
  std::vector<const GraphValue*> described(infos.size());
  for (std::size_t i = infos.size(); i-- > 0;) {
    described[i] = index_.find(infos[i].name(), scope);
    offer(infos[i], described[i]);
  }

  for (std::size_t i = 0; i < scope.inputs.size(); ++i) {
    const CheckedValue* state = states_.if_defined(scope.inputs[i]);
    if (state != nullptr && state->input == &graph.input(i))
      check_input(graph.input(i), place.in("input", i), *state, scope, refused);
  }
  for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
    const ValueInfoProto& output = graph.output(i);
    const Place here = place.in("output", i);
    if (is_top_graph(scope) && !has_kind(output.type()))
      findings_.warning(here, {"the output ", quoted_name(output.name()), " has no type"});
    check_other("output", output, here, states_.if_defined(scope.outputs[i]), scope, refused);
  }
  for (std::size_t i = 0; i < infos.size(); ++i) {
    check_other("value", infos[i], place.in("value_info", i), states_.if_defined(described[i]),
                scope, refused);
  }
}

void DeclarationChecker::check_input(const ValueInfoProto& input, const Place& place,
                                     const CheckedValue& state, const GraphScope& scope,
                                     Severity refused) {
  const auto report = [&](Severity severity, Findings::Words words) {
    findings_.add(severity, place, {"the input ", quoted_name(input.name()), " ", concat(words)});
  };

  if (!has_kind(input.type())) {
    // A subgraph's node gives the types of its inputs.
    if (!is_top_graph(scope)) return;
    const bool typed_elsewhere = state.initializer != nullptr || state.type != nullptr;
    report(typed_elsewhere ? Severity::warning : refused, {"has no type"});
  } else if (const auto fault = fault_of_type(input.type(), newer_model_)) {
    report(refused, {*fault});
  } else if (state.initializer != nullptr && !state.is_damaged) {
    const auto conflict = conflict_between(input.type(), type_of_initializer(*state.initializer));
    if (conflict) report(refused, {"disagrees with its initializer: ", *conflict});
  }
}

void DeclarationChecker::check_other(std::string_view role, const ValueInfoProto& value,
                                     const Place& place, CheckedValue* state,
                                     const GraphScope& scope, Severity refused) {
  if (!has_kind(value.type())) return;
  const bool is_read =
      state != nullptr && (state->typed_by == &value || states_[scope].captured.contains(state));
  const auto report = [&](bool matters, Findings::Words words) {
    findings_.add(matters ? refused : Severity::warning, place,
                  {"the ", role, " ", quoted_name(value.name()), " ", concat(words)});
  };

  if (const auto fault = fault_of_type(value.type(), newer_model_)) {
    return report(is_read, {*fault});
  }
  const TypeProto* known = state == nullptr ? nullptr : known_type(*state);
  if (known == nullptr || known == &value.type()) return;
  // A sparse initializer may be declared as what it is, or as the dense tensor that it stands for.
  if (value.type().has_sparse_tensor_type() && state->initializer != nullptr &&
      is_sparse(*state->initializer)) {
    return;
  }
  if (const auto conflict = conflict_between(value.type(), *known)) {
    const bool by_initializer = state->initializer != nullptr && state->input == nullptr;
    report(is_read, {"disagrees with ", by_initializer ? "its initializer" : "another declaration",
                     ": ", *conflict});
  }
}

const TypeProto* DeclarationChecker::known_type(CheckedValue& state) {
  if (state.type != nullptr) return state.type;
  if (state.input != nullptr && has_kind(state.input->type())) {
    state.type = &state.input->type();
  } else if (state.initializer != nullptr && !state.is_damaged) {
    state.type = &type_of_initializer(*state.initializer);
  }
  return state.type;
}

const TypeProto& DeclarationChecker::type_of_initializer(const Message& initializer) {
  TypeProto& type = *initializer_types_->add_value_info()->mutable_type();
  describe_initializer(type, initializer);
  return type;
}

}  // namespace onnxwire::detail
