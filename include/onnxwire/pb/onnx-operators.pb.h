// One of the names that protoc gives to ONNX's header. Each of them has all the messages.
#pragma once

#include "onnxwire_pb/messages.h"
