#include <algorithm>

#include "contenders.hpp"
#include "measure.hpp"
#include "onnx-ml.upb.h"

namespace onnxwire::bench {
namespace {

using UpbArena = std::unique_ptr<upb_Arena, decltype(&upb_Arena_Free)>;

onnx_ModelProto* parse_into(upb_Arena* arena, std::string_view bytes) {
  onnx_ModelProto* model = onnx_ModelProto_parse_ex(bytes.data(), bytes.size(), nullptr,
                                                    kUpb_DecodeOption_AliasString, arena);
  require(model != nullptr, "parsing with upb");
  return model;
}

class UpbModel final : public Loaded {
 public:
  explicit UpbModel(const std::string& path)
      : file_(path), model_(parse_into(arena_.get(), file_.bytes)) {}

  std::size_t serialize() const override {
    const UpbArena output(upb_Arena_New(), upb_Arena_Free);
    std::size_t size = 0;
    require(onnx_ModelProto_serialize(model_, output.get(), &size) != nullptr, "upb serializing");
    return size;
  }

  void edit_every_node() override {
    std::size_t count = 0;
    onnx_NodeProto** nodes =
        onnx_GraphProto_mutable_node(onnx_ModelProto_mutable_graph(model_, arena_.get()), &count);
    for (onnx_NodeProto* node : std::span(nodes, count)) {
      onnx_NodeProto_add_input(node, upb_StringView_FromString("x"), arena_.get());
      onnx_NodeProto_set_doc_string(node, upb_StringView_FromString("edited"));
    }
  }

  std::size_t decode_float16(std::span<std::uint16_t> out) const override {
    std::size_t count = 0;
    const auto* tensors = onnx_GraphProto_initializer(onnx_ModelProto_graph(model_), &count);
    std::uint16_t* next = out.data();
    for (const onnx_TensorProto* tensor : std::span(tensors, count)) {
      std::size_t size = 0;
      const std::int32_t* values = onnx_TensorProto_int32_data(tensor, &size);
      next = std::copy_n(values, size, next);
    }
    return static_cast<std::size_t>(next - out.data());
  }

 private:
  MappedFile file_;
  UpbArena arena_{upb_Arena_New(), upb_Arena_Free};
  onnx_ModelProto* model_;
};

}  // namespace

std::unique_ptr<Loaded> load_with_upb(const std::string& path) {
  return std::make_unique<UpbModel>(path);
}

void parse_with_upb(std::string_view bytes) {
  parse_into(UpbArena(upb_Arena_New(), upb_Arena_Free).get(), bytes);
}

}  // namespace onnxwire::bench
