// onnxwire info
#include <algorithm>

#include "files.hpp"
#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "summary.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

using Dimension = TensorShapeProto::Dimension;

/// Null unless the type is a tensor's, and its rank is known.
const TensorShapeProto* shape_of(const TypeProto& type) {
  if (type.tensor_type().has_shape()) return &type.tensor_type().shape();
  return type.sparse_tensor_type().has_shape() ? &type.sparse_tensor_type().shape() : nullptr;
}

std::string shape_text(const TypeProto& type) {
  const TensorShapeProto* shape = shape_of(type);
  if (shape == nullptr) return "";
  return bracketed(shape->dim(), [](const Dimension& dim) {
    if (dim.has_dim_value()) return std::to_string(dim.dim_value());
    return std::string(dim.dim_param().empty() ? "?" : dim.dim_param());
  });
}

/// Such as `FLOAT[batch, 3]` or `sequence<INT64>`, not yet escaped.
std::string type_text(const TypeProto& type) {
  switch (type.value_case()) {
    case TypeProto::kTensorType:
      return data_type_name(type.tensor_type().elem_type()) + shape_text(type);
    case TypeProto::kSparseTensorType:
      return "sparse<" + data_type_name(type.sparse_tensor_type().elem_type()) + shape_text(type) +
             ">";
    case TypeProto::kSequenceType:
      return "sequence<" + type_text(type.sequence_type().elem_type()) + ">";
    case TypeProto::kOptionalType:
      return "optional<" + type_text(type.optional_type().elem_type()) + ">";
    case TypeProto::kMapType:
      return "map<" + data_type_name(type.map_type().key_type()) + ", " +
             type_text(type.map_type().value_type()) + ">";
    case TypeProto::kOpaqueType:
      return "opaque<" + std::string(type.opaque_type().domain()) + ", " +
             std::string(type.opaque_type().name()) + ">";
    default:
      return "?";
  }
}

std::string value_json(const ValueInfoProto& value) {
  const auto dim_json = [](const Dimension& dim) {
    if (dim.has_dim_value()) return std::to_string(dim.dim_value());
    return dim.has_dim_param() ? quote_for_json(dim.dim_param()) : "null";
  };
  const TypeProto& type = value.type();
  const TensorShapeProto* shape = shape_of(type);
  const bool dense = type.has_tensor_type();
  const std::int32_t dtype =
      dense ? type.tensor_type().elem_type() : type.sparse_tensor_type().elem_type();
  return json_object({
      {"name", quote_for_json(value.name())},
      {"type", quote_for_json(type_text(type))},
      {"dtype",
       dense || type.has_sparse_tensor_type() ? quote_for_json(data_type_name(dtype)) : "null"},
      {"shape", shape != nullptr ? bracketed(shape->dim(), dim_json) : "null"},
  });
}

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

/// Two columns of text that is not yet escaped.
using Rows = std::vector<std::pair<std::string, std::string>>;

void print_section(const std::string& title, const Rows& rows) {
  if (rows.empty()) return;
  constexpr std::size_t widest = 40;
  std::size_t width = 0;
  for (const auto& row : rows)
    width = std::max(width, std::min(count_characters(escape_for_terminal(row.first)), widest));
  print(title);
  for (const auto& [left, right] : rows) {
    print((title.empty() ? "" : "  ") + pad(escape_for_terminal(left), width) + "  " +
          escape_for_terminal(right) + "\n");
  }
}

template <class Items, class Row>
Rows rows_of(const Items& items, Row row) {
  Rows rows;
  for (const auto& item : items) rows.emplace_back(row(item));
  return rows;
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
  Rows header = {{"IR version", std::to_string(model.ir_version())}, {"Producer", producer}};
  if (!model.graph().name().empty()) header.emplace_back("Graph", model.graph().name());
  if (!model.functions().empty())
    header.emplace_back("Functions", with_commas(model.functions().size()));
  print_section("", header);

  print_section("\nOpsets\n", rows_of(model.opset_import(), [](const OperatorSetIdProto& opset) {
                  return std::pair(opset.domain().empty() ? "ai.onnx" : opset.domain(),
                                   std::to_string(opset.version()));
                }));
  const auto value_row = [](const ValueInfoProto& value) {
    return std::pair(value.name(), type_text(value.type()));
  };
  print_section("\nInputs\n", rows_of(model.graph().input(), value_row));
  print_section("\nOutputs\n", rows_of(model.graph().output(), value_row));

  std::vector<std::pair<std::string_view, std::uint64_t>> operators(summary.operators.begin(),
                                                                    summary.operators.end());
  std::stable_sort(operators.begin(), operators.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  print_section("\nOperators: " + count_of(summary.nodes, "node") + "\n",
                rows_of(operators, [](const auto& row) {
                  return std::pair(row.first, with_commas(row.second));
                }));

  Rows types = rows_of(summary.parameters_by_type, [](const auto& row) {
    return std::pair(data_type_name(row.first), totals_text(row.second));
  });
  if (summary.unsized_tensors != 0)
    types.emplace_back("?", count_of(summary.unsized_tensors, "tensor") +
                                " of unknown size; see `onnxwire check`");
  print_section(
      "\nParameters: " + totals_text(summary.parameters) + "; " + aligned_text(summary) + "\n",
      types);
  print_section("\nData files\n", rows_of(summary.data_files, [](const auto& row) {
                  return std::pair(row.first, data_file_text(row.second));
                }));
  print_section(
      "\nMetadata\n", rows_of(model.metadata_props(), [](const StringStringEntryProto& entry) {
        const std::string_view value = entry.value();
        const std::string shown(detail::whole_characters(value, 200));
        if (shown.size() == value.size()) return std::pair(entry.key(), shown);
        return std::pair(entry.key(), shown + "... (" + byte_count(value.size()) + "; see --json)");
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
