// onnxwire info
#include <algorithm>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "summary.hpp"
#include "table.hpp"
#include "terminal.hpp"
#include "types.hpp"

namespace onnxwire::cli {
namespace {

JsonMembers with_totals(JsonMembers members, const Totals& totals) {
  members.emplace_back("tensors", std::to_string(totals.tensors));
  members.emplace_back("count", std::to_string(totals.elements));
  members.emplace_back("bytes", std::to_string(totals.bytes));
  return members;
}

void print_json(const ModelProto& model, const Summary& summary) {
  JsonMembers operators;
  for (const auto& [name, count] : summary.operators)
    operators.emplace_back(name, std::to_string(count));
  JsonMembers parameters = with_totals({}, summary.parameters);
  parameters.emplace_back("aligned_bytes", std::to_string(summary.aligned_bytes));
  parameters.emplace_back("unsized_tensors", std::to_string(summary.unsized_tensors));
  parameters.emplace_back(
      "by_type", bracketed(summary.parameters_by_type, [](const auto& row) {
        return json_object(
            with_totals({{"dtype", quote_for_json(data_type_name(row.first))}}, row.second));
      }));
  const auto opset_json = [](const OperatorSetIdProto& opset) {
    return json_object(
        {{"domain", quote_for_json(opset.domain())}, {"version", std::to_string(opset.version())}});
  };
  const auto entry_json = [](const StringStringEntryProto& entry) {
    return json_object(
        {{"key", quote_for_json(entry.key())}, {"value", quote_for_json(entry.value())}});
  };
  const auto file_json = [](const auto& row) {
    JsonMembers members = with_totals({{"location", quote_for_json(row.first)}}, row.second.totals);
    if (const std::optional<FileUse>& use = row.second.use) {
      members.emplace_back("file_bytes", std::to_string(use->size));
      members.emplace_back("unused_bytes", std::to_string(use->unused));
    }
    return json_object(members);
  };

  print(json_object({
      {"ir_version", std::to_string(model.ir_version())},
      {"producer_name", quote_for_json(model.producer_name())},
      {"producer_version", quote_for_json(model.producer_version())},
      {"graph_name", quote_for_json(model.graph().name())},
      {"opsets", bracketed(model.opset_import(), opset_json)},
      {"inputs", bracketed(model.graph().input(), value_json)},
      {"outputs", bracketed(model.graph().output(), value_json)},
      {"nodes", std::to_string(summary.nodes)},
      {"functions", std::to_string(model.functions_size())},
      {"operators", json_object(operators)},
      {"parameters", json_object(parameters)},
      {"metadata", bracketed(model.metadata_props(), entry_json)},
      {"data_files", bracketed(summary.data_files, file_json)},
  }));
  print("\n");
}

std::string totals_text(const Totals& totals) {
  return with_commas(totals.elements) + " in " + count_of(totals.tensors, "tensor") + ", " +
         byte_count(totals.bytes);
}

/// Rounded down, so that 100 means all.
std::string aligned_text(const Summary& summary) {
  const std::uint64_t all = summary.parameters.bytes;
  const auto share = static_cast<double>(summary.aligned_bytes) /
                     static_cast<double>(std::max<std::uint64_t>(all, 1));
  return std::to_string(static_cast<int>(100 * share)) + "% of the bytes are aligned to " +
         std::to_string(wanted_alignment);
}

std::string data_file_text(const DataFile& file) {
  const std::string text =
      count_of(file.totals.tensors, "tensor") + ", " + byte_count(file.totals.bytes) + "; ";
  if (!file.use) return text + "missing or faulty, see `onnxwire check`";
  return text + byte_count(file.use->unused) + " of the file's " + byte_count(file.use->size) +
         " unused";
}

void print_for_people(const ModelProto& model, const Summary& summary) {
  std::string producer(model.producer_name().empty() ? "unknown" : model.producer_name());
  if (!model.producer_version().empty()) producer.append(" ").append(model.producer_version());
  Rows header = {row_of("IR version", std::to_string(model.ir_version())),
                 row_of("Producer", producer)};
  if (!model.graph().name().empty()) header.push_back(row_of("Graph", model.graph().name()));
  if (!model.functions().empty())
    header.push_back(row_of("Functions", with_commas(model.functions().size())));
  print_table("", header);

  print_table("\nOpsets\n", rows_of(model.opset_import(), [](const OperatorSetIdProto& opset) {
                return row_of(opset.domain().empty() ? "ai.onnx" : opset.domain(),
                              std::to_string(opset.version()));
              }));
  const auto value_row = [](const ValueInfoProto& value) {
    return row_of(value.name(), type_text(value.type()));
  };
  print_table("\nInputs\n", rows_of(model.graph().input(), value_row));
  print_table("\nOutputs\n", rows_of(model.graph().output(), value_row));

  std::vector<std::pair<std::string_view, std::uint64_t>> operators(summary.operators.begin(),
                                                                    summary.operators.end());
  std::stable_sort(operators.begin(), operators.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  print_table("\nOperators: " + count_of(summary.nodes, "node") + "\n",
              rows_of(operators,
                      [](const auto& row) { return row_of(row.first, with_commas(row.second)); }));

  Rows types = rows_of(summary.parameters_by_type, [](const auto& row) {
    return row_of(data_type_name(row.first), totals_text(row.second));
  });
  if (summary.unsized_tensors != 0)
    types.push_back(row_of("?", count_of(summary.unsized_tensors, "tensor") +
                                    " of unknown size; see `onnxwire check`"));
  print_table(
      "\nParameters: " + totals_text(summary.parameters) + "; " + aligned_text(summary) + "\n",
      types);
  print_table("\nData files\n", rows_of(summary.data_files, [](const auto& row) {
                return row_of(row.first, data_file_text(row.second));
              }));
  print_table(
      "\nMetadata\n", rows_of(model.metadata_props(), [](const StringStringEntryProto& entry) {
        const std::string_view value = entry.value();
        const std::string shown(whole_characters(value, 200));
        if (shown.size() == value.size()) return row_of(entry.key(), shown);
        return row_of(entry.key(), shown + "... (" + byte_count(value.size()) + "; see --json)");
      }));
}

Status run_info(const Arguments& arguments) {
  const auto document = load_model(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  const ModelProto& model = document->root();
  if (auto whole = require_graph(model, arguments.operand(0)); !whole) return fail(whole.error());
  (arguments.has("--json") ? print_json : print_for_people)(model, Summary(model));
  return Status::success;
}

}  // namespace

Command info_command() {
  return {"info",
          {"FILE"},
          "Summarise a model: versions, inputs, outputs, operators, weights",
          {{"--json", "", "print JSON"}},
          {"info model.onnx", "info model.onnx --json"},
          run_info};
}

}  // namespace onnxwire::cli
