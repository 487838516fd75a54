// Sequences of edits on two documents, with copies and merges within and between them; or else
// sequences of graph edits; or else of passes, whose results run in ONNX Runtime.
#include <fuzzer/FuzzedDataProvider.h>

#include <functional>
#include <string>
#include <vector>

#include "onnxwire/edit.hpp"
#include "onnxwire/onnxwire.hpp"
#include "passes_in_runtime.hpp"
#include "support.hpp"
#include "support/random_edits.hpp"

namespace onnxwire::fuzz {
namespace {

std::string wire_bytes(const Message& message) {
  return std::string(serialize(message, {.max_depth = highest_max_depth})->view());
}

template <class Report>
Result<void> outcome_of(const Result<Report>& report) {
  return report ? Result<void>() : report.error();
}

class Editor {
 public:
  Editor(const std::uint8_t* data, std::size_t size) : input_(data, size) {
    // One document starts as a loaded one, with weights that are still packed in its input.
    Document<ModelProto> model;
    TensorProto* tensor = model->mutable_graph()->add_initializer();
    for (int i = 0; i < 150; ++i) tensor->add_int32_data(i * i);
    tensor->mutable_float_data()->add_all({1, 2, 3});
    model->mutable_graph()->add_node()->mutable_input()->add_all({"a", "b"});
    models_[0] = *parse(*serialize(*model));
  }

