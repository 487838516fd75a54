#include "compose/partial_binding.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "onnxwire/describe_node.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/value_types.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

/// What stays when an exporter transposes, reshapes or casts a tensor: whether its type is one of
/// sizes, indices and masks, and the number of its elements.
using Likeness = std::pair<bool, std::uint64_t>;

Likeness likeness_of(const TensorProto& tensor) {
  const std::int32_t type = tensor.data_type();
  return {type == TensorProto::INT64 || type == TensorProto::INT32 || type == TensorProto::BOOL,
          element_count(tensor).value_or(0)};
}

/// Such as "'a', 'b', 'c' and 12 more".
std::string some_of(const std::vector<std::string>& names) {
  const std::size_t shown = std::min<std::size_t>(names.size(), 3);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i)
    text += concat({i > 0 ? ", " : "", quoted_name(names[i])});
  return shown == names.size() ? text : concat({text, " and ", names.size() - shown, " more"});
}

Error mixture_error(std::string_view cause) {
  return failure(
      ErrorCode::invalid_argument,
      {cause, "; the model would get only some of its new weights", Advice::allow_partial});
}

/// Exporters keep one of several equal weights, which training may then have set apart.
Result<void> refuse_merged_weights(const Matching& matching) {
  std::map<std::string, std::vector<const Binding*>> shared;  // By type and shape.
  for (const Binding& binding : matching.bindings) {
    if (binding.weight->uses.size() > 1 && !likeness_of(*binding.values).first)
      shared[typed_dims(*binding.values)].push_back(&binding);
  }
  std::map<std::string, std::set<std::string_view>> contents;  // Of those, once they are needed.
  for (const TensorProto* tensor : matching.left_over) {
    const auto alike = shared.find(typed_dims(*tensor));
    if (alike == shared.end() || tensor->data_type() == TensorProto::STRING) continue;
    const auto [known, is_new] = contents.try_emplace(alike->first);
    if (is_new) {
      for (const Binding* binding : alike->second) known->second.insert(binding->bytes.view());
    }
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*tensor));
    ONNXWIRE_TRY_VALUE(const Bytes& bytes, view.share_bytes());
    if (known->second.contains(bytes.view())) continue;
    return mixture_error(concat({quoted_name(tensor->name()),
                                 " is left over in the checkpoint, and has the shape of ",
                                 quoted_name(alike->second[0]->values->name()),
                                 ", which several nodes read, as when an exporter merges them"}));
  }
  return {};
}

/// The rows and columns of a matrix, and the bits of some elements from all over it.
using MatrixSample = std::tuple<std::uint64_t, std::uint64_t, std::vector<std::uint64_t>>;

/// Nothing unless it is a matrix of floats that can be read, and whose elements tell it from
/// others.
std::optional<MatrixSample> sample_matrix(const TensorProto* tensor, bool transposed = false) {
  if (tensor == nullptr || tensor->dims().size() != 2 ||
      element_kind(tensor->data_type()) != ElementKind::floating)
    return std::nullopt;
  const Result<TensorView> view = view_tensor(*tensor);
  if (!view || view->element_count() == 0) return std::nullopt;
  const auto rows = static_cast<std::uint64_t>(tensor->dims(transposed ? 1 : 0));
  const auto columns = static_cast<std::uint64_t>(tensor->dims(transposed ? 0 : 1));
  constexpr std::uint64_t count = 32;
  std::vector<std::uint64_t> bits;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t row = i * rows / count, column = (i * 13 % count) * columns / count;
    double element = 0;
    if (!view->copy_to(std::span(&element, 1),
                       transposed ? column * rows + row : row * columns + column))
      return std::nullopt;
    bits.push_back(std::bit_cast<std::uint64_t>(element));
  }
  if (std::set(bits.begin(), bits.end()).size() <= 2) return std::nullopt;
  return MatrixSample(rows, columns, std::move(bits));
}

/// A checkpoint has one entry for tied embeddings, of which exporters add a transposed copy.
Result<void> refuse_outdated_copies(const Matching& matching) {
  std::map<MatrixSample, std::string_view> untransposed;
  for (const auto& [value, name] : matching.unbound) {
    if (auto sample = sample_matrix(value->constant, true))
      untransposed.emplace(*std::move(sample), name);
  }
  if (untransposed.empty()) return {};
  for (const Binding& binding : matching.bindings) {
    const auto before = sample_matrix(binding.weight->constant);
    const auto copy = before ? untransposed.find(*before) : untransposed.end();
    if (copy == untransposed.end() || sample_matrix(binding.values) == before) continue;
    return mixture_error(concat({quoted_name(copy->second),
                                 " is missing from the checkpoint, and is a transposed copy of ",
                                 quoted_name(binding.values->name()), ", which changes"}));
  }
  return {};
}

}  // namespace

BindingReport report_on(const Matching& matching) {
  BindingReport report = {.bound = matching.bindings.size()};
  std::set<Likeness> left_over;
  for (const TensorProto* tensor : matching.left_over) {
    report.left_over.emplace_back(tensor->name());
    left_over.insert(likeness_of(*tensor));
  }
  for (const auto& [value, name] : matching.unbound) {
    const Document<TensorProto> outline = *outline_of(*value);
    const Likeness own = likeness_of(outline);
    const auto [holds_sizes, count] = own;
    const bool is_large = byte_size(outline).value_or(0) >= 1024;
    const bool looks_trained = value->has_initializer && !holds_sizes && count > 1;
    // Every graph has single integers, and many checkpoints count their steps in one.
    const bool looks_renamed = left_over.contains(own) && count > (holds_sizes ? 1U : 0U);
    if (is_large || looks_trained || looks_renamed) report.missing.push_back(name);
  }
  return report;
}

Result<void> refuse_partial_binding(const Matching& matching, const BindingReport& report) {
  if (report.left_over.empty()) return refuse_outdated_copies(matching);
  if (report.missing.empty()) return refuse_merged_weights(matching);
  return mixture_error(concat({"weights are missing from the checkpoint (", some_of(report.missing),
                               ") and tensors are left over in it (", some_of(report.left_over),
                               "), as when an exporter renames them"}));
}

std::string typed_dims(const TensorProto& tensor) {
  // That is how a checkpoint's reader gives a type that ONNX lacks.
  const bool is_foreign = tensor.data_type() == TensorProto::UNDEFINED && tensor.has_doc_string();
  return (is_foreign ? quoted_name(tensor.doc_string()) : data_type_name(tensor.data_type())) +
         describe_dims(tensor.dims());
}

}  // namespace onnxwire::detail
