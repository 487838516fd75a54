#include "onnxwire/onnxwire.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("initializers are found by name") {
  const auto graph = from_text<GraphProto>(
      "initializer [{ name: 'b' }, { name: 'a' }, { name: 'b' }] sparse_initializer { values { "
      "name: 's' } }");
  const InitializerIndex index(*graph);
  CHECK((index.find("a") == &graph->initializer(1) && index.find("b") == &graph->initializer(2)));
  CHECK((index.find("s") == nullptr && index.find("") == nullptr));
  CHECK((index.find_sparse("s") == &graph->sparse_initializer(0)));
}

}  // namespace
}  // namespace onnxwire::test
