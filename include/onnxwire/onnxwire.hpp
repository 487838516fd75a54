// Loading, saving, building, checking, comparing and printing. The graph, shapes, edits and other
// formats have headers of their own.
#pragma once

#include "onnxwire/bytes.hpp"
#include "onnxwire/check.hpp"
#include "onnxwire/diff.hpp"
#include "onnxwire/element.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/printable.hpp"
#include "onnxwire/reflection.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/schema.hpp"
#include "onnxwire/sparse_tensor_view.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/version.hpp"
#include "onnxwire/walk.hpp"
