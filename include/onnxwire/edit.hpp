// Editing a model's graphs. Each header below may also be included alone.
//
// All the edits know subgraphs, functions, sparse initializers, quantization annotations and
// training info. A model that passed `check` passes it afterwards. An edit that is refused changes
// nothing; only running out of memory can leave one half done. A call takes time in proportion to
// the model's graphs, so give many changes to one call where it takes a list.
//
// A name means the value of the main graph. If that has none, it means a value of a subgraph, and
// failing that one of a function.
#pragma once

#include "onnxwire/edit/checkpoint.hpp"
#include "onnxwire/edit/deploy.hpp"
#include "onnxwire/edit/fields.hpp"
#include "onnxwire/edit/interface.hpp"
#include "onnxwire/edit/models.hpp"
#include "onnxwire/edit/nodes.hpp"
#include "onnxwire/edit/values.hpp"
#include "onnxwire/edit/weights.hpp"
