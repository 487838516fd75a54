// tests/cli has the failures that need a process of their own: limits, permissions and signals.
#include "onnxwire/onnxwire.hpp"
#include "save/support.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("a buffer, a sink and a file get the same bytes") {
  auto model = model_with_tensors_everywhere();
  model->set_doc_string(repeat("large", 1'000'000));
  for (int i = 0; i < 30'000; ++i)
    model->mutable_graph()->add_node()->set_name("many small pieces");
  const std::string bytes = wire_bytes(*model);
  CHECK(must(serialized_size(*model)) == bytes.size());

  std::string streamed;
  must(serialize_to(*model,
                    [&](std::string_view piece) { return !streamed.append(piece).empty(); }));
  CHECK((streamed == bytes));
  CHECK((wire_bytes(*model, {.progress = [](std::uint64_t done, std::uint64_t total) {
           return done <= total;
         }}) == bytes));

  const Scratch scratch;
  must(save(*model, scratch / "模型.onnx"));
  CHECK((scratch.read("模型.onnx") == bytes));
  CHECK(scratch.files() == Names{"模型.onnx"});
}

TEST_CASE("saving over the mapped file works, and the model stays readable") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(*model_with_tensors_everywhere()));
  auto model = must(load(path));
  for (const char* name : {"a long first name", "second"}) {
    model->set_producer_name(name);
    must(save(*model, path));
    CHECK((*must(load(path)) == *model));
  }
}

TEST_CASE("large initializers and constants go external, aligned, and comes back") {
  const Scratch scratch;
  const auto model = model_with_tensors_everywhere();
  const std::string before = wire_bytes(*model);
  must(save(*model, scratch / "m.onnx", external_to("w.data")));
  CHECK((wire_bytes(*model) == before));

  const auto loaded = must(load(scratch / "m.onnx"));
  CHECK(tensor_names(*loaded, is_external) == "adehij");
  CHECK(has_same_content(scratch / "m.onnx"));
  const auto expected = from_text<TensorProto>(R"(
    name: "e" doc_string: "kept" metadata_props { key: "kept" }
    dims: 304 data_type: 6 data_location: EXTERNAL
    external_data { key: "location" value: "w.data" }
    external_data { key: "offset" value: "8192" }
    external_data { key: "length" value: "1216" })");
  CHECK((first_weight(*loaded) == *expected));

  const auto back = must(parse(wire_bytes(*loaded, {.placement = DataPlacement::all_inline})));
  CHECK(tensor_names(*back, [](const TensorProto& t) {
          return t.has_data_location() || !t.external_data().empty();
        }).empty());
  CHECK(must(diff(*back, *model)).same());
}

TEST_CASE("the threshold, alignment and shard size are obeyed") {
  const Scratch scratch;
  SaveOptions options = external_to("w.data", 2600);
  options.threshold = 1220;
  options.align = 64;
  must(save(*model_with_tensors_everywhere(), scratch / "m.onnx", options));
  CHECK(scratch.files() == Names{"m.onnx", "w-00001-of-00002.data", "w-00002-of-00002.data"});
  CHECK(scratch.read("w-00001-of-00002.data").size() == 1280 + 1232);
  CHECK(tensor_names(*must(load(scratch / "m.onnx")), is_external) == "hij");
  CHECK(has_same_content(scratch / "m.onnx"));
}

TEST_CASE("aligning puts every large tensor's raw_data on a boundary") {
  auto model = model_with_tensors_everywhere();
  for (const std::uint64_t align : {1U, 2U, 64U, 4096U, 1U << 17}) {
    for (std::size_t shift = 0; shift < (align == 64 ? 66U : 2U); ++shift) {
      model->set_producer_name(repeat("p", shift));
      const std::string bytes = wire_bytes(*model, {.align = align});
      const auto loaded = must(parse(borrow(bytes)));
      const auto is_aligned = [&](const TensorProto& tensor) {
        const std::string_view raw = tensor.raw_data();
        return raw.size() > 1000 &&
               static_cast<std::uint64_t>(raw.data() - bytes.data()) % align == 0;
      };
      REQUIRE(tensor_names(*loaded, is_aligned) == "adefghijk");
      REQUIRE(must(diff(*loaded, *model)).same());
      REQUIRE((wire_bytes(*loaded, {.align = align}) == bytes));
    }
  }
  check_fails(serialize(*model, {.align = 48}), ErrorCode::invalid_argument, "power of two");
}

