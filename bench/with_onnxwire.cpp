#include "contenders.hpp"
#include "onnxwire/onnxwire.hpp"

namespace onnxwire::bench {
namespace {

class OnnxwireModel final : public Loaded {
 public:
  explicit OnnxwireModel(const std::string& path) : model_(onnxwire::load(path).value()) {}

  std::size_t serialize() const override { return onnxwire::serialize(*model_)->size(); }

  void edit_every_node() override {
    for (NodeProto& node : *model_->mutable_graph()->mutable_node()) {
      node.mutable_input()->Add("x");
      node.set_doc_string("edited");
    }
  }

  std::size_t decode_float16(std::span<std::uint16_t> out) const override {
    std::size_t count = 0;
    for (const TensorProto& tensor : model_->graph().initializer()) {
      const TensorView view = view_tensor(tensor).value();
      view.copy_bytes(&out[count], view.byte_size()).value();
      count += view.element_count();
    }
    return count;
  }

 private:
  Document<ModelProto> model_;
};

}  // namespace

std::unique_ptr<Loaded> load_with_onnxwire(const std::string& path) {
  return std::make_unique<OnnxwireModel>(path);
}

void parse_with_onnxwire(std::string_view bytes) { onnxwire::parse(borrow(bytes)).value(); }

}  // namespace onnxwire::bench
