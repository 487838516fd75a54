// Giving a model the weights of a checkpoint. edit.hpp says what holds for all edits.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "onnxwire/convert_tensors.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

struct BindingOptions {
  /// A new tensor that is external stays so: the weight then refers to its file, if ONNX Runtime
  /// can read it from there, and that file must never change. Otherwise a weight shares the bytes,
  /// and a save copies them to where it was before.
  bool refer_in_place = false;

  /// Binds the tensors that have a weight, even if that mixes old weights and new.
  bool allow_partial = false;

  /// For the weights that binding through a base checkpoint transposes or converts.
  ConversionOptions conversion = {};
};

struct BindingReport {
  std::size_t bound = 0;

  /// The weights that got nothing. Tensors under 1 KiB count only if they could have been trained:
  /// not sizes, indices, single numbers or Constants, unless a left-over tensor looks like them.
  std::vector<std::string> missing = {};

  std::vector<std::string> left_over = {};  ///< The new tensors that no weight is named like.
};

/// Gives each weight the tensor of its name, such as those of a checkpoint's `initializer()`. Of
/// several weights with one name, the inner ones go by `name_1` and so on. Weights that share a
/// range of a data file stay equal, unless each gets its own tensor. Nothing is converted: it
/// fails, and lists them, if any tensor has another type or shape than its weight.
///
/// Exporters rename, merge and transpose weights. So it also fails if tensors are left over while
/// weights are missing, if one looks like a second value for a weight that several nodes read, or
/// if a missing weight is a transposed copy of one that changes.
ONNXWIRE_API Result<BindingReport> set_weights(ModelProto& model,
                                               const Repeated<TensorProto>& tensors,
                                               const BindingOptions& options = {});

/// For a model whose exporter has renamed or transposed its weights. Each is found by its contents
/// in `base`, the checkpoint that the model was exported from: as it is or transposed, and in any
/// floating-point type. It then gets the tensor of that name in `tuned`, likewise. Nothing is
/// referred to in place.
///
/// Fails if the contents fit several tensors that now differ. Unless `allow_partial`, it also fails
/// if `tuned` lacks a tensor that the model has, or changes one that the model lacks.
ONNXWIRE_API Result<BindingReport> set_weights(ModelProto& model,
                                               const Repeated<TensorProto>& tuned,
                                               const Repeated<TensorProto>& base,
                                               const BindingOptions& options = {});

}  // namespace onnxwire
