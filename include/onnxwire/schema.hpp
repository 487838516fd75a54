// Every message and enum of ONNX, up to IR version 14, under the names that protoc gives them.
// Each field names its accessors, and detail/fields.hpp gives their signatures and preconditions.
#pragma once

#include "onnxwire/schema/container.hpp"
#include "onnxwire/schema/device.hpp"
#include "onnxwire/schema/entry.hpp"
#include "onnxwire/schema/graph.hpp"
#include "onnxwire/schema/model.hpp"
#include "onnxwire/schema/operator_set.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "onnxwire/schema/type.hpp"
