// Indexing and editing graphs: in the library, as commands beside Python's tools, and at 5 GB.
#include "onnxwire/edit.hpp"

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "measure.hpp"
#include "onnxwire/graph_index.hpp"
#include "onnxwire/onnxwire.hpp"
#include "programs.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

using Words = std::vector<std::string>;

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Much of `graph` leads to no output. In this copy of it every node is needed.
std::string with_all_needed(const std::string& path, const std::string& copy) {
  in_child([&] {
    Document<ModelProto> model = load(path).value();
    const GraphIndex index(model->graph());
    for (const GraphValue& value : index.values()) {
      if (!value.uses.empty() || value.is_output || value.type == nullptr) continue;
      ValueInfoProto& output = *model->mutable_graph()->add_output();
      output.set_name(value.name);
      output.mutable_type()->copy_from(*value.type);
    }
    save(model, copy).value();
    return std::vector<double>();
  });
  return copy;
}

/// A million nodes in a row, the last first.
std::string write_chain(const std::string& path) {
  in_child([&] {
    constexpr int length = 1'000'000;
    const auto name = [](int number) { return "value_" + std::to_string(number); };
    Document<ModelProto> model = make_model(
        make_graph({}, "chain", {make_tensor_value_info(name(0), TensorProto::FLOAT, {1})},
                   {make_tensor_value_info(name(length), TensorProto::FLOAT, {1})}));
    for (int i = length; i > 0; --i)
      model->mutable_graph()->add_node(make_node("Relu", {name(i - 1)}, {name(i)}));
    save(model, path).value();
    return std::vector<double>();
  });
  return path;
}

Words output_names(const ModelProto& model) {
  Words names;
  for (const ValueInfoProto& output : model.graph().output()) names.emplace_back(output.name());
  return names;
}

void print_library_row(const char* label, const std::string& path) {
  // Each gives the time of its own work, on a model that was just loaded.
  const auto timed = [&](const std::function<void(ModelProto&)>& work) {
    return [&path, work] {
      Document<ModelProto> model = load(path).value();
      return milliseconds_for([&] { work(model); });
    };
  };
  const std::vector<double> times = take_turns({
      [&] { return milliseconds_for([&] { load(path).value(); }); },
      timed([](ModelProto& model) {
        require(!GraphIndex(model.graph()).values().empty(), "indexing");
      }),
      timed([](ModelProto& model) { sort_nodes(model).value(); }),
      timed([](ModelProto& model) { prune(model).value(); }),
      timed([](ModelProto& model) {
        extract(model, {.inputs = {std::string(model.graph().input(0).name())},
                        .outputs = output_names(model)})
            .value();
      }),
  });
  std::printf("| %s | %.1f |", label, times[0]);
  for (const double time : std::span(times).subspan(1))
    std::printf(" %.1f (%.1fx) |", time, time / times[0]);
  std::printf("\n");
}

