// A program that was written for libprotobuf: importer IN OUT
#ifndef OWN_PACKAGE
#define OWN_PACKAGE onnx
namespace onnx {
class ModelProto;
}
const onnx::ModelProto& pass_on(const onnx::ModelProto& model);
#endif

#include <google/protobuf/io/zero_copy_stream_impl.h>

#include <fstream>
#include <iostream>

#include "onnx.pb.h"

#ifdef OWN_IR_VERSION
static_assert(OWN_PACKAGE::IR_VERSION == OWN_IR_VERSION, "the project's own .proto decides");
#endif

#ifndef __clang_analyzer__  // The linter reads every file as C++20.
static_assert(__cplusplus == 201103L, "the project's standard is kept");
#endif

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream input(argv[1], std::ios::binary);
  google::protobuf::io::IstreamInputStream stream(&input);
  OWN_PACKAGE::ModelProto model;
  if (!model.ParseFromZeroCopyStream(&stream)) return 1;
  for (const auto& node : model.graph().node()) std::cout << node.op_type().c_str() << '\n';

#ifdef OWN_HELPER
  if (&pass_on(model) != &model) return 1;
#endif
#ifdef OWN_PROTO3
  model.set_producer_name("");  // Only proto2 would write it.
#endif
  std::ofstream output(argv[2], std::ios::binary);
  return model.SerializeToOstream(&output) ? 0 : 1;
}
