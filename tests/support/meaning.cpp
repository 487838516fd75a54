#include "support/meaning.hpp"

#include <vector>

#include "onnxwire/sparse_tensor_view.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::test {
namespace {

using Meaning = std::size_t;
using MeaningList = std::vector<Meaning>;

Meaning mixed(Meaning meaning, std::string_view text) {
  return std::hash<std::string>()(std::to_string(meaning) + " " + std::string(text));
}
Meaning mixed(Meaning meaning, Meaning other) { return mixed(meaning, std::to_string(other)); }

template <class Numbers>
Meaning meaning_of_numbers(const Numbers& numbers) {
  Meaning meaning = 1;
  for (const float number : numbers) meaning = mixed(meaning, std::to_string(number));
  return meaning;
}

Meaning meaning_of(const TensorProto& tensor) {
  return meaning_of_numbers(view_tensor(tensor).value().to_vector<float>().value());
}

Meaning meaning_of(const SparseTensorProto& sparse) {
  const SparseTensorView view = view_sparse_tensor(sparse).value();
  std::vector<float> numbers(static_cast<std::size_t>(view.element_count()));
  view.copy_to(numbers).value();
  return meaning_of_numbers(numbers);
}

struct Frame;

/// An attribute's value, with the frame in which the names in its graph are looked up.
struct BoundAttribute {
  const AttributeProto* attribute;
  const Frame* frame;
};
using BoundAttributes = std::map<std::string_view, BoundAttribute>;

struct Frame {
  const Frame* outer = nullptr;
  const BoundAttributes* call = nullptr;
  Meanings values = {};

  Meaning find(std::string_view name) const {
    if (name.empty()) return 0;
    const auto own = values.find(name);
    if (own != values.end()) return own->second;
    return outer != nullptr ? outer->find(name) : mixed(2, name);
  }
};

class Interpreter {
 public:
  explicit Interpreter(const ModelProto& model) : model_(model) {}

  void run(const GraphProto& graph, Frame& frame) const {
    for (const TensorProto& tensor : graph.initializer()) {
      frame.values.emplace(tensor.name(), meaning_of(tensor));
    }
    for (const SparseTensorProto& sparse : graph.sparse_initializer()) {
      frame.values.emplace(sparse.values().name(), meaning_of(sparse));
    }
    for (const NodeProto& node : graph.node()) run(node, frame);
  }

 private:
  void run(const NodeProto& node, Frame& frame) const {
    MeaningList inputs;
    for (const std::string_view name : node.input()) inputs.push_back(frame.find(name));
    BoundAttributes attributes;
    for (const AttributeProto& attribute : node.attribute()) {
      if (attribute.ref_attr_name().empty()) {
        attributes[attribute.name()] = {&attribute, &frame};
      } else if (frame.call != nullptr && frame.call->contains(attribute.ref_attr_name())) {
        attributes[attribute.name()] = frame.call->at(attribute.ref_attr_name());
      }
    }
    const MeaningList results = results_of(node, inputs, attributes);
    for (std::size_t i = 0; i < node.output().size(); ++i) {
      frame.values.emplace(node.output(i), results.at(i));
    }
  }

  MeaningList results_of(const NodeProto& node, const MeaningList& inputs,
                         const BoundAttributes& attributes) const {
    for (const FunctionProto& function : model_.functions()) {
      if (function.name() == node.op_type() && function.domain() == node.domain() &&
          function.overload() == node.overload()) {
        return call(function, inputs, attributes);
      }
    }
    if (node.op_type() == "Identity") return inputs;
    if (node.op_type() == "Constant") return {meaning_of_attribute(attributes.begin()->second, 0)};
    Meaning meaning = mixed(3, node.op_type());
    for (const Meaning input : inputs) meaning = mixed(meaning, input);
    for (const auto& [name, bound] : attributes) {
      meaning = mixed(mixed(meaning, name), meaning_of_attribute(bound, meaning));
    }
    MeaningList results;
    for (std::size_t i = 0; i < node.output().size(); ++i) results.push_back(mixed(meaning, i));
    return results;
  }

  MeaningList call(const FunctionProto& function, const MeaningList& inputs,
                   BoundAttributes attributes) const {
    Frame frame = {nullptr, &attributes};
    for (const AttributeProto& fallback : function.attribute_proto()) {
      attributes.emplace(fallback.name(), BoundAttribute{&fallback, &frame});
    }
    for (std::size_t i = 0; i < function.input().size(); ++i) {
      frame.values.emplace(function.input(i), i < inputs.size() ? inputs[i] : 0);
    }
    for (const NodeProto& node : function.node()) run(node, frame);
    MeaningList results;
    for (const std::string_view name : function.output()) results.push_back(frame.find(name));
    return results;
  }

  Meaning meaning_of_attribute(const BoundAttribute& bound, Meaning context) const {
    const AttributeProto& attribute = *bound.attribute;
    if (attribute.has_t()) return meaning_of(attribute.t());
    if (attribute.has_sparse_tensor()) return meaning_of(attribute.sparse_tensor());
    if (attribute.has_f()) return meaning_of_numbers(std::vector{attribute.f()});
    if (!attribute.has_g()) return meaning_of_numbers(attribute.floats());
    Frame frame = {bound.frame, bound.frame->call};
    for (const ValueInfoProto& input : attribute.g().input()) {
      frame.values.emplace(input.name(), mixed(context, frame.values.size()));
    }
    run(attribute.g(), frame);
    Meaning meaning = 4;
    for (const ValueInfoProto& output : attribute.g().output()) {
      meaning = mixed(meaning, frame.find(output.name()));
    }
    return meaning;
  }

  const ModelProto& model_;
};

}  // namespace

Meanings meanings_in(const ModelProto& model, const Meanings& given) {
  Frame frame = {.values = given};
  Interpreter(model).run(model.graph(), frame);
  frame.values.erase("");
  return frame.values;
}

}  // namespace onnxwire::test
