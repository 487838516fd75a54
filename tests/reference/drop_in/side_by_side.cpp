// One program, and one source file, with both libraries in it. A model goes from each to the other.
#include <onnx/onnx_pb.h>

#include <iostream>
#include <onnxwire/onnxwire.hpp>

int main() {
  onnx::ModelProto theirs;
  theirs.mutable_graph()->add_node()->set_op_type("Relu");

  auto ours = onnxwire::parse(theirs.SerializeAsString()).value();
  ours->mutable_graph()->add_node(onnxwire::make_node("Tanh", {"x"}, {"y"}));

  if (!theirs.ParseFromString(onnxwire::serialize(ours).value().view())) return 1;
  for (const onnx::NodeProto& node : theirs.graph().node()) std::cout << node.op_type() << '\n';
}
