#include "onnxwire/detail/mapped_files.hpp"

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

#if !defined(_WIN32)
TEST_CASE("a document that was detached from its files outlasts their being rewritten") {
  const std::string inside(1 << 20, 'i');
  const std::string outside(1 << 20, 'o');
  auto original = from_text(R"(graph {
    initializer { data_type: 2 dims: 1048576 }
    initializer { data_type: 2 dims: 1048576 data_location: EXTERNAL
                  external_data { key: "location" value: "w.data" } } })");
  original->mutable_graph()->mutable_initializer(0)->set_raw_data(inside);
  const Scratch scratch;
  const std::string data = scratch.write("w.data", outside);
  const std::string path = scratch.write("m.onnx", wire_bytes(original));

  detail::MappedFiles mappings;
  const LoadOptions options = {.internal = {&mappings}};
  must(load(path, options));  // Its mapping is gone again, and must be left alone.
  const Document<ModelProto> model = must(load(path, options));
  const Bytes shared = must(must(view_tensor(model->graph().initializer(1))).share_bytes());
  for (const std::string& file : {path, data, scratch / "missing"}) must(mappings.detach(file));
  scratch.write("m.onnx", "");
  scratch.write("w.data", "");

  CHECK((wire_bytes(model) == wire_bytes(original)));  // This evicts pages, which must come back.
  CHECK((raw_bytes(model->graph().initializer(0)) == inside));
  CHECK((shared.view() == outside));
}
#endif

}  // namespace
}  // namespace onnxwire::test
