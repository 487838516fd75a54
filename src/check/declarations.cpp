#include "check/declarations.hpp"

#include "onnxwire/type_checks.hpp"

namespace onnxwire::detail {
namespace {

/// Whether its type is settled before any output or value_info is looked at.
bool is_typed_at_source(const Definition& definition) {
  return definition.initializer != nullptr || definition.from_constant ||
         (definition.input != nullptr && has_kind(definition.input->type()));
}

}  // namespace

// Of a value's declarations, ONNX Runtime reads only one: that of the input or initializer, or else
// of the first output, or else the last value_info. Faults in the others do no harm there.
void DeclarationChecker::check(const GraphProto& graph, const Place& place, const Scope& scope,
                               Severity refused) {
  const auto offer = [&](const ValueInfoProto& value, Definition* definition) {
    if (definition == nullptr || definition->scope != &scope || !has_kind(value.type())) return;
    if (definition->typed_by != nullptr || is_typed_at_source(*definition)) return;
    definition->typed_by = &value;
    definition->type = &value.type();
  };
  for (const ValueInfoProto& output : graph.output()) offer(output, scope.innermost(output.name()));
  const Repeated<ValueInfoProto> infos = graph.value_info();
  std::vector<Definition*> described(infos.size());
  for (std::size_t i = infos.size(); i-- > 0;) {
    described[i] = scope.resolve(infos[i].name());
    offer(infos[i], described[i]);
  }

  for_each_in(place, "input", graph.input(), [&](const ValueInfoProto& input, const Place& here) {
    check_input(input, here, scope, refused);
  });
  for_each_in(place, "output", graph.output(), [&](const ValueInfoProto& value, const Place& here) {
    if (scope.kind == Scope::Kind::top_graph && !has_kind(value.type())) {
      findings_.warning(here, {"the output ", quoted_name(value.name()), " has no type"});
    }
    check_other("output", value, here, scope.innermost(value.name()), scope, refused);
  });
  for (std::size_t i = 0; i < infos.size(); ++i) {
    check_other("value", infos[i], place.in("value_info", i), described[i], scope, refused);
  }
}

void DeclarationChecker::check_input(const ValueInfoProto& input, const Place& place,
                                     const Scope& scope, Severity refused) {
  const Definition* definition = scope.innermost(input.name());
  if (definition == nullptr || definition->input != &input) return;
  const auto report = [&](Severity severity, Findings::Words words) {
    findings_.add(severity, place, {"the input ", quoted_name(input.name()), " ", concat(words)});
  };

  if (!has_kind(input.type())) {
    // A subgraph's node gives the types of its inputs.
    if (scope.kind != Scope::Kind::top_graph) return;
    const bool typed_elsewhere = definition->initializer != nullptr || definition->type != nullptr;
    report(typed_elsewhere ? Severity::warning : refused, {"has no type"});
  } else if (const auto fault = fault_of_type(input.type(), newer_model_)) {
    report(refused, {*fault});
  } else if (definition->initializer != nullptr && !definition->damaged) {
    const auto conflict =
        conflict_between(input.type(), type_of_initializer(*definition->initializer));
    if (conflict) report(refused, {"disagrees with its initializer: ", *conflict});
  }
}

void DeclarationChecker::check_other(std::string_view role, const ValueInfoProto& value,
                                     const Place& place, Definition* definition, const Scope& scope,
                                     Severity refused) {
  if (!has_kind(value.type())) return;
  const bool is_read = definition != nullptr &&
                       (definition->typed_by == &value || scope.captured.contains(definition));
  const auto report = [&](bool matters, Findings::Words words) {
    findings_.add(matters ? refused : Severity::warning, place,
                  {"the ", role, " ", quoted_name(value.name()), " ", concat(words)});
  };

  if (const auto fault = fault_of_type(value.type(), newer_model_)) {
    return report(is_read, {*fault});
  }
  const TypeProto* known = definition == nullptr ? nullptr : known_type(*definition);
  if (known == nullptr || known == &value.type()) return;
  // A sparse initializer may be declared as what it is, or as the dense tensor that it stands for.
  if (value.type().has_sparse_tensor_type() && definition->initializer != nullptr &&
      is_sparse(*definition->initializer)) {
    return;
  }
  if (const auto conflict = conflict_between(value.type(), *known)) {
    const bool by_initializer = definition->initializer != nullptr && definition->input == nullptr;
    report(is_read, {"disagrees with ", by_initializer ? "its initializer" : "another declaration",
                     ": ", *conflict});
  }
}

const TypeProto* DeclarationChecker::known_type(Definition& definition) {
  if (definition.type != nullptr) return definition.type;
  if (definition.input != nullptr && has_kind(definition.input->type())) {
    definition.type = &definition.input->type();
  } else if (definition.initializer != nullptr && !definition.damaged) {
    definition.type = &type_of_initializer(*definition.initializer);
  }
  return definition.type;
}

const TypeProto& DeclarationChecker::type_of_initializer(const Message& initializer) {
  TypeProto& type = *initializer_types_->add_value_info()->mutable_type();
  describe_initializer(type, initializer);
  return type;
}

}  // namespace onnxwire::detail
