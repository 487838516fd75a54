// onnxwire tensors
#include <algorithm>
#include <array>
#include <charconv>

#include "editing.hpp"
#include "format.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/tensor_statistics.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "progress_bar.hpp"
#include "table.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

struct ListedWeight {
  std::string_view name;
  std::int32_t data_type;
  std::string shape;
  std::optional<std::uint64_t> bytes;  ///< Nothing if the shape or type is at fault.
  bool is_sparse;
  bool is_external;
  std::optional<ExternalData> data;  ///< Of a sparse tensor, that of its values.
  std::string field_path;
  Document<TensorProto> made = {};  ///< Holds `tensor`, if the model has it in another form.
  const TensorProto* tensor = nullptr;
  std::optional<TensorStatistics> statistics = {};
};

/// A tensor in an attribute goes by the output of its node, as a Constant's does.
std::string_view name_at(const TensorProto& tensor, const FieldPath& path) {
  const auto steps = path.steps();
  const Message* holder = steps.size() < 2 ? nullptr : steps[steps.size() - 2].parent;
  if (steps.back().field->name.ends_with("initializer") || holder == nullptr ||
      &holder->descriptor() != &NodeProto::descriptor()) {
    return tensor.name();
  }
  const auto& node = static_cast<const NodeProto&>(*holder);
  const bool goes_by_output = tensor.name().empty() || constant_attribute(node) != nullptr;
  return goes_by_output && !node.output().empty() ? node.output(0) : tensor.name();
}

ListedWeight describe_weight(std::string_view name, const TensorProto& tensor,
                             Repeated<std::int64_t> dims, const FieldPath& path) {
  const Result<std::uint64_t> bytes = byte_size(tensor);
  ListedWeight weight = {name,
                         tensor.data_type(),
                         bracketed(dims, [](std::int64_t size) { return std::to_string(size); }),
                         bytes ? std::optional(*bytes) : std::nullopt,
                         false,
                         is_external(tensor),
                         std::nullopt,
                         path.string()};
  weight.tensor = &tensor;
  if (!weight.is_external) return weight;
  if (const Result<ExternalData> data = external_data_of(tensor)) weight.data = *data;
  return weight;
}

std::vector<ListedWeight> list_weights(const ModelProto& model) {
  std::vector<ListedWeight> weights;
  walk<TensorProto>(model, [&](const TensorProto& tensor, const FieldPath& path) {
    if (&path.steps().back().parent->descriptor() == &SparseTensorProto::descriptor()) return;
    weights.push_back(describe_weight(name_at(tensor, path), tensor, tensor.dims(), path));
  });
  walk<SparseTensorProto>(model, [&](const SparseTensorProto& sparse, const FieldPath& path) {
    ListedWeight weight =
        describe_weight(name_at(sparse.values(), path), sparse.values(), sparse.dims(), path);
    weight.is_sparse = true;
    if (weight.bytes) *weight.bytes += byte_size(sparse.indices()).value_or(0);
    weights.push_back(std::move(weight));
  });
  walk<NodeProto>(model, [&](const NodeProto& node, const FieldPath& path) {
    const AttributeProto* attribute = constant_attribute(node);
    if (attribute == nullptr || attribute->has_t() || attribute->has_sparse_tensor()) return;
    Document<TensorProto> tensor;
    fill_from_plain_constant(tensor, *attribute);
    weights.push_back(describe_weight(node.output(0), tensor, tensor->dims(), path));
    weights.back().made = std::move(tensor);
    weights.back().tensor = &weights.back().made.root();
  });
  std::stable_sort(weights.begin(), weights.end(),
                   [](const auto& a, const auto& b) { return a.bytes > b.bytes; });
  return weights;
}

/// Those of a sparse tensor are of the values that it stores.
Result<void> add_statistics(std::vector<ListedWeight>& weights) {
  std::uint64_t done = 0, total = 0;
  for (const ListedWeight& weight : weights) total += weight.bytes.value_or(0);
  ProgressBar bar;
  for (ListedWeight& weight : weights) {
    if (element_bits(weight.data_type) == 0) continue;
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*weight.tensor));
    ONNXWIRE_TRY_VALUE(weight.statistics, tensor_statistics(view));
    if (total > 0) bar.show(done += weight.bytes.value_or(0), total);
  }
  return {};
}

