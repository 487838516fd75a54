// The signatures of operators, from which `defs` makes its schemas.
#include "onnxwire/operators.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "place.hpp"

namespace onnxwire::python {
namespace {

nb::list rows_of(const std::vector<ParameterSignature>& parameters) {
  using Arity = ParameterSignature::Arity;
  nb::list rows;
  for (const auto& [name, type, arity, least_count] : parameters) {
    const int option = arity == Arity::single ? 0 : arity == Arity::optional ? 1 : 2;
    rows.append(nb::make_tuple(name, type, option, arity != Arity::variadic_mixed, least_count));
  }
  return rows;
}

nb::list signatures() {
  nb::list rows;
  for (OperatorSignature& each : Operators().all()) {
    nb::list constraints, attributes;
    for (const auto& [name, types] : each.constraints)
      constraints.append(nb::make_tuple(name, types));
    for (auto& [name, type, required, fallback] : each.attributes) {
      attributes.append(nb::make_tuple(name, static_cast<int>(type), required,
                                       fallback ? object_for(*std::move(fallback)) : nb::none()));
    }
    rows.append(nb::make_tuple(each.name, each.domain, each.since_version, each.deprecated,
                               rows_of(each.inputs), rows_of(each.outputs), constraints,
                               attributes));
  }
  return rows;
}

}  // namespace

void bind_operators(nb::module_& module) {
  module.def("has_operator",
             [](std::string_view domain, std::string_view name, std::int64_t opset) {
               return Operators().since_version(domain, name, opset).has_value();
             });
  module.def("signatures", signatures);
}

}  // namespace onnxwire::python
