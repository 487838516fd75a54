// Cutting, joining and flattening whole models. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/document.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// Values of the main graph, or of one branch of an If, which then takes that node's place. In a
/// name that no value has, `*` stands for any text and `?` for one byte. Of the inputs that such a
/// name matches, those that the part does not read are dropped.
struct ExtractOptions {
  /// If there are none, the model's own inputs stay as far as they are needed.
  std::vector<std::string> inputs = {};

  /// If there are none, all the model's own outputs stay.
  std::vector<std::string> outputs = {};
};

/// Cuts the model down, in place, to what computes the outputs from the inputs. Training info goes.
/// To keep the whole model too, cut a `clone()`, which copies no weight. Fails if the outputs need
/// an input that is not given, or if a type is neither declared nor inferred.
ONNXWIRE_API Result<void> extract(ModelProto& model, const ExtractOptions& options);

/// An output of the first model that feeds an input of the second, by their names before any
/// prefix.
struct Connection {
  std::string output;
  std::string input;
};

struct MergeOptions {
  std::vector<Connection> connections = {};

  /// Put before the names of each model's values and nodes.
  std::string first_prefix = {};
  std::string second_prefix = {};

  /// Inputs of both models that become one, which gets no prefix. They take wildcards too.
  std::vector<std::string> shared_inputs = {};

  /// Hears of each opset, and the IR version, that the first model cannot keep.
  std::function<void(std::string_view)> on_note = {};
};

/// Adds `second` to `first`. What is connected is no longer an input or output; the others stay,
/// those of `first` first. Inner names and functions of `second` that clash get fresh names. No
/// weight is copied, and `second` may be destroyed afterwards. The result has the opsets and the IR
/// version of `first`, or else the oldest in which `second` can be expressed. Fails if two inputs
/// or outputs would have one name, if connected types disagree, or if no opset suits both.
ONNXWIRE_API Result<void> merge(ModelProto& first, const ModelProto& second,
                                const MergeOptions& options = {});

struct InlineOptions {
  /// Functions that call each other twice over can grow without end, so this limits the memory of
  /// the new nodes, in bytes.
  std::uint64_t max_memory = std::uint64_t{1} << 30;
};

/// Replaces every call of one of the model's functions by its body, and removes the functions.
/// Bodies are converted to the model's opsets, as by `set_opset`. Fails if that does, and on
/// recursion.
ONNXWIRE_API Result<void> inline_functions(ModelProto& model, const InlineOptions& options = {});

}  // namespace onnxwire