void compare_commands(const Setting& setting, const std::string& path, const std::string& out) {
  const std::string python = setting.reference + "/../onnx-ir/bin/python";
  const std::string script = setting.scripts + "/edit_in_python.py";
  const auto print_row = [&](const char* label, const Words& ours, const Words& theirs) {
    const Cost own = typical_cost(joined({setting.command}, ours), 7);
    const Cost peer = typical_cost(joined({python, script}, theirs), 3);
    std::printf("| %s | %.0f | %.0f | %.0fx | %.0f | %.0f |\n", label, own.milliseconds,
                peer.milliseconds, peer.milliseconds / own.milliseconds, own.megabytes,
                peer.megabytes);
  };
  const std::string last(load(path).value()->graph().output(0).name());
  std::printf(
      "\n| command on graph, and its peer | ms | peer's ms | lead | MB | peer's MB |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  print_row("`edit --sort`, onnx-ir", {"edit", path, out, "--sort"}, {"sort", path, out});
  print_row("`edit --prune`, onnx-ir", {"edit", path, out, "--prune"}, {"prune", path, out});
  const Words extract = {"extract", path, out, "--input", "x", "--output", last};
  print_row("`extract`, onnx.utils", extract, {"extract", path, out, "x", last});
  print_row("the same, with its checks and inference off", extract,
            {"bare-extract", path, out, "x", last});
}

/// An array of zeros with the shape of the first weight, as float64, which has to be converted.
void write_npy_of_zeros(const std::string& path) {
  const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': (1024, 1280)}\n";
  std::ofstream(path) << "\x93NUMPY\x01" << '\0' << static_cast<char>(header.size()) << '\0'
                      << header;
  std::filesystem::resize_file(path, 10 + header.size() + sizeof(double) * 1024 * 1280);
}

void print_large_edits(const Setting& setting, const std::string& scratch) {
  const std::string single = workload(scratch, "weights-5gb");
  const std::string external = scratch + "/external.onnx", out = scratch + "/edited.onnx";
  const std::string array = scratch + "/zeros.npy", weight = "model.layers.0.mlp.proj0.weight";
  run_program({setting.command, "repack", single, external, "--external", "w.data"});
  write_npy_of_zeros(array);
  const std::string last(load(external).value()->graph().output(0).name());
  const auto print_row = [&](const char* label, const Words& words) {
    print_cost(label, run_program(joined({setting.command}, words)));
    for (const auto& entry : std::filesystem::directory_iterator(scratch)) {
      if (entry.path().filename().string().starts_with("edited")) std::filesystem::remove(entry);
    }
  };
  const Words edit = {"edit", external, out};
  std::printf("\n| 5 GB in a data file | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  print_row("`tensors`", {"tensors", external});
  print_row(
      "`edit --rename --set-dim --sort --prune`",
      joined(edit, {"--rename", weight, "w", "--set-dim", "batch", "1", "--sort", "--prune"}));
  print_row("`edit --set-shape`", joined(edit, {"--set-shape", "x", "8,1024"}));
  print_row("`extract`", {"extract", external, out, "--output", last});
  print_row("`merge` with itself", {"merge", external, external, out, "--connect", last, "x"});
  print_row("`edit --set-tensor`", joined(edit, {"--set-tensor", weight, array}));
  print_row("`edit --dedupe`", joined(edit, {"--dedupe"}));
  print_row("`edit --store-as float16`", joined(edit, {"--store-as", "float16"}));
  std::filesystem::remove(scratch + "/w.data");

  const Words edit_single = {"edit", single, out, "--allow-over-2gib"};
  std::printf("\n| 5 GB in one file | ms | peak resident MB |\n| --- | ---: | ---: |\n");
  load_into_page_cache(single);
  print_row("`tensors`", {"tensors", single});
  print_row("`edit --rename --dedupe --prune`",
            joined(edit_single, {"--rename", weight, "w", "--dedupe", "--prune"}));
  print_row("`edit --store-as float16`", joined(edit_single, {"--store-as", "float16"}));
}

}  // namespace

void measure_graph_edits(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  std::filesystem::create_directories(scratch);
  const std::string graph = workload(setting.folder, "graph");
  const std::string larger = workload(setting.folder, "graph-10x");
  std::printf(
      "\n| ms, and as a multiple of the load | load | index | sort | prune | extract |\n"
      "| --- | ---: | ---: | ---: | ---: | ---: |\n");
  print_library_row("graph", graph);
  print_library_row("graph-10x", larger);
  print_library_row("graph, every node needed", with_all_needed(graph, scratch + "/needed.onnx"));
  print_library_row("a chain of a million, reversed", write_chain(scratch + "/chain.onnx"));
  compare_commands(setting, graph, scratch + "/edited.onnx");
  std::filesystem::remove_all(scratch);
}

void measure_large_edits(const Setting& setting) {
  const std::string scratch = setting.folder + "/scratch";
  std::filesystem::create_directories(scratch);
  print_large_edits(setting, scratch);
  std::filesystem::remove_all(scratch);
}

}  // namespace onnxwire::bench