TEST_CASE("saving twice, or over the model's own files, gives the same bytes") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  const std::string before = scratch.read("m/model.onnx") + scratch.read("m/w.data");
  for (int round = 0; round < 2; ++round) {
    must(save(*model, scratch / "m/model.onnx", external_to("w.data")));
    CHECK((scratch.read("m/model.onnx") + scratch.read("m/w.data") == before));
  }
}

TEST_CASE("references that an earlier save has outdated are not written") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  SaveOptions tighter = external_to("w.data");
  tighter.align = 1;
  must(save(*model, scratch / "m/model.onnx", tighter));
  must(save(*model, scratch / "m/model.onnx"));
  CHECK(has_same_content(scratch / "m/model.onnx"));
}

TEST_CASE("data stays in the same folder, and goes along to another") {
  const Scratch scratch;
  auto model = saved_and_loaded(scratch);
  must(save(*model, scratch / "m/copy.onnx"));
  must(save(*model, scratch / "along/x.onnx"));
  must(save(*model, scratch / "kept/x.onnx", {.placement = DataPlacement::keep_references}));
  CHECK(scratch.files() == Names{"m/model.onnx", "m/w.data", "m/copy.onnx", "along/x.onnx",
                                 "along/x.onnx.data", "kept/x.onnx"});
  CHECK(scratch.read("m/copy.onnx") == scratch.read("m/model.onnx"));
  CHECK(scratch.read("kept/x.onnx") == scratch.read("m/model.onnx"));
  CHECK(has_same_content(scratch / "along/x.onnx"));
}

TEST_CASE("missing data is no obstacle in the same folder, and an error elsewhere") {
  const Scratch scratch;
  {  // On Windows, a replaced file can linger for as long as it is mapped.
    const auto model =
        must(load(scratch.write("m/model.onnx", wire_bytes(*external_model("gone.data")))));
    must(save(*model, scratch / "m/model.onnx"));
    check_fails(save(*model, scratch / "other/x.onnx"), ErrorCode::external_data,
                "without the data with DataPlacement::keep_references");
  }
  check_fails(save(*external_model("gone.data"), scratch / "other/x.onnx"),
              ErrorCode::external_data, "gone.data");
  CHECK(scratch.files() == Names{"m/model.onnx"});
}

TEST_CASE("moving data drops the keys that describe the old file, and keeps others") {
  const Scratch scratch;
  scratch.write("m/w.data", repeat("x", 16));
  auto built = external_model("w.data");
  for (const char* key : {"checksum", "vendor", "prepacked_0", "basepath"})
    add_entry(*built->mutable_graph()->mutable_initializer(0), key, "0");
  must(save(*must(load(scratch.write("m/model.onnx", wire_bytes(*built)))), scratch / "x.onnx"));
  std::string keys;
  const auto moved = must(load(scratch / "x.onnx"));
  for (const auto& entry : first_weight(*moved).external_data())
    keys.append(entry.key()).append(" ");
  CHECK(keys == "location offset length vendor ");
}

TEST_CASE("new data in a tensor that is still external fails the save, in every placement") {
  const Scratch scratch;
  auto model = saved_and_loaded(scratch);
  TensorProto& tensor = *model->mutable_graph()->mutable_initializer(0);
  const std::string old_bytes = raw_bytes(tensor);
  tensor.set_raw_data(repeat("n", 1216));
  for (const DataPlacement placement : {DataPlacement::automatic, DataPlacement::keep_references,
                                        DataPlacement::all_inline, DataPlacement::external}) {
    for (const char* name : {"x.onnx", "m/model.onnx"}) {
      check_fails(save(*model, scratch / name, {.placement = placement}), ErrorCode::invalid_tensor,
                  "clear_data_location()");
    }
  }
  check_fails(serialize(*model), ErrorCode::invalid_tensor, "(at graph.initializer[0])");

  tensor.set_raw_data(old_bytes);  // A second copy is no loss.
  must(save(*model, scratch / "m/model.onnx"));
  tensor.set_raw_data(repeat("n", 1216));
  tensor.clear_data_location();
  tensor.clear_external_data();
  must(save(*model, scratch / "x.onnx"));
  CHECK(raw_bytes(first_weight(*must(load(scratch / "x.onnx")))) == repeat("n", 1216));
}

