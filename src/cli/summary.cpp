#include "summary.hpp"

#include <algorithm>

#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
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

}  // namespace

Summary::Summary(const ModelProto& model) : operators(count_operators(model)) {
  for (const auto& row : operators) nodes += row.second;

  walk<TensorProto>(model, [&](const TensorProto& tensor, const FieldPath& path) {
    const Result<std::uint64_t> bytes = byte_size(tensor);
    const std::uint64_t size = bytes ? *bytes : 0;
    const std::uint64_t elements = bytes ? *element_count(tensor) : 0;
    for (const StringStringEntryProto& entry : tensor.external_data()) {
      if (is_external(tensor) && entry.key() == "location")
        count_tensor(data_files[entry.value()], elements, size);
    }
    if (!bytes) {
      ++unsized_tensors;
    } else if (path.steps().back().field->name != "indices") {
      count_tensor(parameters, elements, size);
      count_tensor(parameters_by_type[tensor.data_type()], elements, size);
      if (is_aligned(tensor)) add_to(aligned_bytes, size);
    }
  });
}

}  // namespace onnxwire::cli
