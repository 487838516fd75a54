// Which tensors ONNX Runtime can read from a data file. It refuses a model that has any other
// there.
#pragma once

#include "base/name_map.hpp"
#include "onnxwire/schema/graph.hpp"

namespace onnxwire::detail {

// The standard operators whose shape inference reads the values of inputs: of all of them, or of
// all but the first, which is the data. Loop and Scan hand theirs on to their bodies, and an
// optimiser reads the condition of If. `save` links no signatures, so a test holds these to them.
inline constexpr std::string_view reading_every_input =
    "BlackmanWindow ConstantOfShape HammingWindow HannWindow If Loop MelWeightMatrix OneHot Range "
    "Scan SequenceMap";
inline constexpr std::string_view reading_later_inputs =
    "AffineGrid CenterCropPad Col2Im DFT Expand MaxUnpool Pad Reshape Resize STFT Slice Split "
    "SplitToSequence Squeeze Tile TopK Unsqueeze Upsample";
inline constexpr std::string_view reading_scales = "Resize Upsample";

class MovableTensors {
 public:
  explicit MovableTensors(const Message& root);

  /// `parent` holds `tensor`, and `grandparent` holds that. Each is null where the tree ends.
  bool contains(const TensorProto& tensor, const Message* parent, const Message* grandparent) const;

 private:
  /// True for the values that shapes are computed from, and false for nodes' other outputs. Scopes
  /// are ignored, which errs on the safe side.
  NameMap<bool> shape_values_;
  bool is_unsorted_ = false;  // The search may then have missed some.
  bool has_nodes_ = false;
  bool reads_any_type_ = false;  // Some of them need not be integers.
};

}  // namespace onnxwire::detail
