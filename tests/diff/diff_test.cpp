#include "onnxwire/onnxwire.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {
namespace {

std::string differences(const char* a, const char* b) {
  std::string lines;
  for (const auto& [path, description] :
       must(diff(*from_text<GraphProto>(a), *from_text<GraphProto>(b))).differences) {
    lines.append(path).append(": ").append(description).append("\n");
  }
  return lines;
}

TEST_CASE("diff lists differences by field path") {
  CHECK(differences("node { op_type: 'Add' input: 'x' attribute { f: 0.1 type: FLOAT } } name: ''",
                    "node { op_type: 'Mul' input: ['x', 'y'] attribute { f: 0.2 type: INT } 99: 1 "
                    "} node {}") ==
        "node[1]: absent != present\n"
        "node[0].input[1]: absent != 'y'\n"
        "node[0].op_type: 'Add' != 'Mul'\n"
        "node[0].attribute[0].f: 0.1 != 0.2\n"
        "node[0].attribute[0].type: FLOAT != INT\n"
        "node[0]: the unknown fields differ\n"
        "name: '' != absent\n");
}

TEST_CASE("diff compares tensors by content") {
  const char* typed = "initializer { name: 'w' data_type: 22 dims: 3 int32_data: [0x21, 0x03] }";
  CHECK(
      differences(typed, R"(initializer { name: 'w' data_type: 22 dims: 3 raw_data: '\x21\xf3' })")
          .empty());
  CHECK(differences(typed,
                    R"(initializer { name: 'w' data_type: 22 dims: 3 raw_data: '\x11\x04' })") ==
        "initializer[0]: tensor 'w' differs in 2 of 3 elements, first at 1\n");
  CHECK(differences("initializer { raw_data: 'a' }", "initializer { raw_data: 'b' }") ==
        "initializer[0].raw_data: 'a' != 'b'\n");
  check_fails(diff(*external_model("w.data"), *external_model("w.data")), ErrorCode::external_data,
              "w.data");
}

}  // namespace
}  // namespace onnxwire::test
