// All that differs between the two builds of the importer and exporter: the include, and how the
// root is made, loaded and saved.
#pragma once

#include <string>

#if defined(USE_LIBONNX)

#include <onnx/onnx_pb.h>

#include <cstdlib>
#include <fstream>
#include <memory>

inline auto new_model() { return std::make_unique<onnx::ModelProto>(); }

inline auto load_model(const char* path) {
  auto model = new_model();
  std::ifstream file(path, std::ios::binary);
  if (!model->ParseFromIstream(&file)) std::abort();
  return model;
}

inline std::string save_model(const onnx::ModelProto& model) { return model.SerializeAsString(); }

#else

#include <onnxwire/compat.hpp>
#include <onnxwire/load.hpp>
#include <onnxwire/save.hpp>

inline auto new_model() { return onnxwire::Document<onnx::ModelProto>(); }

inline auto load_model(const char* path) { return onnxwire::load(path).value(); }

inline std::string save_model(const onnx::ModelProto& model) {
  return std::string(onnxwire::serialize(model).value().view());
}

#endif