  void run() {
    // Copies can double a model with each step.
    for (int step = 0; step < 60 && input_.remaining_bytes() != 0 && total_size() < 20'000; ++step)
      edit(pick());
    for (const Document<ModelProto>& model : models_) {
      const std::string bytes = wire_bytes(*model);
      std::string streamed;
      serialize_to(*model, [&](std::string_view piece) { return !streamed.append(piece).empty(); },
                   {.max_depth = highest_max_depth})
          .value();
      require(streamed == bytes, "streaming gives the same bytes");
      require(*model->clone() == *model, "a clone is equal");
      edit_any_graph(*model);
    }
  }

 private:
  /// These models are seldom valid, so nothing is promised but that a refusal changes nothing.
  void edit_any_graph(const ModelProto& original) {
    std::vector<std::string> names = {"a"};
    walk<NodeProto>(original, [&](const NodeProto& node) {
      names.insert(names.end(), node.input().begin(), node.input().end());
      names.insert(names.end(), node.output().begin(), node.output().end());
    });
    const auto name = [&] { return names[below(names.size())]; };
    const std::function<Result<void>(ModelProto&)> edits[] = {
        [](ModelProto& model) { return prune(model); },
        [](ModelProto& model) { return inline_functions(model, {.max_memory = 1 << 20}); },
        sort_nodes,
        dedupe_weights,
        lift_constants,
        [](ModelProto& model) { return outcome_of(store_weights_as(model, TensorProto::FLOAT16)); },
        [](ModelProto& model) { return outcome_of(simplify(model)); },
        [](ModelProto& model) { return outcome_of(compute_in(model, TensorProto::FLOAT16)); },
        [](ModelProto& model) { return outcome_of(set_opset(model, 13)); },
        [](ModelProto& model) { return outcome_of(set_ir_version(model, 3)); },
        [](ModelProto& model) { return outcome_of(set_batch(model, 2)); },
        [](ModelProto& model) { return outcome_of(freeze_weights(model)); },
        [](ModelProto& model) { return set_dim(model, "n", 2); },
        [&](ModelProto& model) { return rename_value(model, name(), name()); },
        [&](ModelProto& model) { return replace_all_uses(model, name(), name()); },
        [&](ModelProto& model) {
          return extract(model, {.inputs = {name()}, .outputs = {name()}});
        },
        [&](ModelProto& model) {
          return set_shape(model, name(), {1, "n"});
        },
        [&](ModelProto& model) {
          return merge(model, *models_[1], {{{name(), name()}}});
        },
    };
    for (const auto& edit_graph : edits) {
      Document<ModelProto> model = original.clone();
      if (!edit_graph(model)) require(*model == original, "a refused edit changes nothing");
    }
  }

  std::size_t below(std::size_t limit) {
    return input_.ConsumeIntegralInRange<std::size_t>(0, limit - 1);
  }

  std::uint64_t total_size() const {
    const auto size = [](const Message& model) {
      return serialized_size(model, {.max_depth = 50});
    };
    const auto a = size(*models_[0]);
    const auto b = size(*models_[1]);
    return a && b ? *a + *b : ~std::uint64_t{0};
  }

  /// Any message of either document, of `type` if there is one.
  Message& pick(const Descriptor* type = nullptr) {
    std::vector<Message*> found;
    for (Document<ModelProto>& model : models_) {
      walk_mutable<Message>(*model, [&](Message& message) {
        if (type == nullptr || &message.descriptor() == type) found.push_back(&message);
      });
    }
    if (found.empty()) return *(spare_ = Document<Message>(*type));
    return *found[below(found.size())];
  }

  FieldValue value_for(const FieldDescriptor& field) {
    if (field.type == FieldType::message) return &pick(field.message_type);
    text_ = input_.ConsumeRandomLengthString(16);
    if (text_.size() == 7) text_.resize(1500);
    const FieldValue values[] = {std::int64_t{input_.ConsumeIntegral<std::int8_t>()},
                                 std::uint64_t{1} << below(64), 1.5F, 1e300,
                                 std::string_view(text_)};
    return values[below(std::size(values))];
  }

  template <class T>
  void edit_list(MutableRepeated<T>& list) {
    const std::size_t size = list.size();
    if (size == 0) return list.reserve(below(20));
    const std::size_t index = below(size);
    switch (below(6)) {
      case 0:
        list.insert(below(size + 1), list[index]);
        return require(list.size() == size + 1, "an insertion adds one");
      case 1:
        return list.remove_at(index, below(size - index + 1));
      case 2:
        return list.replace(index, list[below(size)]);
      case 3:
        list.add_all(list);
        return require(list.size() == 2 * size && list.Get(index) == list.Get(size + index),
                       "a list can be added to itself");
      case 4:
        return list.swap_elements(index, below(size));
      default:
        list.erase_if([&](const auto& /*element*/) { return input_.ConsumeBool(); });
    }
  }

  void edit_lists(Message& message) {
    if (&message.descriptor() == &GraphProto::descriptor())
      edit_list(*static_cast<GraphProto&>(message).mutable_node());
    if (&message.descriptor() == &NodeProto::descriptor())
      edit_list(*static_cast<NodeProto&>(message).mutable_input());
    if (&message.descriptor() != &TensorProto::descriptor()) return;
    auto& tensor = static_cast<TensorProto&>(message);
    edit_list(*tensor.mutable_int32_data());
    if (input_.ConsumeBool()) tensor.set_raw_data(Bytes(input_.ConsumeRandomLengthString(16)));
    if (input_.ConsumeBool()) tensor.set_data_location(TensorProto::DEFAULT);
  }

  void edit_field(Message& message) {
    const FieldDescriptor& field =
        message.descriptor().fields[below(message.descriptor().fields.size())];
    const std::size_t size = *field_size(message, field.name);
    const std::size_t index = below(size + 1);
    switch (below(6)) {
      case 0:
        if (set_field(message, field, value_for(field), index))
          require(get_field(message, field.number, index).has_value(), "what is set can be read");
        return;
      case 1:
        if (add_to_field(message, field, value_for(field)))
          require(*field_size(message, field) == size + 1, "adding adds one");
        return;
      case 2:
        clear_field(message, field).value();
        return require(*field_size(message, field) == 0, "clearing empties");
      case 3:
        if (clear_oneof(message, field.oneof))
          require(*which_oneof(message, field.oneof) == nullptr, "a cleared oneof is unset");
        return;
      default:
        const auto child = field.repeated && index == size ? add_submessage(message, field)
                                                           : mutable_submessage(message, field);
        require(child.has_value() == (field.type == FieldType::message), "only submessages open");
    }
  }

  /// A failed merge changes nothing.
  template <class Merge>
  void merge_bytes(Message& message, Merge merge) {
    const std::string before = wire_bytes(message);
    if (!merge(input_.ConsumeRandomLengthString(400)))
      require(wire_bytes(message) == before, "a failure changes nothing");
  }

  void edit(Message& message) {
    switch (below(16)) {
      case 0: {
        const Message& source = pick(&message.descriptor());
        const std::string expected = wire_bytes(source);
        message.copy_from(source);
        return require(wire_bytes(message) == expected, "a copy is what its source was");
      }
      case 1: {
        const Message& source = pick(&message.descriptor());
        Document<Message> expected = message.clone();
        expected->merge_from(*source.clone());
        message.merge_from(source);
        return require(message == *expected, "overlap does not change a merge");
      }
      case 2:
        message.clear();
        return require(list_fields(message).empty() && !message.has_unknown_fields(),
                       "clear clears");
      case 3:
        return merge_bytes(message,
                           [&](std::string_view bytes) { return message.merge_from(bytes); });
      case 4:
        return merge_bytes(
            message, [&](std::string_view bytes) { return message.set_unknown_fields(bytes); });
      case 5: {
        // The old document goes, so whatever still points into it is found.
        Document<ModelProto>& model = models_[below(2)];
        model = model->clone();
        return;
      }
      case 6:
      case 7:
        return edit_lists(message);
      default:
        return edit_field(message);
    }
  }

  FuzzedDataProvider input_;
  Document<ModelProto> models_[2];
  Document<Message> spare_{ModelProto::descriptor()};
  std::string text_;
};

void edit_graphs(const std::uint8_t* data, std::size_t size, bool runs_them) {
  FuzzedDataProvider input(data, size);
  const auto choose = [&](std::size_t limit) {
    return input.ConsumeIntegralInRange<std::size_t>(0, limit - 1);
  };
  const std::string broken_promise = runs_them ? try_passes_in_runtime(choose).broken_promise
                                               : test::try_random_edits(choose, 6).broken_promise;
  require(broken_promise.empty(), broken_promise.c_str());
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size > 0 && data[0] % 2 == 1) {
    onnxwire::fuzz::edit_graphs(data + 1, size - 1, data[0] % 4 == 3);
  } else {
    onnxwire::fuzz::Editor(data, size).run();
  }
  return 0;
}
