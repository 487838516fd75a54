// Checking a node against its operator's signature.
#pragma once

#include <optional>
#include <string>

#include "operator/catalog.hpp"
#include "shape/inference/call.hpp"

namespace onnxwire::detail::inference {

// Each gives the first fault, as words to follow the name of the node.

struct Misfit {
  std::string words;
  /// The node only has more than its signature knows: an attribute, an input, an output or a type.
  bool is_extension = false;
};

/// What is wrong with the number of inputs or outputs, or with the attributes, if anything is.
std::optional<Misfit> check_form(const Call& call);

/// In the types of the inputs. It gives the outputs the types that follow from those.
std::optional<Misfit> bind_types(Call& call, const KnownOperator& known);

/// In the types that a rule gave the outputs.
std::optional<std::string> check_output_types(const Call& call, const KnownOperator& known);

}  // namespace onnxwire::detail::inference
