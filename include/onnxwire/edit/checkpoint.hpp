// Giving a model the weights of a checkpoint. edit.hpp says what holds for all edits.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

struct BindingOptions {
  /// A new tensor that is external stays so: the weight then refers to its file, if ONNX Runtime
  /// can read it from there. Otherwise a weight shares the bytes, and is saved where it was before.
  bool refer_in_place = false;
};

struct BindingReport {
  std::size_t bound = 0;
  std::vector<std::string> missing =
      {};  ///< Initializers, and Constants of 1 KiB or more, that got nothing.
  std::vector<std::string> left_over = {};  ///< The new tensors that no weight is named like.
};

/// Gives each weight the tensor of its name, such as those of a checkpoint's `initializer()`. Of
/// several weights with one name, the inner ones go by `name_1` and so on. Weights that share a
/// range of a data file stay equal, unless each gets its own tensor. Nothing is converted: it
/// fails, and lists them, if any tensor has another type or shape than its weight.
ONNXWIRE_API Result<BindingReport> set_weights(ModelProto& model,
                                               const Repeated<TensorProto>& tensors,
                                               const BindingOptions& options = {});

}  // namespace onnxwire
