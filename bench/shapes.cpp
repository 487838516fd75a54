// Shape inference: beside onnx's, as a graph grows, and on a file of 5 GB.
#include "onnxwire/shapes.hpp"

#include <cstdio>
#include <filesystem>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

/// The work that `onnx.shape_inference.infer_shapes` does for a serialized model.
double time_our_inference(const std::string& path) {
  const MappedFile file(path);
  return typical_milliseconds([&] {
    Document<ModelProto> model = parse(borrow(file.bytes.data(), file.bytes.size())).value();
    write_shapes(model, infer_shapes(model).value()).value();
    serialize(model).value();
  });
}

double time_inference_alone(const ModelProto& model) {
  return typical_milliseconds([&] { infer_shapes(model).value(); });
}

void compare_inference(const Setting& setting, const std::string& path) {
  const std::string bare = setting.folder + "/bare.onnx";
  const double nodes = in_child([&] {
    Document<ModelProto> model = load(path).value();
    model->mutable_graph()->clear_value_info();
    save(model, bare).value();
    return std::vector{static_cast<double>(model->graph().node().size())};
  })[0];
  const std::vector<double> times =
      take_turns({[&] { return time_inference_alone(load(bare).value()); },
                  [&] { return time_our_inference(bare); },
                  [&] { return python_figure(setting, "shapes.py", {bare}); }},
                 5);
  std::printf("| %s | %.0f | %.2f | %.2f | %.2f | %.1fx | %.1fx |\n",
              std::filesystem::path(path).stem().c_str(), nodes, times[0], times[1], times[2],
              times[2] / times[0], times[2] / times[1]);
  std::filesystem::remove(bare);
}

/// Layers of attention, whose shapes are computed as PyTorch's older exporter does it.
Document<ModelProto> attention_layers(int node_count) {
  Document<ModelProto> model;
  model->set_ir_version(10);
  model->add_opset_import()->set_version(21);
  GraphProto& graph = *model->mutable_graph();
  graph.add_input(make_tensor_value_info("x", TensorProto::FLOAT, {"batch", "sequence", 64}));
  graph.add_initializer(make_tensor("heads", TensorProto::INT64, {2}, {4, -1}).value());
  graph.add_initializer(make_tensor("rest", TensorProto::INT64, {1}, {-1}).value());
  const auto add = [&](std::string_view op, const std::vector<std::string>& inputs,
                       const ListOf<AttributeProto>& attributes = {}) {
    std::string name = "/model/layers/" + std::string(op) + std::to_string(graph.node().size());
    graph.add_node(make_node(op, inputs, {name}, attributes));
    return name;
  };
  for (std::string x = "x"; graph.node_size() < node_count;) {
    const std::string outer = add("Shape", {x}, {{"end", 2}});
    const std::string split = add("Reshape", {x, add("Concat", {outer, "heads"}, {{"axis", 0}})});
    const std::string q = add("Transpose", {split}, {{"perm", {0, 2, 1, 3}}});
    const std::string k = add("Transpose", {split}, {{"perm", {0, 2, 3, 1}}});
    const std::string mixed = add("MatMul", {add("MatMul", {q, k}), q});
    x = add("Reshape", {add("Transpose", {mixed}, {{"perm", {0, 2, 1, 3}}}),
                        add("Concat", {outer, "rest"}, {{"axis", 0}})});
  }
  return model;
}

void measure_growth() {
  std::printf("\n| nodes | infer, ms | ns a node |\n| ---: | ---: | ---: |\n");
  for (const int count : {10'000, 100'000, 1'000'000}) {
    const auto trial = [&] {
      const Document<ModelProto> model = attention_layers(count);
      return typical_milliseconds(
          [&] { require(infer_shapes(model)->report().findings.empty(), "inferring"); });
    };
    const double time = take_turns({trial}, 3)[0];
    std::printf("| %d | %.1f | %.0f |\n", count, time, time * 1e6 / count);
  }
}

void measure_large_model(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  const std::string single = workload(scratch, "weights-5gb");
  load_into_page_cache(single);
  std::printf("\n| 5 GB in one file | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  print_cost("`shapes`", run_program({setting.command, "shapes", single}));
  print_cost("`check --full`", run_program({setting.command, "check", "--full", single}));
  std::filesystem::remove_all(scratch);
}

}  // namespace

void compare_shape_inference(const Setting& setting) {
  std::filesystem::create_directories(setting.folder);
  std::vector<std::string> paths = setting.models;
  for (const std::string& folder : setting.model_folders) {
    for (const std::string& path : models_in(folder)) paths.push_back(path);
  }
  if (!paths.empty()) {
    std::printf(
        "\n| infer shapes, ms | nodes | infer | bytes to bytes | onnx | onnx / infer | "
        "onnx / bytes to bytes |\n"
        "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  }
  for (const std::string& path : paths) compare_inference(setting, path);
  measure_growth();
  measure_large_model(setting);
}

}  // namespace onnxwire::bench
