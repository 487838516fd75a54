#include <algorithm>

#include "contenders.hpp"
#include "measure.hpp"
#include "onnx-ml.upb.h"

namespace onnxwire::bench {
namespace {

using UpbArena = std::unique_ptr<upb_Arena, decltype(&upb_Arena_Free)>;

class UpbModel final : public Loaded {
 public:
  explicit UpbModel(const std::string& path)
      : file_(path),
        model_(onnx_ModelProto_parse_ex(file_.bytes.data(), file_.bytes.size(), nullptr,
                                        kUpb_DecodeOption_AliasString, arena_.get())) {
    require(model_ != nullptr, "upb parsing " + path);
  }

  std::size_t serialize() const override {
    const UpbArena output(upb_Arena_New(), upb_Arena_Free);
    std::size_t size = 0;
    require(onnx_ModelProto_serialize(model_, output.get(), &size) != nullptr, "upb serializing");
    return size;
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

}  // namespace onnxwire::bench
