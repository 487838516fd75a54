// NumPy's .npy files.
#pragma once

#include "onnxwire/document.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire {

struct NpyOptions {
  /// Where to keep a large array that has to be reordered, in a file without a name. If this is
  /// empty, it is kept in memory.
  Path scratch_folder = {};

  /// Copies the file in place of mapping it, as in `LoadOptions`.
  bool read_into_memory = false;
};

/// Reads an array of booleans, numbers or strings, in versions 1 to 3 of the format. The tensor has
/// no name. Numbers that are little-endian and in C order stay in the mapped file; others are
/// reordered. Arrays of Python objects and of records are refused.
ONNXWIRE_API Result<Document<TensorProto>> load_npy(const Path& path,
                                                    const NpyOptions& options = {});

/// The same for a file's bytes, which the tensor shares where it can.
ONNXWIRE_API Result<Document<TensorProto>> parse_npy(const Bytes& bytes,
                                                     const NpyOptions& options = {});

/// Streams the tensor as a .npy file. Types that NumPy lacks are widened without loss:
/// floating-point ones to float32, and integers to 8 bits. Strings become byte strings of one
/// width.
ONNXWIRE_API Result<void> write_npy(const TensorView& view, const Sink& sink);

}  // namespace onnxwire
