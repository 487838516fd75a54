// Writes the fuzzers' first inputs: make_seeds FOLDER SAMPLE.onnx
#include <filesystem>
#include <fstream>
#include <random>
#include <string>

#include "onnxwire/json.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/random_wire.hpp"

namespace {

using namespace onnxwire;

/// A model with one tensor of each type, in raw_data or in its typed field, and a sparse one.
Document<ModelProto> model_with_tensors(TensorProto::DataType type) {
  Document<ModelProto> model;
  TensorProto* raw = model->mutable_graph()->add_initializer();
  raw->set_data_type(type);
  raw->add_dims(3);
  TensorProto* typed = model->mutable_graph()->add_initializer(*raw);
  if (const auto bytes = encode_elements(type, std::vector<int>{1, 0, 1}))
    raw->set_raw_data(*bytes);
  typed->set_dims(0, 140);
  for (int i = 0; i < 140; ++i) typed->add_int32_data(200 * i);

  SparseTensorProto* sparse = model->mutable_graph()->add_sparse_initializer();
  sparse->mutable_dims()->add_all({2, 4});
  sparse->mutable_values()->copy_from(*raw);
  sparse->mutable_indices()->set_data_type(TensorProto::INT64);
  sparse->mutable_indices()->add_dims(3);
  sparse->mutable_indices()->mutable_int64_data()->add_all({0, 3, 7});
  return model;
}

/// Its data is in the one file that the target `cost` provides.
constexpr std::string_view external_sparse_model = R"(
  ir_version: 10 opset_import { version: 21 }
  graph { name: "g" sparse_initializer {
    values { name: "v" data_type: 7 data_location: EXTERNAL
             external_data { key: "location" value: "data" } }
    indices { data_type: 7 data_location: EXTERNAL
              external_data { key: "location" value: "data" } } } })";

constexpr std::string_view model_in_syntax = R"(
  <ir_version: 10, opset_import: ["": 21], metadata_props: ["k": $"\x1b"]>
  g (float[2] x = {1e-45, -inf}, map(int64, seq(bool[])) m) => (y) <int4[3] q = {33, 7},
      string[1] s = {"a\""}, double e = ["location": "w"], sparse_tensor(int8[?, N]) v> {
    [n] a, "" = d.f:o <i = -1, f = [1.5, 2], t = int64 {3}, p = float[3], e: ints = []> (x, , q)
    y = If(a) <then_branch = t () => (z) { z = Constant <value_ints = [1]> () }>
  }
  <domain: "d", overload: "o"> f <a, b = 2> (float x) => (z) { z = Op <k: int = @a> (x) })";

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  int count = 0;
  const auto write = [&](const char* target, std::string_view bytes) {
    const std::filesystem::path folder = std::filesystem::path(argv[1]) / target;
    std::filesystem::create_directories(folder);
    if (bytes.size() <= 8192)
      std::ofstream(folder / ("seed-" + std::to_string(count++)), std::ios::binary) << bytes;
  };
  const auto write_model = [&](const ModelProto& model) {
    write("load", serialize(model)->view());
    write("cost", serialize(model)->view());
    write("shapes", serialize(model)->view());
    write("text", to_string(model));
    write("onnx_syntax", serialize(model)->view());
    if (const auto syntax = to_onnx_syntax(model)) write("onnx_syntax", *syntax);
    std::string text;
    const Sink append = [&](std::string_view piece) { return !text.append(piece).empty(); };
    if (const auto json = to_json(model, {.compact = true, .drop_unknown_fields = true}))
      write("json", *json);
    for (const TensorProto& tensor : model.graph().initializer()) {
      text.clear();
      const Result<TensorView> view = view_tensor(tensor);
      if (view && write_npy(*view, append)) write("arrays", text);
    }
  };

  write("onnx_syntax", model_in_syntax);
  write("onnx_syntax", serialize(*parse_onnx_syntax(model_in_syntax).value())->view());
  write_model(*load(argv[2]).value());
  // `cost` chooses what to grow and measure by a hash, so these come in many versions.
  const auto write_versions = [&](Document<ModelProto> model) {
    for (int version = 0; version < 64; ++version) {
      model->set_model_version(version);
      write("cost", serialize(*model)->view());
    }
  };
  write_versions(parse_text(external_sparse_model).value());
  write_versions(model_with_tensors(TensorProto::INT8));
  for (const EnumValue& type : enum_descriptor<TensorProto::DataType>().values) {
    write_model(*model_with_tensors(static_cast<TensorProto::DataType>(type.number)));
  }
  for (const test::Style style :
       {test::Style::canonical, test::Style::eccentric, test::Style::damaged}) {
    test::RandomWire random(1, style);
    for (std::size_t i = 0; i < 3 * all_descriptors().size(); ++i) {
      const std::size_t type = i % all_descriptors().size();
      write("differential", static_cast<char>(type) + random.message(all_descriptors()[type], 2));
      if (const auto model = parse(random.message(ModelProto::descriptor(), 4));
          model && i % 3 == 0)
        write_model(model->root());
      if (i % 10 == 0) write("edits", random.message(GraphProto::descriptor(), 2));
    }
  }
  write(
      "arrays",
      std::string(8, '\0') +
          R"({"__metadata__": {"k": "v"}, "a": {"dtype": "F16", "shape": [1, 2], "data_offsets": [0, 4]},)"
          R"("b": {"dtype": "F4", "shape": [2], "data_offsets": [4, 5], "more": [{}, null]}}12345)");
  write("arrays", R"({"metadata": {"total_size": 5}, "weight_map": {"a": "w.safetensors"}})");
  for (const std::string type : {">U1", ">i4", "<f4"}) {
    const std::string header =
        "{'descr': '" + type + "', 'fortran_order': True, 'shape': (2, 1, 3)}";
    write("arrays", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' +
                        header + std::string(24, '\0'));
  }
  std::minstd_rand numbers(1);
  for (int i = 0; i < 50; ++i) {
    std::string choices(150, '\0');
    for (char& choice : choices) choice = static_cast<char>(numbers() >> 8);
    write("saving", choices);
    write("shapes", choices);
  }
  for (const char* location : {"w", "sub\\w", "in", "out", "twin", "loop", "empty", "up/model/w",
                               "sub/../w", "/elsewhere/sub/w"}) {
    write("external", std::string("location=") + location + "\noffset=8\nlength=8\nchecksum=0");
  }
}
