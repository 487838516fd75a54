#include "summary.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/graph_index.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"

namespace onnxwire::cli {
namespace {

void add_to(std::uint64_t& sum, std::uint64_t more) { sum += std::min(more, ~sum); }

void count_tensor(Totals& totals, std::uint64_t elements, std::uint64_t bytes) {
  ++totals.tensors;
  add_to(totals.elements, elements);
  add_to(totals.bytes, bytes);
}

bool is_aligned(const TensorProto& tensor) {
  if (is_external(tensor)) {
    const Result<ExternalData> data = external_data_of(tensor);
    return data && data->offset % wanted_alignment == 0;
  }
  // The input starts on a boundary, so an address in it is aligned when its offset is. Varints are
  // never usable in place, even if a short run of them has been expanded at a good address.
  const bool in_file =
      tensor.has_raw_data() || !tensor.float_data().empty() || !tensor.double_data().empty();
  const Result<TensorView> view = view_tensor(tensor);
  return in_file && view && view->bytes() &&
         reinterpret_cast<std::uintptr_t>(view->bytes()->data()) % wanted_alignment == 0;
}

std::map<std::string, std::uint64_t> count_operators(const ModelProto& model) {
  std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> counts;
  walk<NodeProto>(model, [&](const NodeProto& node) {
    ++counts[{is_default_domain(node.domain()) ? "" : node.domain(), node.op_type()}];
  });

  std::map<std::string, std::uint64_t> by_name;
  std::map<std::string, std::uint64_t> uses_of_look;
  for (const auto& [key, count] : counts) {
    const auto& [domain, op_type] = key;
    std::string name = std::string(domain).append(domain.empty() ? "" : "::").append(op_type);
    for (std::uint64_t use = 0; (use = ++uses_of_look[escape_for_terminal(name)]) != 1;) {
      name.append(" (").append(std::to_string(use)).append(")");
    }
    by_name[name] = count;
  }
  return by_name;
}

using Tensors = std::vector<const TensorProto*>;

/// The same for all locations that differ only in separators, `.` and `..`.
std::string file_key(std::string_view location) {
  std::string slashed(location);
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  // Escaping makes it valid UTF-8, which a path on Windows must be.
  return std::filesystem::path(escape_for_terminal(slashed)).lexically_normal().generic_string();
}

/// `tensors` are all that refer to one file.
std::optional<FileUse> use_of_file(const Tensors& tensors) {
  const Result<std::uint64_t> size = data_file_size(*tensors.front());
  if (!size) return std::nullopt;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> ranges;
  for (const TensorProto* tensor : tensors) {
    const Result<ExternalData> data = external_data_of(*tensor);
    if (!data || data->offset > *size || data->length > *size - data->offset) return std::nullopt;
    ranges.emplace_back(data->offset, data->offset + data->length);
  }

  std::sort(ranges.begin(), ranges.end());
  FileUse use = {*size, *size};
  std::uint64_t counted_to = 0;
  for (const auto& [start, end] : ranges) {
    if (end <= counted_to) continue;
    use.unused -= end - std::max(start, counted_to);
    counted_to = end;
  }
  return use;
}

/// Readers take the last, if there are several.
std::optional<std::string_view> location_of(const TensorProto& tensor) {
  std::optional<std::string_view> location;
  for (const StringStringEntryProto& entry : tensor.external_data()) {
    if (is_external(tensor) && entry.key() == "location") location = entry.value();
  }
  return location;
}

/// For each tensor that holds packed weights, how many they are.
std::map<const TensorProto*, std::uint64_t> count_packed_weights(const ModelProto& model) {
  std::map<const TensorProto*, std::uint64_t> counts;
  const auto is_standard = [](const NodeProto& node) { return is_default_domain(node.domain()); };
  if (walk<NodeProto>(model, is_standard)) return counts;
  const GraphIndex graph(model, {.finds_uses = false, .evicts_weights = true});
  for (const GraphNode& node : graph.nodes()) {
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const TensorProto* stored = node.inputs[i] != nullptr ? node.inputs[i]->constant : nullptr;
      if (const auto count =
              stored != nullptr ? packed_weight_count(*node.proto, i, *stored) : std::nullopt)
        counts[stored] = *count;
    }
  }
  return counts;
}

}  // namespace

Summary::Summary(const ModelProto& model) : operators(count_operators(model)) {
  for (const auto& row : operators) nodes += row.second;

  const std::map<const TensorProto*, std::uint64_t> packed = count_packed_weights(model);
  std::map<std::string, Tensors> tensors_by_file;
  walk<TensorProto>(model, [&](const TensorProto& tensor, const FieldPath& path) {
    const Result<std::uint64_t> bytes = byte_size(tensor);
    const std::uint64_t size = bytes ? *bytes : 0;
    const std::uint64_t elements = packed.contains(&tensor) ? packed.at(&tensor)
                                   : bytes                  ? *element_count(tensor)
                                                            : 0;
    if (const auto location = location_of(tensor)) {
      count_tensor(data_files[*location].totals, elements, size);
      tensors_by_file[file_key(*location)].push_back(&tensor);
    }
    if (!bytes) {
      ++unsized_tensors;
    } else if (path.steps().back().field->name != "indices") {
      count_tensor(parameters, elements, size);
      count_tensor(parameters_by_type[tensor.data_type()], elements, size);
      if (is_aligned(tensor)) add_to(aligned_bytes, size);
    }
  });

  for (const auto& [key, tensors] : tensors_by_file) {
    const std::optional<FileUse> use = use_of_file(tensors);
    for (const TensorProto* tensor : tensors) data_files[*location_of(*tensor)].use = use;
  }
}

}  // namespace onnxwire::cli
