#include <google/protobuf/json/json.h>
#include <onnx/onnx_pb.h>

#include <optional>

#include "contenders.hpp"
#include "measure.hpp"

namespace onnxwire::bench {
namespace {

class ProtobufModel final : public Loaded {
 public:
  ProtobufModel(std::string_view bytes, bool on_arena) {
    model_ = on_arena ? google::protobuf::Arena::Create<onnx::ModelProto>(&arena_.emplace())
                      : &on_heap_.emplace();
    require(model_->ParseFromString(bytes), "parsing with libprotobuf");
  }

  std::size_t serialize() const override { return model_->SerializeAsString().size(); }

  void edit_every_node() override {
    for (onnx::NodeProto& node : *model_->mutable_graph()->mutable_node()) {
      node.mutable_input()->Add("x");
      node.set_doc_string("edited");
    }
  }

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
  return std::make_unique<ProtobufModel>(MappedFile(path).bytes, false);
}

std::unique_ptr<Loaded> load_with_protobuf_arena(const std::string& path) {
  return std::make_unique<ProtobufModel>(MappedFile(path).bytes, true);
}

void parse_with_protobuf_heap(std::string_view bytes) { const ProtobufModel model(bytes, false); }

void parse_with_protobuf_arena(std::string_view bytes) { const ProtobufModel model(bytes, true); }

void parse_json_with_protobuf(std::string_view text) {
  google::protobuf::Arena arena;
  auto* model = google::protobuf::Arena::Create<onnx::ModelProto>(&arena);
  require(google::protobuf::json::JsonStringToMessage(text, model).ok(),
          "parsing JSON with libprotobuf");
}

double time_json_printing_in_protobuf(const std::string& path, bool compact) {
  onnx::ModelProto model;
  require(model.ParseFromString(MappedFile(path).bytes), "parsing with libprotobuf");
  google::protobuf::json::PrintOptions options;
  options.add_whitespace = !compact;
  options.preserve_proto_field_names = true;
  return milliseconds_for([&] {
    std::string text;
    require(google::protobuf::json::MessageToJsonString(model, &text, options).ok(),
            "printing JSON with libprotobuf");
  });
}

}  // namespace onnxwire::bench
