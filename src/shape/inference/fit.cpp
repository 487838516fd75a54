#include "shape/inference/fit.hpp"

#include <algorithm>

#include "onnxwire/near_misses.hpp"

namespace onnxwire::detail::inference {
namespace {

using Arity = ParameterSignature::Arity;
using Parameters = std::vector<ParameterSignature>;

/// The position of the parameter that the value at `position` belongs to.
std::optional<std::size_t> parameter_at(const Parameters& parameters, std::size_t position) {
  if (position < parameters.size()) return position;
  if (parameters.empty() || parameters.back().arity < Arity::variadic) return std::nullopt;
  return parameters.size() - 1;
}

std::string version_words(const OperatorSignature& signature) {
  return concat({"version ", signature.since_version, " of the operator"});
}

std::optional<Misfit> check_count(GraphValues values, const Parameters& parameters,
                                  std::string_view noun, const OperatorSignature& signature) {
  const std::size_t given = values.size();
  const auto too = [&](const char* bound, std::size_t count) {
    return concat({"it has ", given, " ", noun, given == 1 ? "" : "s", ", but ",
                   version_words(signature), bound, count});
  };
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const ParameterSignature& parameter = parameters[i];
    if (parameter.arity == Arity::single && (i >= given || values[i] == nullptr))
      return Misfit{concat({"the ", noun, " ", quoted_name(parameter.name), " is missing"})};
    if (parameter.arity >= Arity::variadic && given < i + parameter.least_count)
      return Misfit{too(" needs at least ", i + parameter.least_count)};
  }
  if (given != 0 && !parameter_at(parameters, given - 1))
    return Misfit{too(" has at most ", parameters.size()), true};
  return std::nullopt;
}

std::string unknown_attribute(std::string_view name, const OperatorSignature& signature) {
  NearMisses misses(name);
  for (const AttributeSignature& attribute : signature.attributes) misses.consider(attribute.name);
  const bool is_input = std::any_of(signature.inputs.begin(), signature.inputs.end(),
                                    [&](const auto& input) { return input.name == name; });
  return concat({version_words(signature), " has no attribute ", quoted_name(name),
                 is_input ? "; it takes that as an input" : misses.advice()});
}

std::optional<Misfit> check_attributes(const Call& call) {
  std::optional<Misfit> unknown;
  const std::vector<AttributeSignature>& declared = call.signature->attributes;
  for (const auto& own : call.attributes) {
    // Two underscores mark a tool's own notes. The structural check reports a missing name.
    if (own.name.empty() || own.name.starts_with("__")) continue;
    const auto found = std::find_if(declared.begin(), declared.end(),
                                    [&](const auto& other) { return other.name == own.name; });
    if (found == declared.end()) {
      if (!unknown) unknown = Misfit{unknown_attribute(own.name, *call.signature), true};
      continue;
    }
    const auto type = own.value == nullptr ? found->type : attribute_type_of(*own.value);
    if (type != found->type && type != AttributeProto::UNDEFINED) {
      return Misfit{concat({"the attribute ", quoted_name(own.name), " is ", enum_name(type),
                            ", but must be ", enum_name(found->type)})};
    }
  }
  for (const AttributeSignature& attribute : declared) {
    const auto is_it = [&](const Call::Attribute& own) { return own.name == attribute.name; };
    if (!attribute.required || std::any_of(call.attributes.begin(), call.attributes.end(), is_it))
      continue;
    // The unknown one may be this one, misspelt.
    return Misfit{unknown ? unknown->words
                          : concat({"the attribute ", quoted_name(attribute.name), " is missing"})};
  }
  return unknown;
}

std::string type_words(const Value& value, Store& store) {
  return value_words(type_alone(value, store));
}

}  // namespace

std::optional<Misfit> check_form(const Call& call) {
  const OperatorSignature& signature = *call.signature;
  std::optional<Misfit> first =
      check_count(call.handle.inputs, signature.inputs, "input", signature);
  const auto add = [&](std::optional<Misfit> next) {
    if (first && next) first->is_extension = first->is_extension && next->is_extension;
    if (!first) first = std::move(next);
  };
  add(check_count(call.handle.outputs, signature.outputs, "output", signature));
  add(check_attributes(call));
  return first;
}

std::optional<Misfit> bind_types(Call& call, const KnownOperator& known) {
  std::optional<Misfit> misfit;
  const OperatorSignature& signature = known.signature;
  std::vector<std::optional<std::size_t>>& bound_by = known.scratch;
  bound_by.assign(known.constraints.size(), std::nullopt);
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    const std::optional<std::size_t> parameter = parameter_at(signature.inputs, i);
    const std::optional<TypeKey> type = key_of_type(call.input(i));
    // No constraint can name an opaque type, so an added operator may take one anywhere.
    const bool is_opaque = call.input(i).kind == TypeKind::opaque && known.added_rule == nullptr;
    if (!parameter || (!type && !is_opaque)) continue;
    const std::size_t constraint = known.input_constraints[*parameter];
    if (!misfit && (!type || !known.constraints[constraint].contains(*type))) {
      misfit = Misfit{concat({call.input_name(i), " is ", type_words(call.input(i), call.store()),
                              ", which ", version_words(signature), " does not take there"}),
                      true};
    }
    if (signature.inputs[*parameter].arity == Arity::variadic_mixed) continue;
    std::optional<std::size_t>& first = bound_by[constraint];
    if (!first) first = i;
    if (types_differ(call.input(*first), call.input(i))) {
      if (misfit) return Misfit{misfit->words};
      return Misfit{
          concat({call.input_name(*first), " is ", type_words(call.input(*first), call.store()),
                  " and ", call.input_name(i), " is ", type_words(call.input(i), call.store()),
                  ", but they must have one type"})};
    }
  }
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const std::optional<std::size_t> parameter = parameter_at(signature.outputs, i);
    if (!parameter) break;
    const std::size_t constraint = known.output_constraints[*parameter];
    if (bound_by[constraint] && signature.outputs[*parameter].arity != Arity::variadic_mixed) {
      call.outputs[i] = type_alone(call.input(*bound_by[constraint]), call.store());
    } else if (const auto only = known.constraints[constraint].only_tensor()) {
      if (!misfit) call.outputs[i] = tensor_value(*only);
    }
  }
  return misfit;
}

std::optional<std::string> check_output_types(const Call& call, const KnownOperator& known) {
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const std::optional<std::size_t> parameter = parameter_at(known.signature.outputs, i);
    const std::optional<TypeKey> type = key_of_type(call.outputs[i]);
    if (!parameter || !type || call.handle.outputs[i] == nullptr ||
        known.constraints[known.output_constraints[*parameter]].contains(*type)) {
      continue;
    }
    return concat({"the output ", quoted_name(known.signature.outputs[*parameter].name),
                   " would be ", type_words(call.outputs[i], call.store()), ", which ",
                   version_words(known.signature), " does not give"});
  }
  return std::nullopt;
}

}  // namespace onnxwire::detail::inference
