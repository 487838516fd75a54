// NumPy's .npy files.
#pragma once

#include "onnxwire/document.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

struct NpyOptions {
  /// Where to keep a large array that has to be reordered, in a file without a name. If this is
  /// empty, it is kept in memory.
  Path scratch_folder = {};
};

/// Reads an array of booleans, numbers or strings, in versions 1 to 3 of the format. The tensor has
/// no name. Numbers that are little-endian and in C order stay in the mapped file; others are
/// reordered. Arrays of Python objects and of records are refused.
ONNXWIRE_API Result<Document<TensorProto>> load_npy(const Path& path,
                                                    const NpyOptions& options = {});

}  // namespace onnxwire
