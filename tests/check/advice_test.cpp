#include "onnxwire/advice.hpp"

#include <cerrno>

#include "onnxwire/check.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/file_format.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("an error keeps its errno and advice when it is wrapped or moved") {
  const Error inner = failure(ErrorCode::io, {system_failure(EACCES), Advice::force});
  const Error outer =
      about("a", failure(ErrorCode::external_data, {"b, ", inner, ", c", Advice::none}).at(7, "f"));
  CHECK(outer.code() == ErrorCode::external_data);
  CHECK(outer.error_number() == EACCES);
  CHECK(outer.advice() == Advice::force);
  const std::string cause = concat({"a: b, ", inner.cause(), ", c"});
  CHECK(outer.cause() == cause);
  CHECK(outer.message() == concat({cause, "; ", advice_text(Advice::force), " (at f, byte 7)"}));
  CHECK(outer.message_with("ask") == cause + "; ask (at f, byte 7)");
  CHECK(outer.message_with("") == cause + " (at f, byte 7)");
}

TEST_CASE("loading and saving give the errno") {
  const Scratch scratch;
  const std::string absent = scratch / "absent";
  CHECK(load(absent).error().error_number() == ENOENT);
  CHECK(save(*Document<ModelProto>(), absent + "/m.onnx").error().error_number() == ENOENT);
}

TEST_CASE("the reader of each format gives advice as a value") {
  const auto model = from_text<ModelProto>("ir_version: 10 graph { node { op_type: 'Relu' } }");
  const auto advice = [](FileFormat format, std::string_view bytes, const LoadOptions& options) {
    return parse_as(format, ModelProto::descriptor(), borrow(bytes), options).error().advice();
  };
  const std::string binary = wire_bytes(*model);
  const std::pair<FileFormat, std::string_view> inputs[] = {
      {FileFormat::binary, binary},
      {FileFormat::text, "graph { node { op_type: 'Relu' } }"},
      {FileFormat::json, R"({"graph": {"node": [{"op_type": "Relu"}]}})"},
      {FileFormat::onnx_syntax, "<ir_version: 10> g (float x) => (float y) { y = Relu(x) }"}};
  for (const auto& [format, bytes] : inputs)
    CHECK(advice(format, bytes, {.max_depth = 1}) == Advice::raise_max_depth);
  CHECK(advice(FileFormat::text, binary, {}) == Advice::read_as_binary);
  CHECK(advice(FileFormat::binary, inputs[1].second, {}) == Advice::read_as_text);
  CHECK(advice(FileFormat::binary, inputs[2].second, {}) == Advice::read_as_json);
  CHECK(advice(FileFormat::binary, inputs[3].second, {}) == Advice::read_as_onnx_syntax);
}

TEST_CASE("a finding keeps its advice last, and a model's text gives none") {
  auto model = from_text<ModelProto>(R"(ir_version: 10 opset_import { version: 21 } graph {
    name: "g" node { op_type: "Relu" input: "; raise max_depth to allow it" output: "y" }
    initializer { name: "a" dims: 1 data_type: 1 data_location: EXTERNAL
                  external_data { key: "location" value: "w" } } })");
  TensorProto& twin = *model->mutable_graph()->add_initializer();
  twin.copy_from(model->graph().initializer(0));
  twin.set_name("b");
  int seen = 0;
  for (const Finding& finding : check(*model).findings) {
    if (contains(finding.message, "nowhere to look")) {
      ++seen;
      CHECK(finding.advice == Advice::set_base_folder);
      CHECK(finding.message.ends_with(advice_text(finding.advice)));
      CHECK(finding.message_with("ask").ends_with("look (and in 1 more place); ask"));
    } else if (contains(finding.message, "raise max_depth")) {
      ++seen;
      CHECK(finding.advice == Advice::none);
      CHECK(finding.message_with("ask") == finding.message);
    }
  }
  CHECK(seen == 2);
}

}  // namespace
}  // namespace onnxwire::test
