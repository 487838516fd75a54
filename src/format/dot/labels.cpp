#include "format/dot/labels.hpp"

#include "format/text/numbers.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/tensor_view.hpp"
#include "tensor/element_types.hpp"

namespace onnxwire::detail::dot {
namespace {

/// Exporters' names differ most at their ends.
std::string without_middle(std::string_view text) {
  constexpr std::size_t head = 24;
  constexpr std::size_t tail = 40;
  if (text.size() <= head + tail) return std::string(text);
  return concat({whole_characters(text, head), "...",
                 text.substr(whole_characters(text, text.size() - tail + 3).size())});
}

template <class List, class Show>
std::string joined(const List& items, Show show) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(show(item));
  return text;
}

std::string dense_type_text(std::int32_t type, const Repeated<std::int64_t>& dims) {
  const auto show = [](std::int64_t dim) { return concat({dim}); };
  return concat({data_type_name(type), "[", joined(dims, show), "]"});
}

/// Empty unless the elements are a few real numbers in the model itself.
std::string elements_text(const TensorProto& tensor) {
  constexpr std::uint64_t most_shown = 6;
  const ElementKind kind = element_kind(tensor.data_type());
  if (is_external(tensor) || kind == ElementKind::complex || kind == ElementKind::string) return "";
  const Result<TensorView> view = view_tensor(tensor);
  if (!view || view->element_count() > most_shown) return "";

  const auto show_all = [&]<class Number>(const Result<std::vector<Number>>& values) {
    if (!values) return std::string();
    const std::string text = joined(*values, [](Number value) {
      std::string number;
      if constexpr (std::is_integral_v<Number>) {
        Word(value).append_to(number);
      } else {
        append_rounded(number, value, 6);
      }
      return number;
    });
    return tensor.dims().empty() ? concat({" = ", text}) : concat({" = {", text, "}"});
  };
  return kind == ElementKind::floating ? show_all(view->to_vector<double>())
                                       : show_all(view->to_vector<std::int64_t>());
}

}  // namespace

std::string label_for(std::string_view text) {
  std::string label;
  for (const char c : escape_for_terminal(without_middle(text))) {
    // Graphviz expands both `\N` and `&amp;` in a quoted label.
    if (c == '"' || c == '\\') label += '\\';
    label += c;
    if (c == '&') label += "amp;";
    // XML forbids these two characters, and Graphviz would copy them into an SVG.
    if (label.ends_with("\xef\xbf\xbe")) label.replace(label.size() - 3, 3, R"(\\ufffe)");
    if (label.ends_with("\xef\xbf\xbf")) label.replace(label.size() - 3, 3, R"(\\uffff)");
  }
  return label;
}

std::string label_for(const TypeProto& type) {
  if (type.value_case() == TypeProto::VALUE_NOT_SET) return "";
  if (!type.has_tensor_type()) return label_for(printable_type(type));
  std::string text = data_type_name(type.tensor_type().elem_type());
  if (type.tensor_type().has_shape()) {
    text += concat({"[", joined(type.tensor_type().shape().dim(), printable_dim), "]"});
  }
  return label_for(text);
}

std::string label_for(const TensorProto& tensor) {
  return label_for(dense_type_text(tensor.data_type(), tensor.dims()) + elements_text(tensor));
}

std::string label_for(const SparseTensorProto& tensor) {
  return label_for(
      concat({"sparse ", dense_type_text(tensor.values().data_type(), tensor.dims())}));
}

std::string label_for(const AttributeProto& attribute) {
  if (!attribute.has_t()) return label_for(printable_attribute(attribute));
  return concat({label_for(attribute.name()), ": ", label_for(attribute.t())});
}

std::string label_for_constant(const AttributeProto& attribute) {
  if (attribute.has_t()) return label_for(attribute.t());
  if (attribute.has_sparse_tensor()) return label_for(attribute.sparse_tensor());
  Document<TensorProto> tensor;
  fill_from_plain_constant(*tensor, attribute);
  return label_for(*tensor);
}

}  // namespace onnxwire::detail::dot
