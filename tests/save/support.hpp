// What the tests of saving share.
#pragma once

#include <set>
#include <string>

#include "onnxwire/onnxwire.hpp"
#include "support/scratch.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {

using Names = std::set<std::string>;

inline SaveOptions external_to(std::string name, std::optional<std::uint64_t> shard_size = {}) {
  return {
      .placement = DataPlacement::external, .data_file = std::move(name), .shard_size = shard_size};
}

inline bool has_same_content(const std::string& path) {
  return must(diff(*must(load(path)), *model_with_tensors_everywhere())).same();
}

/// Saves the usual model as m/model.onnx and m/w.data, and loads it.
inline Document<ModelProto> saved_and_loaded(const Scratch& scratch,
                                             const LoadOptions& options = {}) {
  must(save(*model_with_tensors_everywhere(), scratch / "m/model.onnx", external_to("w.data")));
  return must(load(scratch / "m/model.onnx", options));
}

/// The usual model, but its first initializer is all `fill`.
inline Document<ModelProto> retrained(char fill) {
  auto model = model_with_tensors_everywhere();
  must(set_tensor_bytes(*model->mutable_graph()->mutable_initializer(0), std::string(1216, fill)));
  return model;
}

}  // namespace onnxwire::test
