// The passes over a whole model: beside onnxslim, at ten times the nodes, and at 5 GB.
#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "onnxwire/edit.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/onnxwire.hpp"
#include "onnxwire/safetensors.hpp"
#include "programs.hpp"
#include "sections.hpp"

namespace onnxwire::bench {
namespace {

std::size_t nodes_in_file(const std::string& path) {
  std::size_t count = 0;
  walk<NodeProto>(*load(path).value(), [&](const NodeProto& /*node*/) { ++count; });
  return count;
}

void compare_with_onnxslim(const Setting& setting, const std::string& scratch) {
  std::vector<std::string> paths = setting.models;
  for (const std::string& folder : setting.model_folders) {
    for (const std::string& path : models_in(folder)) paths.push_back(path);
  }
  if (paths.empty()) return;
  const std::string onnxslim = setting.reference + "/../tools/bin/onnxslim";
  const std::string ours = scratch + "/ours.onnx", theirs = scratch + "/theirs.onnx";
  std::printf(
      "\n| model | nodes | after `--simplify` | after onnxslim | ms | onnxslim's ms | lead |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const std::string& path : paths) {
    const Cost own = typical_cost({setting.command, "edit", path, ours, "--simplify"}, 9);
    const Cost peer = typical_cost({onnxslim, path, theirs}, 3);
    std::printf("| %s | %zu | %zu | %zu | %.0f | %.0f | %.0fx |\n", path.c_str(),
                nodes_in_file(path), nodes_in_file(ours), nodes_in_file(theirs), own.milliseconds,
                peer.milliseconds, peer.milliseconds / own.milliseconds);
  }
}

/// Layers of 20 nodes, with the shape arithmetic that TorchScript writes. `#` is a layer's number.
Document<ModelProto> model_of_layers(int count) {
  constexpr std::string_view layer = R"(
    w# = Constant <value = float[2, 2] {1, 2, 3, #}> ()  t# = Transpose(w#)
    one# = Constant <value_int = 1> ()  axes# = Constant <value_ints = [0]> ()
    first# = Constant <value_ints = [1]> ()  rest# = Constant <value_ints = [-1, 1]> ()
    gain# = Constant <value_floats = [1.0, 2.0]> ()
    n# = LayerNormalization(in#, gain#)  m# = MatMul(n#, t#)
    s# = Shape(m#)  g# = Gather(s#, one#)  u# = Unsqueeze(g#, axes#)
    c# = Concat <axis = 0> (first#, u#, rest#)  r# = Reshape(m#, c#)
    k# = Cast <to = 1> (r#)  p# = Softmax <axis = 2> (k#)  z# = Shape(in#)  b# = Reshape(p#, z#)
    e# = Gelu(b#)  in@ = Add(e#, in#))";
  std::string text =
      concat({R"(<ir_version: 9, opset_import: ["": 20]> g (float[1, length, 2] in0))",
              " => (float[1, length, 2] in", count, ") {"});
  for (int i = 0; i < count; ++i) {
    for (const char c : layer)
      text += c == '#' ? concat({i}) : c == '@' ? concat({i + 1}) : std::string(1, c);
  }
  return parse_onnx_syntax(text + "}").value();
}

void measure_growth_of_passes() {
  using Pass = Result<PassReport> (*)(ModelProto&);
  const std::pair<const char*, Pass> passes[] = {
      {"simplify", [](ModelProto& model) { return simplify(model); }},
      {"compute_in", [](ModelProto& model) { return compute_in(model, TensorProto::FLOAT16); }},
      {"set_opset", [](ModelProto& model) { return set_opset(model, 13); }},
      {"set_batch", [](ModelProto& model) { return set_batch(model, "batch"); }},
  };
  const Document<ModelProto> small = model_of_layers(500), large = model_of_layers(5000);
  std::printf(
      "\n| pass | ms for 10,000 nodes | for 100,000 | ratio |\n| --- | ---: | ---: | ---: |\n");
  for (const auto& [name, pass] : passes) {
    const auto timed = [pass = pass](const ModelProto& original) {
      return [pass, &original] {
        Document<ModelProto> model = original.clone();
        return milliseconds_for([&] { pass(model).value(); });
      };
    };
    const std::vector<double> times = take_turns({timed(small), timed(large)});
    std::printf("| `%s` | %.0f | %.0f | %.1fx |\n", name, times[0], times[1], times[1] / times[0]);
  }
}

/// 48 square weights and one of 2 GB, each behind a Transpose, with a checkpoint as its data file.
void write_large_model(const std::string& path, std::uint32_t seed) {
  in_child([&] {
    constexpr std::int64_t width = 4096, words = 128'256;
    constexpr int last = 48;
    Document<ModelProto> model = make_model(
        make_graph(
            {}, "g", {make_tensor_value_info("x0", TensorProto::FLOAT, {1, width})},
            {make_tensor_value_info(concat({"x", last + 1}), TensorProto::FLOAT, {1, words})}),
        {.opset_imports = {make_opsetid("", 20)}});
    GraphProto& graph = *model->mutable_graph();
    for (int i = 0; i <= last; ++i) {
      const std::int64_t rows = i == last ? words : width;
      std::vector<float> values(static_cast<std::size_t>(rows * width));
      for (float& value : values)
        value = static_cast<float>((seed = seed * 1664525 + 1013904223) >> 8) * 0x1p-29F;
      const std::string weight = concat({"w", i}), turned = concat({"t", i});
      graph.add_initializer(
          make_tensor(weight, TensorProto::FLOAT, {rows, width}, Bytes(std::move(values))).value());
      graph.add_node(make_node("Transpose", {weight}, {turned}));
      graph.add_node(make_node("MatMul", {concat({"x", i}), turned}, {concat({"x", i + 1})}));
    }
    save_with_safetensors(model, path).value();
    return std::vector<double>();
  });
}

}  // namespace

void measure_passes(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  std::filesystem::create_directories(scratch);
  compare_with_onnxslim(setting, scratch);
  measure_growth_of_passes();
  std::filesystem::remove_all(scratch);
}

void measure_large_passes(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  const std::string base = scratch + "/base.onnx", tuned = scratch + "/tuned.onnx";
  const std::string simple = scratch + "/simple.onnx", out = scratch + "/edited.onnx";
  std::filesystem::create_directories(scratch);
  write_large_model(base, 1);
  write_large_model(tuned, 2);
  const auto print_row = [&](const char* label, std::vector<std::string> words) {
    words.insert(words.begin(), setting.command);
    print_cost(label, run_program(words));
    for (const auto& entry : std::filesystem::directory_iterator(scratch)) {
      if (entry.path().filename().string().starts_with("edited")) std::filesystem::remove(entry);
    }
  };
  std::printf(
      "\n| 5.3 GB, all behind Transposes | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  print_row("`tensors --stats`", {"tensors", base, "--stats"});
  print_row("`edit --set-opset --set-ir-version --set-batch --freeze-weights`",
            {"edit", base, out, "--set-opset", "13", "--set-ir-version", "7", "--set-batch", "8",
             "--freeze-weights"});
  print_row("`edit --compute-in float16`", {"edit", base, out, "--compute-in", "float16"});
  print_row("`edit --simplify`", {"edit", base, simple, "--simplify"});
  print_row("`edit --set-tensors --base`, after that",
            {"edit", simple, out, "--set-tensors", tuned + ".safetensors", "--base",
             base + ".safetensors"});
  std::filesystem::remove_all(scratch);
}

}  // namespace onnxwire::bench
