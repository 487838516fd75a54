// Compiled twice into one program: against libprotobuf, and against the stand-in.
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <onnx/onnx-ml.pb.h>

#include <climits>
#include <fstream>

#include "classes.hpp"
#include "measure.hpp"

namespace onnxwire::bench {
namespace {

Held classes_from_memory(std::string_view bytes) {
  auto model = std::make_shared<onnx::ModelProto>();
  require(model->ParseFromString(bytes), "parsing from memory");
  return model;
}

Held classes_from_stream(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  google::protobuf::io::IstreamInputStream stream(&file);
  google::protobuf::io::CodedInputStream coded(&stream);
  coded.SetTotalBytesLimit(INT_MAX);
  auto model = std::make_shared<onnx::ModelProto>();
  require(model->ParseFromCodedStream(&coded), "parsing ", path);
  return model;
}

const onnx::ModelProto& model_in(const Held& held) {
  return *static_cast<const onnx::ModelProto*>(held.get());
}

std::size_t classes_to_string(const Held& model) {
  return model_in(model).SerializeAsString().size();
}

constexpr Classes these = {classes_from_memory, classes_from_stream, classes_to_string};

}  // namespace

#ifndef ONNXWIRE_PB_MESSAGES
const Classes protobuf_classes = these;
#else
const Classes stand_in_classes = these;

std::size_t read_through_views(const std::string& path) {
  onnx::ModelProto model;
  const bool parsed = model.ParseFromPath(path);
  require(parsed, "parsing by path: ", model.ParseError());
  std::size_t total = 0;
  for (const onnx::TensorProto& tensor : model.graph().initializer()) {
    const pb::WeightView view = tensor.raw_data_view();
    const volatile char* bytes = view.data();
    for (std::size_t i = 0; i < view.size(); i += 64) static_cast<void>(bytes[i]);
    total += view.size();
  }
  return total;
}
#endif

}  // namespace onnxwire::bench
