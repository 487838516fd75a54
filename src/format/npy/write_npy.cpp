// From tensors to .npy files.
#include <algorithm>
#include <string>

#include "base/out_of_memory.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/try.hpp"
#include "tensor/convert.hpp"
#include "tensor/raw_reader.hpp"

namespace onnxwire {
namespace detail {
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

Result<void> send_npy(const Sink& sink, std::string_view bytes) {
  if (sink(bytes)) return {};
  return Error(ErrorCode::cancelled, "cancelled");
}

Result<void> write_widened(const TensorView& view, TensorProto::DataType wide, const char* dtype,
                           const Sink& sink) {
  ONNXWIRE_TRY(send_npy(sink, npy_header(view.dims(), dtype)));
  const ElementType &from = element_type(view.data_type()), &to = element_type(wide);
  RawReader reader(view);
  std::string widened;
  for (std::uint64_t left = view.element_count(); left > 0;) {
    const std::string_view piece = reader.next();
    const auto count = static_cast<std::size_t>(
        std::min<std::uint64_t>(left, piece.size() * 8 / static_cast<unsigned>(from.bits)));
    widened.resize(static_cast<std::size_t>(to.bytes_for(count)));
    convert_scalars(from, piece.data(), 0, to, widened.data(), count, Overflow::standard);
    ONNXWIRE_TRY(send_npy(sink, widened));
    left -= count;
  }
  return {};
}

Result<void> write_npy_strings(const TensorView& view, const Sink& sink) {
  std::size_t width = 1;
  for (const std::string_view text : view.tensor().string_data()) {
    width = std::max(width, text.size());
    if (text.ends_with('\0'))
      return Error(ErrorCode::invalid_argument,
                   "a .npy file cannot hold a string that ends in a zero byte");
  }
  Result<void> sent = send_npy(sink, npy_header(view.dims(), "|S" + std::to_string(width)));
  for (const std::string_view text : view.tensor().string_data()) {
    if (sent) sent = send_npy(sink, std::string(text) + std::string(width - text.size(), '\0'));
  }
  return sent;
}

char numpy_kind(ElementKind kind) {
  if (kind == ElementKind::boolean) return 'b';
  if (kind == ElementKind::signed_integer) return 'i';
  if (kind == ElementKind::unsigned_integer) return 'u';
  return kind == ElementKind::complex ? 'c' : 'f';
}

Result<void> write_array(const TensorView& view, const Sink& sink) {
  const ElementKind kind = element_kind(view.data_type());
  const int bits = element_bits(view.data_type());
  if (kind == ElementKind::string) return write_npy_strings(view, sink);
  if (kind == ElementKind::floating && bits < 32 && view.data_type() != TensorProto::FLOAT16) {
    return write_widened(view, TensorProto::FLOAT, "<f4", sink);
  }
  if (bits < 8 && kind == ElementKind::signed_integer)
    return write_widened(view, TensorProto::INT8, "|i1", sink);
  if (bits < 8) return write_widened(view, TensorProto::UINT8, "|u1", sink);

  const std::string dtype =
      std::string{bits == 8 ? '|' : '<', numpy_kind(kind)} + std::to_string(bits / 8);
  ONNXWIRE_TRY(send_npy(sink, npy_header(view.dims(), dtype)));
  return view.write_bytes(sink);
}

}  // namespace
}  // namespace detail

Result<void> write_npy(const TensorView& view, const Sink& sink) {
  if (!sink) return Error(ErrorCode::invalid_argument, "the sink is empty");
  return detail::catch_out_of_memory([&] {
    return detail::RawReader::source_of(view).stream(
        sink, [&](const Sink& out) { return detail::write_array(view, out); });
  });
}

}  // namespace onnxwire
