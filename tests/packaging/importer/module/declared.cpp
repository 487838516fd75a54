// It only declares the class, in a target that does not link to protobuf.
namespace onnx {
class ModelProto;
}

const onnx::ModelProto& pass_on(const onnx::ModelProto& model) { return model; }
