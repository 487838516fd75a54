// onnxwire shapes
#include "onnxwire/shapes.hpp"

#include <charconv>
#include <map>
#include <utility>

#include "files.hpp"
#include "findings.hpp"
#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/try.hpp"
#include "sizes.hpp"
#include "summary.hpp"
#include "table.hpp"
#include "terminal.hpp"
#include "types.hpp"

namespace onnxwire::cli {
namespace {

Result<ShapeOptions> shape_options(const Arguments& arguments) {
  ShapeOptions options;
  options.count_totals = true;
  options.ignore_declared_shapes = arguments.has("--ignore-declared");
  options.max_expansion = arguments.size(expansion_flag.name).value_or(options.max_expansion);
  for (const GivenFlag& flag : arguments.flags()) {
    if (flag.name != "--dim") continue;
    ONNXWIRE_TRY_VALUE(options.dimensions[flag.value], parse_dimension(flag.second_value));
  }
  return options;
}

Document<ValueInfoProto> described(std::string_view name, const InferredShapes& shapes) {
  Document<ValueInfoProto> value;
  value->set_name(name);
  if (const auto type = shapes.type_of(name)) value->mutable_type()->copy_from(*type);
  return value;
}

void print_values(const GraphProto& graph, const InferredShapes& shapes) {
  std::map<std::string_view, std::string_view> sources;
  for (const ValueInfoProto& input : graph.input()) sources[input.name()] = "input";
  for (const NodeProto& node : graph.node()) {
    for (const std::string_view output : node.output()) sources[output] = node.op_type();
  }
  print_table("", rows_of(shapes.names(), [&](std::string_view name) {
                const std::string_view source =
                    sources.try_emplace(name, "initializer").first->second;
                const Document<ValueInfoProto> value = described(name, shapes);
                return row_of(name, source, type_text(value->type()));
              }));
}

std::optional<std::uint64_t> number_in(const std::string& amount) {
  std::uint64_t number = 0;
  const auto [stop, fault] = std::from_chars(amount.data(), amount.data() + amount.size(), number);
  return fault == std::errc() && stop == amount.data() + amount.size() ? std::optional(number)
                                                                       : std::nullopt;
}

std::string amount_json(const std::string& amount) {
  return number_in(amount) ? amount : quote_for_json(amount);
}

void print_shapes_json(const InferredShapes& shapes, const ShapeTotals& totals,
                       const Totals& parameters) {
  print("{\"values\": [");
  const char* separator = "";
  for (const std::string_view name : shapes.names())
    print(std::exchange(separator, ", ") + value_json(described(name, shapes)));
  const auto activation_json = [](const ShapeTotals::Activation& activation) {
    return json_object(
        {{"name", quote_for_json(activation.name)}, {"bytes", amount_json(activation.bytes)}});
  };
  print("], \"totals\": " +
        json_object({
            {"parameters", std::to_string(parameters.elements)},
            {"parameter_bytes", std::to_string(parameters.bytes)},
            {"multiply_adds", amount_json(totals.multiply_adds)},
            {"uncounted_nodes", std::to_string(totals.uncounted_nodes)},
            {"largest_activations", bracketed(totals.largest_activations, activation_json)},
            {"unsized_activations", std::to_string(totals.unsized_activations)},
        }) +
        "}\n");
}

void print_totals(const ShapeTotals& totals, const Totals& parameters) {
  const auto leaving_out = [](std::size_t count, std::string_view noun) {
    return count == 0 ? "" : ", leaving out " + count_of(count, noun) + " of unknown size";
  };
  const std::optional<std::uint64_t> work = number_in(totals.multiply_adds);
  print("\nParameters: " + with_commas(parameters.elements) + " (" + byte_count(parameters.bytes) +
        ")\nMultiply-adds: " +
        (work ? with_commas(*work) : escape_for_terminal(totals.multiply_adds)) +
        leaving_out(totals.uncounted_nodes, "node") + "\nLargest activation: ");
  const char* separator = "";
  for (const auto& [name, bytes] : totals.largest_activations) {
    const std::optional<std::uint64_t> number = number_in(bytes);
    print(std::exchange(separator, "\n  or ") +
          (number ? byte_count(*number) : escape_for_terminal(bytes) + " bytes") + " in " +
          quote(name));
  }
  print((totals.largest_activations.empty() ? "none" : "") +
        leaving_out(totals.unsized_activations, "value") + "\n");
}

Status run_shapes(const Arguments& arguments) {
  const Result<ShapeOptions> options = shape_options(arguments);
  if (!options) return fail_usage(options.error());
  const auto document = load_model(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  const ModelProto& model = document->root();
  if (const auto graph = require_graph(model, arguments.operand(0)); !graph)
    return fail(graph.error());
  const Result<InferredShapes> shapes = infer_shapes(model, *options);
  if (!shapes) return fail(shapes.error());

  print_findings(as_warnings(shapes->report()));
  const ShapeTotals totals = shapes->totals().value_or(ShapeTotals());
  const Totals parameters = Summary(model).parameters;
  if (arguments.has("--json")) {
    print_shapes_json(*shapes, totals, parameters);
    return Status::success;
  }
  print_values(model.graph(), *shapes);
  print_totals(totals, parameters);
  return Status::success;
}

}  // namespace

Command shapes_command() {
  return {"shapes",
          {"FILE"},
          "Infer each value's type and shape, and what a run costs",
          {
              {"--json", "", "print JSON"},
              {"--dim", "NAME N", "give a named dimension a size"},
              {"--ignore-declared", "", "go by the shapes of the inputs alone"},
              expansion_flag,
          },
          {"shapes model.onnx", "shapes model.onnx --dim batch 1 --dim sequence 512 --json"},
          run_shapes};
}

}  // namespace onnxwire::cli
