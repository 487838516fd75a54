// A graph as a drawing, in the DOT language of Graphviz.
#pragma once

#include "onnxwire/limits.hpp"
#include "onnxwire/message.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {

struct DotOptions {
  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Also draws the body of each of a model's functions, beside its graph.
  bool functions = false;
};

/// Streams a drawing of a model, a graph or a function: operators as boxes that list their weights
/// and attributes, values as edges, and subgraphs as clusters. An edge shows the type that the
/// graph declares, so call `write_shapes` first to see them all.
///
/// Any graph can be drawn, valid or not. It opens no data file. Long text is cut short, and no text
/// from the model can become markup or steer a terminal.
ONNXWIRE_API Result<void> print_dot(const Message& root, const Sink& sink,
                                    const DotOptions& options = {});

}  // namespace onnxwire
