// From graphs to DOT. Shapes go by number, so no name from a model is ever more than a label.
#include "onnxwire/dot.hpp"

#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "format/dot/labels.hpp"
#include "format/pieces.hpp"
#include "graph/subgraphs.hpp"
#include "message/sources.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace detail::dot {
namespace {

constexpr std::string_view preamble = R"(digraph onnx {
  graph [fontname="Helvetica", fontsize=11, labeljust=l, style=rounded, color="#888888", ranksep=0.3]
  node [fontname="Helvetica", fontsize=11, shape=box, style=filled, fillcolor="#e8f0fa", height=0.3]
  edge [fontname="Helvetica", fontsize=9, color="#555555", arrowsize=0.7]
)";
constexpr std::string_view interface_style = R"(, shape=ellipse, fillcolor="#e6f4e6")";
constexpr std::string_view weight_style = R"(, shape=note, fillcolor="#f4f4f4")";
constexpr std::string_view undefined_style = R"(, shape=ellipse, style=dashed, color=red)";

/// The lines of a box below its title, up to a height that can still be read.
class BoxLines {
 public:
  void add(std::string_view label) {
    if (++count_ <= most_lines) text_.append(label).append("\\l");
  }

  std::string text() const {
    return count_ <= most_lines ? text_ : concat({text_, "and ", count_ - most_lines, " more\\l"});
  }

 private:
  static constexpr std::size_t most_lines = 12;

  std::string text_;
  std::size_t count_ = 0;
};

class Drawing {
 public:
  Drawing(const GraphIndex& index, const Sink& sink, int max_depth)
      : index_(index), out_(sink), max_depth_(max_depth), looks_(index.value_count()) {
    describe_values();
  }

  /// Draws the main scope, and the first `function_count` functions beside it.
  Result<void> draw(std::size_t function_count) {
    out_.text = preamble;
    ONNXWIRE_TRY(draw_scope(index_.main_scope(), 0));
    for (std::size_t id = 1; id <= function_count; ++id) {
      const FunctionProto& function = *index_.scope(id).function;
      const std::string title =
          operator_label(function.domain(), function.name(), function.overload());
      ONNXWIRE_TRY(draw_cluster(index_.scope(id), concat({"function ", title}), 1));
    }
    // An edge inside a cluster would pull both its ends in, so all come last.
    for (const GraphScope* scope : drawn_) ONNXWIRE_TRY(draw_edges(*scope));
    out_.text += "}\n";
    return out_.flush();
  }

 private:
  struct ValueLook {
    std::string type;  // As a label. It is made once, as a value may have any number of uses.
    bool is_weight = false;
    bool is_read = false;
    bool is_returned = false;
    bool is_drawn = false;

    /// Whether it shows only as a line in the boxes that read it.
    bool is_folded() const { return is_weight && is_read && !is_returned; }
  };

  static std::string operator_label(std::string_view domain, std::string_view name,
                                    std::string_view overload) {
    const bool standard = is_default_domain(domain);
    return label_for(concat({standard ? "" : domain, standard ? "" : ".", name,
                             overload.empty() ? "" : ":", overload}));
  }

  void describe_values() {
    for (const GraphValue& value : index_.values()) {
      if (value.type != nullptr) looks_[value.id].type = label_for(*value.type);
      if (value.producer_node != nullptr || !value.has_initializer) continue;
      mark_as_weight(value, value.constant != nullptr ? label_for(*value.constant)
                                                      : label_for(*value.sparse_constant));
    }
    for (const GraphScope& scope : index_.scopes()) {
      for (const GraphValue* output : scope.outputs) {
        if (output != nullptr) looks_[output->id].is_returned = true;
      }
    }
    for (const GraphNode& node : index_.nodes()) {
      for (const GraphValue* input : node.inputs) {
        if (input != nullptr) looks_[input->id].is_read = true;
      }
      const AttributeProto* constant = constant_attribute(*node.proto);
      if (constant != nullptr && node.outputs[0] != nullptr)
        mark_as_weight(*node.outputs[0], label_for_constant(*constant));
    }
  }

  void mark_as_weight(const GraphValue& value, std::string type) {
    looks_[value.id].is_weight = true;
    looks_[value.id].type = std::move(type);
  }

  bool is_folded_constant(const GraphNode& node) const {
    return constant_attribute(*node.proto) != nullptr && node.outputs[0] != nullptr &&
           looks_[node.outputs[0]->id].is_folded();
  }

  Result<void> statement(std::initializer_list<Word> words) {
    out_.text.append(2 * indent_, ' ').append(concat(words)).append("\n");
    return out_.flush_if_full();
  }

  Result<void> draw_cluster(const GraphScope& scope, std::string_view title, int depth) {
    if (depth > max_depth_) return too_deep_error(max_depth_);
    ONNXWIRE_TRY(statement({"subgraph cluster", scope.id, " {"}));
    ++indent_;
    ONNXWIRE_TRY(statement({"label=\"", title, "\""}));
    ONNXWIRE_TRY(draw_scope(scope, depth));
    --indent_;
    return statement({"}"});
  }

