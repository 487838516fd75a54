// Loads a model and touches everything: walk, tensors, check, print, save.
#include <string>
#include <vector>

#include "entry.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support.hpp"

namespace onnxwire::fuzz {
namespace {

void read_tensor(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view) return;
  if (view->data_type() == TensorProto::STRING) {
    require(view->to_vector<std::string_view>()->size() == view->element_count(),
            "all strings are there");
    return;
  }
  std::string copied(view->byte_size(), '\0');
  view->copy_bytes(copied.data(), copied.size()).value();
  std::string streamed;
  view->write_bytes([&](std::string_view piece) { return !streamed.append(piece).empty(); })
      .value();
  require(copied == streamed && view->bytes().value_or(copied) == copied,
          "all ways give the same bytes");
  const std::vector<double> values = *view->to_vector<double>();
  if (const auto floats = view->span<float>())
    require(floats->size() == values.size(), "a span is whole");
  if (const auto integers = view->to_vector<std::int64_t>()) {
    require(integers->size() == values.size(), "conversions keep the count");
  }
}

void read_sparse_tensor(const SparseTensorProto& tensor) {
  const Result<SparseTensorView> view = view_sparse_tensor(tensor);
  if (!view || view->element_count() > 4096 || view->values().data_type() == TensorProto::STRING)
    return;
  std::string bytes(view->byte_size(), '\0');
  view->copy_bytes(bytes.data(), bytes.size()).value();
  const bool complex = element_kind(view->values().data_type()) == ElementKind::complex;
  view->copy_to(std::vector<float>(view->element_count() * (complex ? 2 : 1))).value();
}

void print_all(const ModelProto& model) {
  for (const std::string& text :
       {printable_graph(model.graph()), to_string(model), to_string(model, {.shorten_to = 2})}) {
    require(text.find('\x1b') == std::string::npos, "printed text cannot steer a terminal");
  }
}

void save_and_compare(const ModelProto& model) {
  const Bytes bytes = *serialize(model);
  const auto again = *parse(bytes);
  require(*again == model && *model.clone() == model, "copies are equal");

  // Cutting the input anywhere must be an error or a model, never a crash.
  const auto cut = parse(bytes.slice(0, bytes.size() * 2 / 3));
  require(cut || !cut.error().message().empty(), "an error says something");

  SaveOptions options;
  options.threshold = 1;
  options.align = std::uint64_t{1} << bytes.size() % 7;
  const Result<Bytes> aligned = serialize(model, options);
  if (!aligned) return;
  const auto moved = *parse(*aligned);
  const Result<DiffReport> report = diff(model, *moved);
  require(!report || report->same(), "aligning changes no content");
  walk<TensorProto>(*moved, [&](const TensorProto& tensor) {
    const Result<TensorView> view = view_tensor(tensor);
    if (!view || view->storage() != TensorStorage::raw_data || view->byte_size() == 0) return;
    const auto offset = static_cast<std::uint64_t>(view->bytes()->data() - aligned->data());
    require(offset % *options.align == 0, "raw_data is aligned");
  });
}

}  // namespace

void import_model(const ModelProto& model) {
  walk<TensorProto>(model, read_tensor);
  walk<SparseTensorProto>(model, read_sparse_tensor);
  for (const Finding& finding : check(model).findings) {
    require(finding.message == escape_for_terminal(finding.message), "findings are safe to print");
  }
  print_all(model);
  save_and_compare(model);
}

}  // namespace onnxwire::fuzz
