// Each operation of the main API, as its allocations fail in turn.
#include "failure/each_allocation.hpp"
#include "onnxwire/edit.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

/// Enough nodes for several blocks of the arena, and weights as raw bytes and as varints.
Document<ModelProto> model_with_weights(float fill) {
  std::vector<Document<NodeProto>> nodes;
  nodes.reserve(100);
  for (int i = 0; i < 100; ++i) {
    nodes.push_back(
        make_node("Elu", {std::to_string(i)}, {std::to_string(i + 1)}, {{"alpha", fill}}));
  }
  const std::vector<float> values(600, fill);
  const auto raw = must(make_tensor("raw", TensorProto::FLOAT, {600}, Bytes(values)));
  const auto varints = must(make_tensor("varints", TensorProto::INT64, {600}, values));
  return make_model(make_graph(nodes, "g", {}, {}, {raw, varints}));
}

/// A model with two data files.
struct SavedModel {
  const Scratch scratch;
  const Path path = scratch / "a folder with a long name/model.onnx";
  const SaveOptions options = {.placement = DataPlacement::external, .shard_size = 4096};

  explicit SavedModel(float fill = 1) { must(save(*model_with_weights(fill), path, options)); }

  bool holds(const ModelProto& expected) const {
    const auto loaded = load(path);
    if (!loaded) return false;
    const Result<DiffReport> report = diff(*loaded, expected);
    return report && report->same();
  }
};

TEST_CASE("load and parse") {
  const auto model = model_with_weights(1);
  const Scratch scratch;
  const Bytes bytes = must(serialize(*model));
  const Path path = scratch.write("model.onnx", bytes.view());
  const auto is_the_model = [&](const Document<ModelProto>& loaded) { return *loaded == *model; };
  fail_each_allocation([&] { return load(path); }, is_the_model);
  fail_each_allocation([&] { return load(path, {.read_into_memory = true}); }, is_the_model);
  fail_each_allocation([&] { return parse(bytes); }, is_the_model);
}

TEST_CASE("merge_from") {
  const auto model = model_with_weights(1);
  const Bytes bytes = must(serialize(*model));
  fail_each_allocation(
      [] { return Document<ModelProto>(); },
      [&](Document<ModelProto>& target) { return target->merge_from(bytes.view()); },
      [&](const auto& target, const Result<void>& merged) { return !merged || *target == *model; });
}

TEST_CASE("graph edits") {
  const auto edit = [](ModelProto& model) -> Result<void> {
    if (Result<void> renamed = rename_value(model, "50", "half"); !renamed) return renamed;
    if (const auto stored = store_weights_as(model, TensorProto::FLOAT16); !stored)
      return stored.error();
    return prune(model);
  };
  auto expected = model_with_weights(1);
  must(edit(expected));
  fail_each_allocation([] { return model_with_weights(1); }, edit,
                       [&](const auto& model, const Result<void>& edited) {
                         return !edited || *model == *expected;
                       });
}

TEST_CASE("text format") {
  const auto model = model_with_weights(1);
  const Scratch scratch;
  const std::string text = to_string(*model);
  const Path path = scratch.write("model.txt", text);
  const auto is_the_model = [&](const Document<ModelProto>& loaded) { return *loaded == *model; };
  fail_each_allocation([&] { return load_text(path); }, is_the_model);
  fail_each_allocation([&] { return parse_text(text); }, is_the_model);
  fail_each_allocation(
      [] { return std::string(); },
      [&](std::string& out) {
        return print_text(*model,
                          [&out](std::string_view piece) { return !out.append(piece).empty(); });
      },
      [&](const std::string& out, const Result<void>& printed) { return !printed || out == text; });
}

TEST_CASE("view_tensor") {
  const SavedModel saved;
  const std::vector<float> ones(600, 1);
  fail_each_allocation([&] { return must(load(saved.path)); },
                       [](const auto& model) { return view_tensor(first_weight(*model)); },
                       [&](const auto& model, const Result<TensorView>& view) {
                         // After a failure, the next try must work.
                         return (view ? view : view_tensor(first_weight(*model)))
                                    ->template to_vector<float>()
                                    .value_or({}) == ones;
                       });
}

