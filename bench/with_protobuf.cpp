#include <onnx/onnx_pb.h>

#include <optional>

#include "contenders.hpp"
#include "measure.hpp"

namespace onnxwire::bench {
namespace {

class ProtobufModel final : public Loaded {
 public:
  ProtobufModel(const std::string& path, bool on_arena) {
    model_ = on_arena ? google::protobuf::Arena::Create<onnx::ModelProto>(&arena_.emplace())
                      : &on_heap_.emplace();
    require(model_->ParseFromString(MappedFile(path).bytes), "libprotobuf parsing " + path);
  }

  std::size_t serialize() const override { return model_->SerializeAsString().size(); }

  std::size_t decode_float16(std::span<std::uint16_t> out) const override {
    std::uint16_t* next = out.data();
    for (const onnx::TensorProto& tensor : model_->graph().initializer()) {
      next = std::copy_n(tensor.int32_data().data(), tensor.int32_data_size(), next);
    }
    return static_cast<std::size_t>(next - out.data());
  }

 private:
  std::optional<google::protobuf::Arena> arena_;
  std::optional<onnx::ModelProto> on_heap_;
  onnx::ModelProto* model_;
};

}  // namespace

std::unique_ptr<Loaded> load_with_protobuf_heap(const std::string& path) {
  return std::make_unique<ProtobufModel>(path, false);
}

std::unique_ptr<Loaded> load_with_protobuf_arena(const std::string& path) {
  return std::make_unique<ProtobufModel>(path, true);
}

}  // namespace onnxwire::bench
