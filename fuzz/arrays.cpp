// The readers of safetensors and .npy: every tensor that they give has all its data, and comes back
// the same through .npy.
#include "onnxwire/npy.hpp"
#include "onnxwire/onnxwire.hpp"
#include "onnxwire/safetensors.hpp"
#include "support.hpp"

namespace onnxwire::fuzz {
namespace {

void require_printable(const Error& error) {
  require(error.message() == escape_for_terminal(error.message()), "errors are safe to print");
}

std::string npy_of(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  require(view.has_value(), "a tensor that was read has all its data");
  std::string file;
  write_npy(*view, [&](std::string_view piece) { return !file.append(piece).empty(); }).value();
  return file;
}

void require_round_trip(const TensorProto& tensor) {
  const std::string file = npy_of(tensor);
  if (tensor.dims_size() > 64) return;  // More than NumPy allows.
  const auto again = parse_npy(borrow(file));
  require(again && npy_of(*again) == file, "a written array reads back");
}

/// The size at the start is seldom right after a mutation, so this takes it from the last brace.
std::string with_header_size(std::string file) {
  const std::size_t brace = file.rfind('}');
  for (std::size_t i = 0; i < 8 && brace != std::string::npos && brace >= 8; ++i) {
    file[i] = static_cast<char>(std::uint64_t{brace - 7} >> (8 * i));
  }
  return file;
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  const std::string_view input = fuzz::as_text(data, size);
  const auto array = parse_npy(Bytes(input));
  array ? fuzz::require_round_trip(*array) : fuzz::require_printable(array.error());
  for (const Bytes& file : {Bytes(input), Bytes(fuzz::with_header_size(std::string(input)))}) {
    const auto checkpoint = parse_safetensors(file);
    if (!checkpoint) {
      fuzz::require_printable(checkpoint.error());
      continue;
    }
    for (const TensorProto& tensor : checkpoint->root().initializer()) {
      // One of a type that ONNX lacks has no data.
      if (tensor.data_type() != TensorProto::UNDEFINED) fuzz::require_round_trip(tensor);
    }
  }
  return 0;
}
