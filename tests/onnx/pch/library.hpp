// What nearly every file of ONNX's library includes.
#include "onnx/defs/schema.h"
