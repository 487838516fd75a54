// The same verdict and the same output as libprotobuf, from documents and from the stand-in for
// onnx.pb.h. The first byte picks the type of the root.
#include "entry.hpp"
#include "onnxwire/onnxwire.hpp"
#include "reference/libprotobuf.hpp"
#include "reference/transcript.hpp"
#include "support.hpp"

namespace {

const onnxwire::Descriptor& root_type(std::uint8_t choice) {
  return onnxwire::all_descriptors()[choice % onnxwire::all_descriptors().size()];
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire::test;
  using onnxwire::fuzz::require;
  if (size == 0) return 0;
  const onnxwire::Descriptor& type = root_type(data[0]);
  const std::string_view input = onnxwire::fuzz::as_text(data + 1, size - 1);

  const auto theirs = onnxwire::test::reference_parse(type.name, {input});
  const auto ours = onnxwire::parse(type, onnxwire::borrow(input));
  require(ours.has_value() == theirs.has_value(), "the same verdict");
  if (ours) require(onnxwire::serialize(*ours)->view() == theirs->serialized, "the same bytes");

  const int piece_size = 1 + static_cast<int>(size * data[0] % 61);
  const onnxwire::test::Trial trial = {type.name, input, input, piece_size};
  require(stand_in_transcript(trial) == protobuf_transcript(trial), "the same from the stand-in");
  require(stand_in_proto3_transcript(trial) == protobuf_proto3_transcript(trial),
          "the same from the stand-in in proto3");

  // A tight budget may refuse, but only for that reason.
  const auto pinched =
      onnxwire::parse(type, onnxwire::borrow(input), {.max_memory = 100 + 2 * size});
  if (!pinched && pinched.error().code() == onnxwire::ErrorCode::memory_limit) return 0;
  require(pinched ? ours && ours->root() == pinched->root() : !ours,
          "a budget changes nothing else");
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  if (size == 0 || max_size < 2) return size;
  return 1 + onnxwire::fuzz::mutate(root_type(data[0]), data + 1, size - 1, max_size - 1, seed);
}