TEST_CASE("a replaced weight stays external, and only it is written") {
  const Scratch scratch;
  saved_and_loaded(scratch);
  const std::string path = scratch / "m/model.onnx";
  const std::string old_data = scratch.read("m/w.data");
  const auto replace = [&](const char* fill, const SaveOptions& options, bool keep_inline = false) {
    auto model = must(load(path));
    TensorProto& tensor = *model->mutable_graph()->mutable_initializer(0);
    for (int time = 0; time < 2; ++time) must(set_tensor_bytes(tensor, repeat(fill, 1216)));
    if (keep_inline) tensor.clear_external_data();
    must(save(*model, path, options));
    const auto saved = must(load(path));
    CHECK(must(diff(*saved, *model)).same());
    return std::string(external_data_of(first_weight(*saved)).value_or({}).location);
  };
  CHECK(replace("a", {}) == "model.onnx.data");
  CHECK(scratch.read("m/model.onnx.data") == repeat("a", 1216));
  CHECK(replace("b", {}) == "model.onnx.data");
  CHECK(replace("c", {.data_file = "w.data", .force = true}) == "w-2.data");
  CHECK(replace("d", {}, true).empty());
  CHECK((scratch.read("m/w.data") == old_data));
}

TEST_CASE("tensors that share a range, or part of one, go on sharing it") {
  const Scratch scratch;
  std::string data;
  for (int i = 0; i < 40; ++i) data += float_bytes({static_cast<float>(i)});
  scratch.write("m/w.data", data);
  auto built = external_model("w.data", "100");
  for (const char* offset : {"12", "8", "100", "16", "8", "108"}) {
    built->mutable_graph()->add_initializer(first_weight(*external_model("./w.data", offset)));
  }
  const auto model = must(load(scratch.write("m/model.onnx", wire_bytes(*built))));
  const auto offsets_with = [&](const SaveOptions& options) {
    must(save(*model, scratch / "x.onnx", options));
    const auto saved = must(load(scratch / "x.onnx"));
    CHECK(must(diff(*saved, *model)).same());
    std::vector<std::uint64_t> offsets;
    for (const TensorProto& tensor : saved->graph().initializer())
      offsets.push_back(must(external_data_of(tensor)).offset);
    return offsets;
  };
  using Offsets = std::vector<std::uint64_t>;
  CHECK(offsets_with({}) == Offsets{0, 4100, 4096, 0, 4104, 4096, 8192});
  CHECK(offsets_with({.align = 4}) == Offsets{0, 12, 8, 0, 16, 8, 24});
  CHECK(offsets_with({.align = 8}) == Offsets{0, 8, 16, 0, 24, 16, 32});
  CHECK(offsets_with({.shard_size = 1}) == Offsets{0, 4, 0, 0, 8, 0, 0});
}

TEST_CASE("values that shapes are inferred from stay inline") {
  auto model = from_text(R"(graph {
    node { op_type: "Constant" output: "axes" attribute { name: "value" t { name: "a" } } }
    node { op_type: "ReduceSum" input: ["b", "axes"] }
    node { op_type: "Cast" input: "c" output: "shape" }
    node { op_type: "Shape" input: "d" output: "sizes" }
    node { op_type: "Resize" input: ["e", "", "shape", "sizes"] }
    node { op_type: "Gather" input: ["f", "f"] }
    node { op_type: "Own" domain: "local" input: "g" }
    node { op_type: "Re" input: ["h", "h"] attribute { name: "value" t { name: "i" } } }
    initializer [{ name: "b" }, { name: "c" }, { name: "d" }, { name: "e" }, { name: "f" },
                 { name: "g" }, { name: "h" }] })");
  walk_mutable<TensorProto>(*model, [](TensorProto& tensor) {
    tensor.merge_from(*from_text<TensorProto>("data_type: 7 dims: 9"));
    tensor.mutable_int64_data()->Resize(9, 1);
    add_entry(tensor, "left over", "which ONNX Runtime would refuse in a reference");
  });
  const Scratch scratch;
  must(save(*model, scratch / "m.onnx", {.placement = DataPlacement::external, .threshold = 0}));
  const auto saved = must(load(scratch / "m.onnx"));
  CHECK(tensor_names(*saved, is_external) == "bdefh");
  CHECK(first_weight(*saved).external_data_size() == 3);
}

