// Converting whole tensors, a piece at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "onnxwire/path.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire {

struct ConversionOptions {
  /// `set_weight` refuses a value that overflows unless this is `saturate`. `store_weights_as`
  /// leaves such a weight as it is.
  Overflow overflow = Overflow::standard;

  /// Where to keep large results until the document is destroyed, in a file without a name. Give
  /// the folder that the model will be saved in. If this is empty, they are kept in memory.
  Path scratch_folder = {};

  /// As `SaveOptions::progress`. It starts again for each batch of weights that is worked on.
  std::function<bool(std::uint64_t done, std::uint64_t total)> progress = {};
};

struct ConvertedTensor {
  Bytes bytes;
  std::uint64_t overflows = 0;  ///< Values beyond the range of the new type.

  // These are worked out only from FLOAT to a narrower floating-point type.
  std::uint64_t nonzeros = 0;
  std::uint64_t underflows = 0;  ///< Of those, the ones below the new type's least normal value.
  bool rounds_integers = false;  ///< A whole number has become another.
};

/// The elements of each view as `raw_data` of `data_type`. Both types must be numeric, and both or
/// neither complex. Fails if an integer does not fit. Few pages stay resident, and tensors that
/// share a range of a data file are converted once.
ONNXWIRE_API Result<std::vector<ConvertedTensor>> convert_tensors(
    const std::vector<TensorView>& views, std::int32_t data_type, const ConversionOptions& options);

}  // namespace onnxwire