  Result<void> draw_scope(const GraphScope& scope, int depth) {
    drawn_.push_back(&scope);
    for (const GraphValue& value : scope.values) {
      if (!looks_[value.id].is_folded()) ONNXWIRE_TRY(draw_source(value));
    }
    for (const GraphNode& node : scope.nodes) {
      if (is_folded_constant(node)) continue;
      ONNXWIRE_TRY(draw_box(node));
      ONNXWIRE_TRY(draw_subgraphs(node, depth));
    }
    for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
      const std::string name = scope.outputs[i] == nullptr ? "" : label_for(scope.outputs[i]->name);
      ONNXWIRE_TRY(
          statement({"r", scope.id, "_", i, " [label=\"", name, "\"", interface_style, "]"}));
    }
    return {};
  }

  /// Gives a value a shape of its own, once, unless a node makes it.
  Result<void> draw_source(const GraphValue& value) {
    ValueLook& look = looks_[value.id];
    if (value.producer_node != nullptr || std::exchange(look.is_drawn, true)) return {};
    const std::string name = label_for(value.name);
    if (look.is_weight) {
      return statement(
          {"v", value.id, " [label=\"", name, "\\n", look.type, "\"", weight_style, "]"});
    }
    return statement({"v", value.id, " [label=\"", name, "\"",
                      value.is_input ? interface_style : undefined_style, "]"});
  }

  Result<void> draw_box(const GraphNode& node) {
    const NodeProto& proto = *node.proto;
    std::string title = operator_label(proto.domain(), proto.op_type(), proto.overload());
    if (!proto.name().empty()) title.append("\\n").append(label_for(proto.name()));
    BoxLines lines;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const GraphValue* input = node.inputs[i];
      if (input == nullptr || !looks_[input->id].is_weight) continue;
      lines.add(concat({"[", i, "] ", label_for(input->name), ": ", looks_[input->id].type}));
    }
    for (const AttributeProto& attribute : proto.attribute()) {
      if (count_graphs(attribute) == 0) lines.add(label_for(attribute));
    }
    return statement({"n", node.id, " [label=\"", title, "\\n", lines.text(), "\"]"});
  }

  Result<void> draw_subgraphs(const GraphNode& node, int depth) {
    constexpr int levels_to_subgraph = 3;  // A node, an attribute and a graph.
    std::span<const GraphScope> rest = node.subgraphs;
    for (const AttributeProto& attribute : node.proto->attribute()) {
      for (const GraphScope& subgraph : take_subgraphs(rest, attribute)) {
        ONNXWIRE_TRY(
            draw_cluster(subgraph, label_for(attribute.name()), depth + levels_to_subgraph));
      }
    }
    return {};
  }

  Result<void> draw_edges(const GraphScope& scope) {
    for (const GraphNode& node : scope.nodes) {
      if (is_folded_constant(node)) continue;
      for (const GraphValue* input : node.inputs) {
        if (input == nullptr || looks_[input->id].is_weight) continue;
        ONNXWIRE_TRY(draw_edge(*input, concat({"n", node.id}), true));
      }
    }
    for (std::size_t i = 0; i < scope.outputs.size(); ++i) {
      const std::string result = concat({"r", scope.id, "_", i});
      if (scope.outputs[i] != nullptr) ONNXWIRE_TRY(draw_edge(*scope.outputs[i], result, false));
      if (scope.owner != nullptr) {
        ONNXWIRE_TRY(statement({result, " -> n", scope.owner->id, " [style=dashed]"}));
      }
    }
    return {};
  }

  /// A value's name is on its edge unless the shape at either end shows it.
  Result<void> draw_edge(const GraphValue& value, std::string_view to, bool to_box) {
    ONNXWIRE_TRY(draw_source(value));  // A name that nothing defines is among no scope's values.
    const bool from_box = value.producer_node != nullptr;
    const std::string& type = looks_[value.id].type;
    std::string label;
    if (from_box && to_box) label = concat({" ", label_for(value.name), "\\l"});
    if (!type.empty()) label += concat({" ", type, "\\l"});
    return statement({from_box ? "n" : "v", from_box ? value.producer_node->id : value.id, " -> ",
                      to, " [label=\"", label, "\"]"});
  }

  const GraphIndex& index_;
  Pieces out_;
  int max_depth_;
  std::vector<ValueLook> looks_;
  std::vector<const GraphScope*> drawn_;
  std::size_t indent_ = 1;
};

Result<void> draw_root(const Message& root, const Sink& sink, const DotOptions& options) {
  ONNXWIRE_TRY(check_depth_option(options.max_depth));
  const auto draw = [&](const auto& body, std::size_t function_count) {
    const GraphIndex index(body);
    return Drawing(index, sink, options.max_depth).draw(function_count);
  };
  const Descriptor& type = root.descriptor();
  if (&type == &ModelProto::descriptor()) {
    const auto& model = static_cast<const ModelProto&>(root);
    return options.functions ? draw(model, model.functions().size()) : draw(model.graph(), 0);
  }
  if (&type == &GraphProto::descriptor()) return draw(static_cast<const GraphProto&>(root), 0);
  if (&type == &FunctionProto::descriptor()) {
    return draw(static_cast<const FunctionProto&>(root), 0);
  }
  return failure(ErrorCode::invalid_argument,
                 {"only a model, a graph or a function can be drawn, not a ", type.name});
}

}  // namespace
}  // namespace detail::dot

Result<void> print_dot(const Message& root, const Sink& sink, const DotOptions& options) {
  return detail::catch_out_of_memory([&] {
    return detail::MappedSources(root).stream(
        sink, [&](const Sink& out) { return detail::dot::draw_root(root, out, options); });
  });
}

}  // namespace onnxwire
