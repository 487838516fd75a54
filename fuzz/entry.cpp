// libFuzzer's entry points for any importer of models.
#include "entry.hpp"

#include "onnxwire/load.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto document = onnxwire::parse(onnxwire::borrow(data, size));
  if (document) onnxwire::fuzz::import_model(document->root());
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  return onnxwire::fuzz::mutate(onnxwire::ModelProto::descriptor(), data, size, max_size, seed);
}
