// Data files that are not the model's to give away.
#include <filesystem>

#include "save/support.hpp"
#include "support/models.hpp"

namespace onnxwire::test {
namespace {

template <class T>
bool refuses_hidden(const Result<T>& result) {
  return !result.has_value() && result.error().message().find("hidden") != std::string::npos;
}

TEST_CASE("hidden data that an edit has taken in is not written") {
  const Scratch scratch;
  scratch.write(".keys/id", std::string(16, 's'));
  const std::string path = scratch.write("m.onnx", wire_bytes(external_model(".keys/id")));
  const bool is_named = GENERATE(false, true);
  LoadOptions options;
  if (is_named) options.external_data.allowed_folders = {scratch / ".keys"};
  auto model = must(load(path, options));
  const TensorView view = must(view_tensor(first_weight(model)));
  const Bytes shared = must(view.share_bytes());
  must(save(*model, scratch / "unedited.onnx"));

  TensorProto& weight = *model->mutable_graph()->mutable_initializer(0);
  must(set_tensor_bytes(weight, GENERATE(false, true) ? shared : Bytes(shared.view())));
  Document<ModelProto> lent;
  lent->mutable_graph()->add_initializer()->set_raw_data(shared);
  const auto clone = model->clone();
  for (const ModelProto* holder : std::vector<const ModelProto*>{&*model, &*clone, &*lent}) {
    CHECK(refuses_hidden(save(*holder, scratch / "out.onnx")) == !is_named);
    CHECK(refuses_hidden(serialize(*holder)) == !is_named);
    CHECK(refuses_hidden(print_text(*holder, [](std::string_view) { return true; })) == !is_named);
  }
  must(serialize(model->opset_import(0)));
}

#if !defined(_WIN32)
TEST_CASE("refuse_hard_links leaves symbolic links alone", "[native]") {
  const Scratch scratch;
  const std::string data = scratch.write("w.data", std::string(16, 'w'));
  std::filesystem::create_symlink("w.data", scratch / "link");
  const std::string path = scratch.write("m.onnx", wire_bytes(external_model("link")));
  const LoadOptions options = {.external_data = {.refuse_hard_links = true}};
  must(view_tensor(first_weight(must(load(path, options)))));
  std::filesystem::create_hard_link(data, scratch / "second");
  CHECK(!view_tensor(first_weight(must(load(path, options)))));
  must(view_tensor(first_weight(must(load(path)))));
}
#endif

}  // namespace
}  // namespace onnxwire::test
