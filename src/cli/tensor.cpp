// onnxwire tensor
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "elements.hpp"
#include "files.hpp"
#include "find_tensor.hpp"
#include "format.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/npy.hpp"
#include "terminal.hpp"

namespace onnxwire::cli {
namespace {

/// The fewest digits that read back as the same number.
template <class Float>
std::string float_text(Float value, bool json) {
  if (!std::isfinite(value)) {
    const char* name = std::isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity";
    return json ? quote_for_json(name) : name;
  }
  char digits[32];
  std::string text(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
  // Readers of JSON round to a double first, and so would miss a rare float by one step.
  if constexpr (std::is_same_v<Float, float>) {
    if (json && static_cast<float>(std::strtod(text.c_str(), nullptr)) != value)
      return float_text(static_cast<double>(value), json);
  }
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/// Prints the first `limit` elements with commas between.
template <class T, class Format>
Result<void> print_as(const TensorView& view, std::uint64_t limit, Format format) {
  const char* separator = "";
  return for_each_batch<T>(view, limit, [&](std::span<const T> batch) {
    return std::all_of(batch.begin(), batch.end(), [&](const T& value) {
      return print(std::exchange(separator, ", ") + format(value));
    });
  });
}

Result<void> print_values(const TensorView& view, std::uint64_t limit, bool json) {
  const auto integer = [](auto value) { return std::to_string(value); };
  const auto real = [&](auto value) { return float_text(value, json); };
  switch (element_kind(view.data_type())) {
    case ElementKind::string:
      return print_as<std::string_view>(view, limit, quote_for_json);
    case ElementKind::boolean:
      return print_as<std::uint8_t>(
          view, limit, [](std::uint8_t b) { return std::string(b != 0 ? "true" : "false"); });
    case ElementKind::signed_integer:
      return print_as<std::int64_t>(view, limit, integer);
    case ElementKind::unsigned_integer:
      return print_as<std::uint64_t>(view, limit, integer);
    case ElementKind::complex:
      return print_as<Complex128>(view, limit, [&](Complex128 z) {
        return '[' + real(z.real) + ", " + real(z.imag) + ']';
      });
    default:
      // Programs read JSON numbers as doubles, so only those digits give them the exact value.
      if (json || view.data_type() == TensorProto::DOUBLE)
        return print_as<double>(view, limit, real);
      return print_as<float>(view, limit, real);
  }
}

std::string dims_text(const TensorView& view) {
  return bracketed(view.dims(), [](std::int64_t dim) { return std::to_string(dim); });
}

Result<void> print_tensor_json(const TensorView& view, std::string_view name) {
  std::string start = json_object({{"name", quote_for_json(name)},
                                   {"dtype", quote_for_json(enum_name(view.data_type()))},
                                   {"dims", dims_text(view)},
                                   {"values", "["}});
  start.pop_back();  // The values stream out before the object ends.
  print(start);
  Result<void> printed = print_values(view, view.element_count(), true);
  print("]}\n");
  return printed;
}

Result<void> print_summary(const TensorView& view, std::string_view name) {
  constexpr std::uint64_t values_shown = 16;
  print("Name    " + escape_for_terminal(name) + "\nType    " + data_type_name(view.data_type()) +
        dims_text(view) + "\nSize    " + count_of(view.element_count(), "element") + ", " +
        byte_count(view.byte_size()) + "\n");
  if (const Result<ExternalData> data = external_data_of(view.tensor())) {
    print("File    " + escape_for_terminal(data->location) + " at offset " +
          std::to_string(data->offset) + "\n");
  }
  print("Values  [");
  Result<void> printed = print_values(view, values_shown, false);
  print(view.element_count() > values_shown ? ", ...]\n" : "]\n");
  return printed;
}

Result<void> show(const Message& root, const TensorView& view, const Arguments& arguments) {
  if (const auto file = arguments.value("--raw")) {
    return export_binary(root, *file, arguments,
                         [&](const Sink& sink) { return view.write_bytes(sink); });
  }
  if (const auto file = arguments.value("--npy")) {
    return export_binary(root, *file, arguments,
                         [&](const Sink& sink) { return write_npy(view, sink); });
  }
  return (arguments.has("--json") ? print_tensor_json : print_summary)(view, arguments.operand(1));
}

Status run_tensor(const Arguments& arguments) {
  if (auto one = arguments.allow_one_of({"--json", "--raw", "--npy"}); !one)
    return fail_usage(one.error());
  const auto document = load_message(arguments, arguments.operand(0));
  if (!document) return fail(document.error());
  constexpr std::size_t default_dense_size = 1 << 30;
  const auto tensor = find_tensor(document->root(), arguments.operand(1),
                                  arguments.count("--max-memory", default_dense_size));
  if (!tensor) return fail(tensor.error());
  const Result<TensorView> view = view_tensor(tensor->root());
  if (!view) return fail(view.error());
  const Result<void> shown = show(document->root(), *view, arguments);
  return shown ? Status::success : fail(shown.error());
}

}  // namespace

Command tensor_command() {
  return {"tensor",
          {"FILE", "NAME"},
          "Show or export an initializer, or the output of a Constant node",
          {
              {"--json", "", "print all values as JSON"},
              {"--raw", "OUT", "write the bytes as raw_data would hold them"},
              {"--npy", "OUT", "write a NumPy file, widening types that NumPy lacks"},
              force_flag,
              kind_flag,
          },
          {"tensor model.onnx conv1.weight --npy weight.npy", "tensor model.onnx conv1.bias",
           "tensor input_0.pb x --as tensor --json"},
          run_tensor};
}

}  // namespace onnxwire::cli