TEST_CASE("so do values that reach a shape from a function, a branch or a later node") {
  const std::string sizes =
      "node { op_type: 'Constant' output: 's' attribute { name: 'value' t { name: 's' "
      "data_type: 7 dims: 9 int64_data: [1, 1, 1, 1, 1, 1, 1, 1, 1] } } }";
  const std::string split = "node { op_type: 'Split' input: ['x', 'sizes'] }";
  const Scratch scratch;
  const auto moves = [&](const std::string& text) {
    must(save(*from_text(text), scratch / "m.onnx",
              {.placement = DataPlacement::external, .threshold = 0}));
    return !tensor_names(*must(load(scratch / "m.onnx")), is_external).empty();
  };
  CHECK(moves("graph { " + sizes + split + " }"));
  CHECK_FALSE(moves("graph { node { op_type: 'F' output: 'sizes' } " + split +
                    " } functions { name: 'F' output: 's' " + sizes + " }"));
  CHECK_FALSE(
      moves("graph { node { op_type: 'If' output: 'sizes' attribute { g { output { name: 's' } " +
            sizes + " } } } " + split + " }"));
  CHECK_FALSE(moves("graph { " + sizes + split +
                    " node { op_type: 'Identity' input: 's' output: 'sizes' } }"));
}

TEST_CASE("so do tiny constants that could be merged with such values") {
  const Scratch scratch;
  const auto moved_beside = [&](const std::string& op_type) {
    const auto model = from_text("graph { node { op_type: '" + op_type + R"(' }
      initializer { name: "i" data_type: 7 int64_data: 1 }
      initializer { name: "f" data_type: 1 float_data: 1 } })");
    must(save(*model, scratch / "m.onnx", {.placement = DataPlacement::external, .threshold = 0}));
    return tensor_names(*must(load(scratch / "m.onnx")), is_external);
  };
  CHECK(moved_beside("Reshape") == "f");
  CHECK(moved_beside("Range").empty());
}

TEST_CASE("no data file gets a name that onnx refuses") {
  const Scratch scratch;
  const auto model = model_with_tensors_everywhere();
  for (const char* name : {"v1..bin", "a..b/w", "\xff"}) {
    check_fails(save(*model, scratch / "m.onnx", external_to(name)), ErrorCode::invalid_argument,
                "onnx refuses");
  }
  must(save(*model, scratch / "v1..onnx", external_to("")));
  CHECK(scratch.files() == Names{"v1..onnx", "v1_.onnx.data"});
}

TEST_CASE("asking for alignment moves external data only if it lacks it") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  must(save(*model, scratch / "m/a.onnx", {.align = 64}));
  must(save(*model, scratch / "m/b.onnx", {.align = 8192}));
  CHECK(scratch.files() ==
        Names{"m/model.onnx", "m/w.data", "m/a.onnx", "m/b.onnx", "m/b.onnx.data"});
  CHECK(must(external_data_of(first_weight(*must(load(scratch / "m/b.onnx"))))).offset == 16384);
}

TEST_CASE("cancelling at any point leaves the old files and nothing else") {
  const Scratch scratch;
  const auto model = saved_and_loaded(scratch);
  const std::string before = scratch.read("m/model.onnx") + scratch.read("m/w.data");
  SaveOptions options = external_to("w.data", GENERATE(3000U, 30'000U));
  options.align = 8;
  for (int allowed = 0;; ++allowed) {
    int calls = 0;
    bool finished = false;
    options.progress = [&](std::uint64_t done, std::uint64_t total) {
      finished = done == total;
      return calls++ < allowed;
    };
    check_fails(save(*model, scratch / "m/model.onnx", options), ErrorCode::cancelled, "cancelled");
    CHECK(scratch.files() == Names{"m/model.onnx", "m/w.data"});
    CHECK((scratch.read("m/model.onnx") + scratch.read("m/w.data") == before));
    if (finished) break;
  }
}

TEST_CASE("only the last call of progress has all done, and it can still cancel") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", "old");
  const auto until_done = [](std::uint64_t done, std::uint64_t total) { return done != total; };
  SaveOptions options = external_to("w.data");
  options.progress = until_done;
  CHECK(save(*model_with_tensors_everywhere(), path, options).error().code() ==
        ErrorCode::cancelled);
  const auto produce = [](const Sink& sink) {
    CHECK(sink("new"));
    return Result<void>();
  };
  CHECK(write_file(path, produce, {.progress = until_done}).error().code() == ErrorCode::cancelled);
  CHECK(scratch.files() == Names{"m.onnx"});
  CHECK(scratch.read("m.onnx") == "old");

  int last_calls = 0;
  options.progress = [&](std::uint64_t done, std::uint64_t total) {
    last_calls += done == total ? 1 : 0;
    return true;
  };
  must(save(*model_with_tensors_everywhere(), path, options));
  CHECK(last_calls == 1);
}

}  // namespace
}  // namespace onnxwire::test