TEST_CASE("share_bytes") {
  const auto model = must(parse(must(serialize(*model_with_weights(1)))));
  const TensorView view = must(view_tensor(model->graph().initializer(1)));
  const std::string expected = raw_bytes(view.tensor());
  fail_each_allocation([&] { return view.share_bytes(); },
                       [&](const Bytes& bytes) { return bytes.view() == expected; });
}

TEST_CASE("serialize") {
  const SavedModel saved;
  for (const DataPlacement placement : {DataPlacement::automatic, DataPlacement::all_inline}) {
    const SaveOptions options = {.placement = placement};
    const std::string expected = wire_bytes(*must(load(saved.path)), options);
    fail_each_allocation([&] { return must(load(saved.path)); },
                         [&](const auto& model) { return serialize(*model, options); },
                         [&](const auto& /*model*/, const Result<Bytes>& bytes) {
                           return !bytes || bytes->view() == expected;
                         });
  }
}

TEST_CASE("save, over a model with data files") {
  const auto old_model = model_with_weights(1);
  const auto new_model = model_with_weights(2);
  fail_each_allocation(
      [] { return SavedModel(); },
      [&](const SavedModel& old) { return save(*new_model, old.path, old.options); },
      [&](const SavedModel& old, const Result<void>& saved) {
        return old.holds(*new_model) || (!saved && old.holds(*old_model));
      });
}

TEST_CASE("diff") {
  const SavedModel saved;
  const auto other = model_with_weights(2);
  const std::size_t expected = must(diff(*must(load(saved.path)), *other)).difference_count;
  REQUIRE(expected > 100);
  fail_each_allocation([&] { return must(load(saved.path)); },
                       [&](const auto& model) { return diff(*model, *other); },
                       [&](const auto& /*model*/, const Result<DiffReport>& report) {
                         return !report || report->difference_count == expected;
                       });
}

TEST_CASE("helpers") {
  const ListOf<std::int64_t> dims = {2000};
  const std::vector<float> values(2000, 0.5);
  const auto is_like = [](const auto& expected) {
    return [&expected](const auto& made) { return *made == *expected; };
  };
  for (const auto type : {TensorProto::FLOAT, TensorProto::BFLOAT16, TensorProto::COMPLEX64}) {
    const auto make = [&] { return make_tensor("w", type, dims, values); };
    fail_each_allocation(make, is_like(must(make())));
  }
  const ListOf<std::int64_t> two = {2};
  const auto from_braces = [&] { return make_tensor("w", TensorProto::INT8, two, {1, 2}); };
  fail_each_allocation(from_braces, is_like(must(from_braces())));

  const ListOf<Message> tensors = {must(from_braces())};
  const auto sequence = [&] { return make_sequence("s", SequenceProto::TENSOR, tensors); };
  const auto one_tensor = must(sequence());
  fail_each_allocation(sequence, is_like(one_tensor));
  const auto map = [&] { return make_map("m", TensorProto::INT64, dims, *one_tensor); };
  fail_each_allocation(map, is_like(must(map())));
  const auto optional = [&] { return make_optional("o", OptionalProto::SEQUENCE, *one_tensor); };
  fail_each_allocation(optional, is_like(must(optional())));
}

TEST_CASE("an edit that fails changes nothing") {
  const Bytes zeros(std::vector<float>(600));
  const auto model = model_with_weights(1);
  const TensorProto& original = model->graph().initializer(0);
  const auto check_edit = [&](auto edit) {
    auto edited = original.clone();
    must(edit(edited));
    fail_each_allocation([&] { return original.clone(); }, edit,
                         [&](const auto& tensor, const Result<void>& done) {
                           return *tensor == (done ? *edited : original);
                         });
  };
  check_edit([&](TensorProto& tensor) {
    return set_tensor_bytes(tensor, borrow(zeros.data(), zeros.size()));
  });
  check_edit([&](TensorProto& tensor) { return set_field(tensor, "name", zeros.view()); });
  check_edit(
      [&](TensorProto& tensor) { return add_to_field(tensor, "string_data", zeros.view()); });
}

}  // namespace
}  // namespace onnxwire::test
