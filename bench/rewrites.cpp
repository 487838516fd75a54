// Many single rewrites of one graph, as a pass makes them.
#include <cstdio>

#include "measure.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/passes.hpp"
#include "sections.hpp"

namespace onnxwire::bench {
namespace {

using Rewrite = void (*)(GraphEditor& graph, const GraphNode& relu);

/// Relu and Neg in turn.
Document<ModelProto> make_alternating_chain(int length) {
  const auto name = [](int number) { return "value_" + std::to_string(number); };
  Document<ModelProto> model =
      make_model(make_graph({}, "chain", {make_tensor_value_info(name(0), TensorProto::FLOAT, {1})},
                            {make_tensor_value_info(name(length), TensorProto::FLOAT, {1})}));
  for (int i = 0; i < length; ++i)
    model->mutable_graph()->add_node(
        make_node(i % 2 == 0 ? "Relu" : "Neg", {name(i)}, {name(i + 1)}));
  return model;
}

void remove_relu(GraphEditor& graph, const GraphNode& relu) {
  pass::remove_node(graph, relu).value();
}

void insert_after_relu(GraphEditor& graph, const GraphNode& relu) {
  const std::string_view name = relu.outputs[0]->name;
  pass::insert_node(graph, make_node("Abs", {name}, {std::string(name) + "_abs"}), name).value();
}

void replace_relu(GraphEditor& graph, const GraphNode& relu) {
  graph.erase(relu);
  graph.add_node_before(relu, make_node("Gelu", {relu.inputs[0]->name}, {relu.outputs[0]->name}))
      .value();
}

/// From making the editor to the end of its commit.
double time_rewrites(int length, Rewrite rewrite, int nodes_after) {
  Document<ModelProto> model = make_alternating_chain(length);
  const double time = milliseconds_for([&] {
    GraphEditor graph(model);
    for (const GraphNode& node : graph.nodes()) {
      if (node.is("Relu")) rewrite(graph, node);
    }
    graph.commit().value();
  });
  require(model->graph().node_size() == nodes_after, "rewriting");
  return time;
}

}  // namespace

void measure_rewrites(const Setting& /*setting*/) {
  std::printf(
      "\n| one rewrite for every second node, ms | 200,000 nodes | 2,000,000 nodes | ratio |\n| "
      "--- | ---: | ---: | ---: |\n");
  const auto print_row = [](const char* label, Rewrite rewrite, int halves_after) {
    const auto trial = [=](int length) {
      return [=] { return time_rewrites(length, rewrite, length / 2 * halves_after); };
    };
    const std::vector<double> times = take_turns({trial(200'000), trial(2'000'000)}, 5);
    std::printf("| %s | %.0f | %.0f | %.1fx |\n", label, times[0], times[1], times[1] / times[0]);
  };
  print_row("removals", remove_relu, 1);
  print_row("insertions", insert_after_relu, 3);
  print_row("replacements", replace_relu, 2);
}

}  // namespace onnxwire::bench
