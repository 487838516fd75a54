// Building models, under the names of Python's onnx.helper and with the same bytes as a result.
//
// Each `make_` function returns a new Document, or a Result of one if its arguments can disagree.
// Arguments are copied, but large weights are shared and borrowed bytes stay borrowed.
#pragma once

#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/helper/container.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/helper/graph.hpp"
#include "onnxwire/helper/list.hpp"
#include "onnxwire/helper/metadata.hpp"
#include "onnxwire/helper/model.hpp"
#include "onnxwire/helper/operator_set.hpp"
#include "onnxwire/helper/shape.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/helper/type.hpp"
