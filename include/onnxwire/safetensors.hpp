// Weights in safetensors files.
#pragma once

#include "onnxwire/load.hpp"
#include "onnxwire/save.hpp"

namespace onnxwire {

/// Saves as with `DataPlacement::external`, to a data file that is also a valid safetensors file.
/// `data_file` names it; by default that is the model's file name plus ".safetensors". With several
/// shards it also writes their index, as `data_file` plus ".index.json".
///
/// The format allows no gaps, so weights are aligned only to their elements' size, unless `align`
/// is set; the gaps are then tensors called `__padding_1__` and so on. Weights that share one range
/// of a data file get one entry. Fails if a weight has a type that safetensors lacks.
ONNXWIRE_API Result<void> save_with_safetensors(const Message& message, const Path& path,
                                                const SaveOptions& options = {});

/// Reads a safetensors file, or the JSON index of several, as a graph that has only initializers
/// and `metadata_props`. It reads no weight: the tensors are external, and refer to the files. One
/// of a type that ONNX lacks is UNDEFINED and has no data; its `doc_string` names that type.
ONNXWIRE_API Result<Document<GraphProto>> load_safetensors(const Path& path,
                                                           const LoadOptions& options = {});

/// The same for one file's bytes, which the tensors share as their `raw_data`.
ONNXWIRE_API Result<Document<GraphProto>> parse_safetensors(const Bytes& bytes,
                                                            const LoadOptions& options = {});

}  // namespace onnxwire
