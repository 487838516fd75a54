// From graphs to DOT. Shapes go by number, so no name from a model is ever more than a label.
#include "onnxwire/dot.hpp"

#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "base/strings.hpp"
#include "format/dot/labels.hpp"
#include "format/pieces.hpp"
#include "graph/wiring.hpp"
#include "message/sources.hpp"
#include "onnxwire/detail/constants.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire {
namespace detail::dot {
namespace {

using Id = Wiring::Id;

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
  Drawing(const Wiring& wiring, const Sink& sink, int max_depth)
      : wiring_(wiring), out_(sink), max_depth_(max_depth), values_(wiring.value_count()) {
    describe_values();
  }

  /// Draws the root, and the first `function_count` functions beside it.
  Result<void> draw(std::size_t function_count) {
    out_.text = preamble;
    ONNXWIRE_TRY(draw_scope(Wiring::root_scope, 0));
    for (std::size_t i = 0; i < function_count; ++i) {
      const Id scope = Wiring::function_scope(i);
      const FunctionProto& function = *wiring_.scope(scope).function;
      const std::string title =
          operator_label(function.domain(), function.name(), function.overload());
      ONNXWIRE_TRY(draw_cluster(scope, concat({"function ", title}), 1));
    }
    // An edge inside a cluster would pull both its ends in, so all come last.
    for (const Id scope : drawn_) ONNXWIRE_TRY(draw_edges(scope));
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
    for (Id scope = 0; scope < wiring_.scope_count(); ++scope) {
      wiring_.for_each_declaration(scope, [&](Id value, const ValueInfoProto& declaration) {
        if (declaration.has_type()) values_[value].type = label_for(declaration.type());
      });
      for (const Id result : wiring_.results_of(scope)) {
        if (result != Wiring::none) values_[result].is_returned = true;
      }
    }
    for (Id node = 0; node < wiring_.node_count(); ++node) {
      for (const Id input : wiring_.inputs_of(node)) {
        if (input != Wiring::none) values_[input].is_read = true;
      }
      const AttributeProto* constant = constant_attribute(*wiring_.node(node).proto);
      if (constant != nullptr && wiring_.outputs_of(node)[0] != Wiring::none) {
        mark_as_weight(wiring_.outputs_of(node)[0], label_for_constant(*constant));
      }
    }
    for (Id id = 0; id < wiring_.value_count(); ++id) {
      const Wiring::Value& value = wiring_.value(id);
      if (value.initializer == nullptr) continue;
      mark_as_weight(id, value.is_sparse
                             ? label_for(static_cast<const SparseTensorProto&>(*value.initializer))
                             : label_for(*value.dense_initializer()));
    }
  }

  void mark_as_weight(Id value, std::string type) {
    values_[value].is_weight = true;
    values_[value].type = std::move(type);
  }

  std::string name_label(Id value) const { return label_for(wiring_.value(value).name); }

  bool is_folded_constant(Id node) const {
    const std::span<const Id> outputs = wiring_.outputs_of(node);
    return outputs.size() == 1 && outputs[0] != Wiring::none && values_[outputs[0]].is_folded() &&
           constant_attribute(*wiring_.node(node).proto) != nullptr;
  }

  Result<void> statement(std::initializer_list<Word> words) {
    out_.text.append(2 * indent_, ' ').append(concat(words)).append("\n");
    return out_.flush_if_full();
  }

  Result<void> draw_cluster(Id scope, std::string_view title, int depth) {
    if (depth > max_depth_) return too_deep_error(max_depth_);
    ONNXWIRE_TRY(statement({"subgraph cluster", scope, " {"}));
    ++indent_;
    ONNXWIRE_TRY(statement({"label=\"", title, "\""}));
    ONNXWIRE_TRY(draw_scope(scope, depth));
    --indent_;
    return statement({"}"});
  }

  Result<void> draw_scope(Id id, int depth) {
    const Wiring::Scope& scope = wiring_.scope(id);
    drawn_.push_back(id);
    for (Id value = scope.first_value; value < scope.end_value; ++value) {
      if (!values_[value].is_folded()) ONNXWIRE_TRY(draw_source(value));
    }
    for (Id node = scope.first_node; node < scope.end_node; ++node) {
      if (is_folded_constant(node)) continue;
      ONNXWIRE_TRY(draw_box(node));
      ONNXWIRE_TRY(draw_subgraphs(node, depth));
    }
    const std::span<const Id> results = wiring_.results_of(id);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::string name = results[i] == Wiring::none ? "" : name_label(results[i]);
      ONNXWIRE_TRY(statement({"r", id, "_", i, " [label=\"", name, "\"", interface_style, "]"}));
    }
    return {};
  }