/// The least, the greatest, the NaNs and the infinities, each with all its digits.
std::array<std::string, 4> statistics_of(const ListedWeight& weight, const char* missing) {
  if (!weight.statistics) return {missing, missing, missing, missing};
  const auto text = [&](const std::optional<TensorStatistics::Number>& number) -> std::string {
    if (!number) return missing;
    char digits[32];
    const auto write = [&](auto value) {
      return std::to_chars(digits, std::end(digits), value).ptr;
    };
    return {digits, std::visit(write, *number)};
  };
  return {text(weight.statistics->least), text(weight.statistics->greatest),
          std::to_string(weight.statistics->nans), std::to_string(weight.statistics->infinities)};
}

constexpr const char* statistics_names[] = {"min", "max", "nans", "infinities"};

Row weight_row(const ListedWeight& weight, bool has_statistics) {
  std::string place = weight.is_external ? "a faulty reference" : "inline";
  if (weight.data)
    place = std::string(weight.data->location) + " at " + with_commas(weight.data->offset);
  Row row = row_of(
      weight.name, (weight.is_sparse ? "sparse " : "") + data_type_name(weight.data_type),
      weight.shape, weight.bytes ? byte_count(*weight.bytes) : "?", place, weight.field_path);
  const auto cells = statistics_of(weight, "-");
  if (has_statistics) row.insert(row.end() - 2, cells.begin(), cells.end());
  return row;
}

std::string weight_json(const ListedWeight& weight, bool has_statistics) {
  JsonMembers members = {
      {"name", quote_for_json(weight.name)},
      {"dtype", quote_for_json(data_type_name(weight.data_type))},
      {"shape", weight.shape},
      {"bytes", weight.bytes ? std::to_string(*weight.bytes) : "null"},
      {"sparse", weight.is_sparse ? "true" : "false"},
      {"place", quote_for_json(weight.is_external ? "external" : "inline")},
      {"location", weight.data ? quote_for_json(weight.data->location) : "null"},
      {"offset", weight.data ? std::to_string(weight.data->offset) : "null"},
      {"field_path", quote_for_json(weight.field_path)},
  };
  const auto cells = statistics_of(weight, "null");
  for (std::size_t i = 0; has_statistics && i < cells.size(); ++i)
    members.emplace_back(statistics_names[i], cells[i]);
  return json_object(members);
}

Status run_tensors(const Arguments& arguments) {
  const auto model = load_for_names(arguments, arguments.operand(0));
  if (!model) return fail(model.error());
  std::vector<ListedWeight> weights = list_weights(*model);
  const bool has_statistics = arguments.has("--stats");
  if (const Result<void> read = has_statistics ? add_statistics(weights) : Result<void>(); !read)
    return fail(read.error());
  if (arguments.has("--json")) {
    const auto json = [&](const ListedWeight& one) { return weight_json(one, has_statistics); };
    print(json_object({{"tensors", bracketed(weights, json)}}) + "\n");
  } else if (weights.empty()) {
    print("no weights\n");
  } else {
    Rows rows = rows_of(weights, [&](const auto& one) { return weight_row(one, has_statistics); });
    Row heading = row_of("name", "type", "shape", "bytes", "place", "field");
    if (has_statistics)
      heading.insert(heading.end() - 2, std::begin(statistics_names), std::end(statistics_names));
    rows.insert(rows.begin(), heading);
    print_table("", rows);
  }
  return Status::success;
}

}  // namespace

Command tensors_command() {
  return {"tensors",
          {"FILE"},
          "List every weight with its type, shape, size and place, largest first",
          {{"--stats", "",
            "read each weight for its least and greatest finite value, NaNs and infinities"},
           {"--json", "", "print JSON"}},
          {"tensors model.onnx", "tensors model.onnx --stats --json"},
          run_tensors};
}

}  // namespace onnxwire::cli
