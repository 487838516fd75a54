// All of onnxwire, but for compat.hpp.
#pragma once

#include "onnxwire/bytes.hpp"
#include "onnxwire/check.hpp"
#include "onnxwire/diff.hpp"
#include "onnxwire/element.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/initializer_index.hpp"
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
