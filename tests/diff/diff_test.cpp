#include <bit>

#include "onnxwire/onnxwire.hpp"
#include "support/scratch.hpp"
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

std::string difference_of_names(const std::string& a, const std::string& b) {
  Document<GraphProto> left;
  Document<GraphProto> right;
  left->set_name(a);
  right->set_name(b);
  return must(diff(*left, *right)).differences.at(0).message;
}

TEST_CASE("diff shows where long texts differ, in whole characters") {
  const std::string start(300, 'a');
  const std::string shown = "'..." + std::string(40, 'a');
  CHECK(difference_of_names(start + "x", start + "y") ==
        shown + "x' != " + shown + "y', first at byte 300");
  CHECK(difference_of_names(start, start + "y") ==
        shown + "' != " + shown + "y', first at byte 300");

  std::string euros;
  for (int i = 0; i < 100; ++i) euros += "\xe2\x82\xac";
  const std::string cut = difference_of_names(euros + "x" + euros, euros + "y" + euros);
  CHECK_FALSE(contains(cut, "\\x"));
  CHECK(
      (contains(cut, "\xacx\xe2") && contains(cut, "\xacy\xe2") && contains(cut, "...' != '...")));
}

TEST_CASE("diff never shows two different values alike") {
  CHECK(difference_of_names("\n", "\\n") == R"('\n' != '\\n')");
  CHECK(difference_of_names("\xff", "\\xff") == R"('\xff' != '\\xff')");
  CHECK(difference_of_names("ba", "b\xd0\xb0").ends_with("byte 1: character 0x61 != 0x430"));
  CHECK(difference_of_names("\xc3\xa9", "\xc3\xa8").ends_with("byte 0: character 0xe9 != 0xe8"));

  Document<AttributeProto> a;
  Document<AttributeProto> b;
  a->set_f(std::bit_cast<float>(0x7fc0'0000U));
  b->set_f(std::bit_cast<float>(0x7fc0'0001U));
  CHECK(must(diff(*a, *b)).differences.at(0).message == "nan (0x7fc00000) != nan (0x7fc00001)");
  CHECK(differences("node { attribute { f: 0 } }", "node { attribute { f: -0.0 } }") ==
        "node[0].attribute[0].f: 0 != -0\n");
}

TEST_CASE("diff reads tied weights once, and overlapping ones within a bound") {
  const Scratch scratch;
  constexpr int size = 1 << 20;
  scratch.write("a.data", std::string(size + 400, 'a'));
  scratch.write("b.data", "b" + std::string(size + 399, 'a'));
  const auto model_over = [&](const std::string& file, int step) {
    Document<ModelProto> model;
    for (int i = 0; i < 100; ++i) {
      TensorProto& tensor = *model->mutable_graph()->add_initializer();
      tensor.copy_from(first_weight(*external_model(file, std::to_string(i * step))));
      tensor.set_dims(0, size / 4);
    }
    return must(load(scratch.write(file + ".onnx", wire_bytes(*model))));
  };
  CHECK(must(diff(*model_over("a.data", 0), *model_over("b.data", 0))).difference_count == 100);
  check_fails(diff(*model_over("a.data", 4), *model_over("b.data", 4)), ErrorCode::too_large,
              "overlap");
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