  /// Gives a value a shape of its own, once, unless a node makes it.
  Result<void> draw_source(Id id) {
    const Wiring::Value& value = wiring_.value(id);
    ValueLook& look = values_[id];
    if (value.producer != Wiring::none || std::exchange(look.is_drawn, true)) return {};
    if (look.is_weight) {
      return statement(
          {"v", id, " [label=\"", name_label(id), "\\n", look.type, "\"", weight_style, "]"});
    }
    return statement({"v", id, " [label=\"", name_label(id), "\"",
                      value.is_input ? interface_style : undefined_style, "]"});
  }

  Result<void> draw_box(Id id) {
    const NodeProto& node = *wiring_.node(id).proto;
    std::string title = operator_label(node.domain(), node.op_type(), node.overload());
    if (!node.name().empty()) title.append("\\n").append(label_for(node.name()));
    BoxLines lines;
    const std::span<const Id> inputs = wiring_.inputs_of(id);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i] == Wiring::none || !values_[inputs[i]].is_weight) continue;
      lines.add(concat({"[", i, "] ", name_label(inputs[i]), ": ", values_[inputs[i]].type}));
    }
    for (const AttributeProto& attribute : node.attribute()) {
      if (!attribute.has_g() && attribute.graphs().empty()) lines.add(label_for(attribute));
    }
    return statement({"n", id, " [label=\"", title, "\\n", lines.text(), "\"]"});
  }

  Result<void> draw_subgraphs(Id node, int depth) {
    constexpr int levels_to_subgraph = 3;  // A node, an attribute and a graph.
    std::vector<Id> scopes;
    wiring_.for_each_subgraph(node, [&](Id scope) { scopes.push_back(scope); });
    auto next = scopes.begin();  // They are numbered in the order of the attributes.
    for (const AttributeProto& attribute : wiring_.node(node).proto->attribute()) {
      const std::size_t count = attribute.graphs().size() + (attribute.has_g() ? 1 : 0);
      for (std::size_t i = 0; i < count; ++i) {
        ONNXWIRE_TRY(
            draw_cluster(*next++, label_for(attribute.name()), depth + levels_to_subgraph));
      }
    }
    return {};
  }

  Result<void> draw_edges(Id id) {
    const Wiring::Scope& scope = wiring_.scope(id);
    for (Id node = scope.first_node; node < scope.end_node; ++node) {
      if (is_folded_constant(node)) continue;
      for (const Id input : wiring_.inputs_of(node)) {
        if (input == Wiring::none || values_[input].is_weight) continue;
        ONNXWIRE_TRY(draw_edge(input, concat({"n", node}), true));
      }
    }
    const std::span<const Id> results = wiring_.results_of(id);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::string result = concat({"r", id, "_", i});
      if (results[i] != Wiring::none) ONNXWIRE_TRY(draw_edge(results[i], result, false));
      if (scope.owner != Wiring::none) {
        ONNXWIRE_TRY(statement({result, " -> n", scope.owner, " [style=dashed]"}));
      }
    }
    return {};
  }

  /// A value's name is on its edge unless the shape at either end shows it.
  Result<void> draw_edge(Id value, std::string_view to, bool to_box) {
    ONNXWIRE_TRY(draw_source(value));  // A name that nothing defines is in no scope's range.
    const Id producer = wiring_.value(value).producer;
    const bool from_box = producer != Wiring::none;
    std::string label;
    if (from_box && to_box) label = concat({" ", name_label(value), "\\l"});
    if (!values_[value].type.empty()) label += concat({" ", values_[value].type, "\\l"});
    return statement({from_box ? "n" : "v", from_box ? producer : value, " -> ", to, " [label=\"",
                      label, "\"]"});
  }

  const Wiring& wiring_;
  Pieces out_;
  int max_depth_;
  std::vector<ValueLook> values_;
  std::vector<Id> drawn_;  // Scopes.
  std::size_t indent_ = 1;
};

Result<void> draw_root(const Message& root, const Sink& sink, const DotOptions& options) {
  ONNXWIRE_TRY(check_depth_option(options.max_depth));
  const auto draw = [&](const auto& body, std::size_t function_count) {
    const Wiring wiring(body);
    return Drawing(wiring, sink, options.max_depth).draw(function_count);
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
