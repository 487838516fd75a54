#include "npy.hpp"

#include <string>

#include "elements.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::cli {
namespace {

std::string npy_header(std::span<const std::int64_t> dims, const std::string& dtype) {
  std::string shape;
  for (const std::int64_t dim : dims) shape += std::to_string(dim) + ", ";
  std::string text = "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (" + shape + ")}";

  // Version 1 gives the text's length in two bytes, and version 2 in four.
  const std::size_t length_size = text.size() < 65000 ? 2 : 4;
  std::string header = {'\x93', 'N', 'U', 'M', 'P', 'Y', static_cast<char>(length_size / 2), '\0'};
  while ((header.size() + length_size + text.size() + 1) % 64 != 0) text += ' ';
  text += '\n';
  for (std::size_t i = 0; i < length_size; ++i) header += static_cast<char>(text.size() >> (8 * i));
  return header + text;
}

Result<void> send(const Sink& sink, std::string_view bytes) {
  if (sink(bytes)) return {};
  return Error(ErrorCode::cancelled, "cancelled");
}

template <class Wide>
Result<void> write_widened(const TensorView& view, const char* dtype, const Sink& sink) {
  ONNXWIRE_TRY(send(sink, npy_header(view.dims(), dtype)));
  return for_each_batch<Wide>(view, view.element_count(), [&](std::span<const Wide> batch) {
    return sink(encode_elements(data_type_of<Wide>, batch)->view());
  });
}

Result<void> write_strings(const TensorView& view, const Sink& sink) {
  std::size_t width = 1;
  for (const std::string_view text : view.tensor().string_data()) {
    width = std::max(width, text.size());
    if (text.ends_with('\0'))
      return Error(ErrorCode::invalid_argument,
                   "a .npy file cannot hold a string that ends in a zero byte");
  }
  Result<void> sent = send(sink, npy_header(view.dims(), "|S" + std::to_string(width)));
  for (const std::string_view text : view.tensor().string_data()) {
    if (sent) sent = send(sink, std::string(text) + std::string(width - text.size(), '\0'));
  }
  return sent;
}

char numpy_kind(ElementKind kind) {
  if (kind == ElementKind::boolean) return 'b';
  if (kind == ElementKind::signed_integer) return 'i';
  if (kind == ElementKind::unsigned_integer) return 'u';
  return kind == ElementKind::complex ? 'c' : 'f';
}

}  // namespace

Result<void> write_npy(const TensorView& view, const Sink& sink) {
  const ElementKind kind = element_kind(view.data_type());
  const int bits = element_bits(view.data_type());
  if (kind == ElementKind::string) return write_strings(view, sink);
  if (kind == ElementKind::floating && bits < 32 && view.data_type() != TensorProto::FLOAT16) {
    return write_widened<float>(view, "<f4", sink);
  }
  if (bits < 8 && kind == ElementKind::signed_integer)
    return write_widened<std::int8_t>(view, "|i1", sink);
  if (bits < 8) return write_widened<std::uint8_t>(view, "|u1", sink);

  const std::string dtype =
      std::string{bits == 8 ? '|' : '<', numpy_kind(kind)} + std::to_string(bits / 8);
  ONNXWIRE_TRY(send(sink, npy_header(view.dims(), dtype)));
  return view.write_bytes(sink);
}

}  // namespace onnxwire::cli
