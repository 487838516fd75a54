// ONNX's messages in the flavour of proto3.
#pragma once

#ifndef ONNXWIRE_PB_PROTO3
#define ONNXWIRE_PB_PROTO3
#endif

#include "onnxwire_pb/messages.h"
