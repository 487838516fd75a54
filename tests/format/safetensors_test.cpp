#include "onnxwire/safetensors.hpp"

#include <map>

#include "onnxwire/diff.hpp"
#include "onnxwire/edit.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/npy.hpp"
#include "onnxwire/walk.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

std::string safetensors_file(std::string_view header, std::string_view data) {
  std::string file(8, '\0');
  file[0] = static_cast<char>(header.size() % 256);
  file[1] = static_cast<char>(header.size() / 256);
  return file.append(header).append(data);
}

Document<ModelProto> mixed_weights(int first) {
  return make_model(
      make_graph({}, "g", {}, {},
                 {must(make_tensor("bytes", TensorProto::UINT8, {3}, {first, 2, 3})),
                  must(make_tensor("doubles", TensorProto::DOUBLE, {1, 2}, {first, 5})),
                  must(make_tensor("halves", TensorProto::BFLOAT16, {3}, {first, 7, 8}))}));
}

}  // namespace

TEST_CASE("a data file is a safetensors file, in shards too") {
  const Scratch scratch;
  SaveOptions options = {.data_file = "w.safetensors", .threshold = 0};
  const int variant = GENERATE(0, 1, 2);
  if (variant == 1) options.align = 256;
  if (variant == 2) options.shard_size = 260;
  // The second save replaces files that the first model uses.
  for (const int first : {1, 9}) {
    const auto model = mixed_weights(first);
    must(save_with_safetensors(model, scratch / "m.onnx", options));
    const auto saved = must(load(scratch / "m.onnx"));
    CHECK(must(diff(model, saved)).same());
    for (const TensorProto& tensor : saved->graph().initializer()) {
      CHECK(must(external_data_of(tensor)).offset %
                options.align.value_or(
                    static_cast<std::uint64_t>(element_bits(tensor.data_type()) / 8)) ==
            0);
      CHECK(must(data_file_size(tensor)) <= options.shard_size.value_or(8192));
    }
    auto checkpoint = must(
        load_safetensors(scratch / (variant == 2 ? "w.safetensors.index.json" : "w.safetensors")));
    checkpoint->set_name("g");
    checkpoint->clear_metadata_props();
    CHECK(must(diff(model->graph(), checkpoint, {.by_name = true})).same());
    CHECK(scratch.files().size() == (variant == 2 ? 5 : 2));
  }
}

TEST_CASE("every entry gets a name of its own") {
  const Scratch scratch;
  const auto model = from_text(R"(graph {
    node { attribute { g { initializer { name: "w" data_type: 1 float_data: 1 } } } }
    node { op_type: "Constant" output: "c" attribute { name: "value" t { data_type: 1 float_data: 2 } } }
    initializer { name: "w" data_type: 1 float_data: 3 }
    initializer { name: "__metadata__" data_type: 1 float_data: 4 }
    initializer { name: "\xff" data_type: 1 float_data: 5 } })");
  must(save_with_safetensors(model, scratch / "m.onnx", {.threshold = 0}));
  std::map<std::string, float> found;
  const auto checkpoint = must(load_safetensors(scratch / "m.onnx.safetensors"));
  for (const TensorProto& tensor : checkpoint->initializer())
    found.emplace(tensor.name(), values_of(tensor).at(0));
  CHECK(found == std::map<std::string, float>{
                     {"w_1", 1}, {"c", 2}, {"w", 3}, {"__metadata___1", 4}, {"\\xff", 5}});
}

TEST_CASE("an old index leads to the new weights") {
  const Scratch scratch;
  SaveOptions options = {.data_file = "w.safetensors", .threshold = 0, .shard_size = 1};
  must(save_with_safetensors(mixed_weights(1), scratch / "m.onnx", options));
  options.shard_size.reset();
  must(save_with_safetensors(mixed_weights(9), scratch / "m.onnx", options));
  const auto checkpoint = must(load_safetensors(scratch / "w.safetensors.index.json"));
  for (const TensorProto& tensor : checkpoint->initializer()) CHECK(values_of(tensor).at(0) == 9);
}

TEST_CASE("our own file binds back, with repeated names and tied weights") {
  const Scratch scratch;
  scratch.write("tied.data", std::string("\0\0\0\x40", 4));
  const auto tied = [](const std::string& name) {
    return "initializer { data_type: 1 data_location: EXTERNAL name: '" + name +
           "' external_data { key: 'location' value: 'tied.data' } }";
  };
  const auto model = must(load_text(scratch.write("m.txt", "graph {" + tied("a") + tied("w_1") + R"(
      node { attribute { g { initializer { name: "w" data_type: 1 float_data: 3 } } }
             attribute { g { initializer { name: "w" data_type: 1 float_data: 4 } } } } })")));
  must(save_with_safetensors(model, scratch / "m.onnx", {.threshold = 0}));
  auto checkpoint = must(load_safetensors(scratch / "m.onnx.safetensors"));
  REQUIRE(checkpoint->initializer_size() == 3);
  for (const Finding& finding : check(must(load(scratch / "m.onnx"))).findings)
    CHECK_FALSE(contains(finding.message, "safetensors"));
  for (TensorProto& tensor : *checkpoint->mutable_initializer()) {
    must(set_tensor_bytes(
        tensor,
        must(encode_elements(TensorProto::FLOAT, std::vector{10 * values_of(tensor).at(0)}))));
  }
  auto tuned = model->clone();
  const BindingReport report = must(set_weights(tuned, checkpoint->initializer()));
  CHECK(report.missing.empty());
  CHECK(report.left_over.empty());
  std::vector<float> values;
  walk<TensorProto>(tuned,
                    [&](const TensorProto& tensor) { values.push_back(values_of(tensor).at(0)); });
  CHECK(values == std::vector<float>{30, 40, 20, 20});
}

TEST_CASE("another program's checkpoint is neither replaced nor removed") {
  const Scratch scratch;
  const std::string file = safetensors_file(
      R"({"bytes": {"dtype": "U8", "shape": [3], "data_offsets": [0, 3]}})", "abc");
  auto model = mixed_weights(1);
  const auto checkpoint = must(load_safetensors(scratch.write("ck.safetensors", file)));
  must(set_weights(model, checkpoint->initializer(), {.refer_in_place = true}));
  must(save(model, scratch / "m.onnx"));
  check_fails(save_with_safetensors(model, scratch / "m.onnx",
                                    {.data_file = "ck.safetensors", .threshold = 0}),
              ErrorCode::invalid_argument, "another program");
  check_fails(save(mixed_weights(1), scratch / "ck.safetensors"), ErrorCode::invalid_argument,
              "another program");
  must(save(model, scratch / "m.onnx",
            {.placement = DataPlacement::all_inline, .remove_old_data = true}));
  CHECK(scratch.read("ck.safetensors") == file);
}

TEST_CASE("a type that safetensors lacks is refused") {
  const Scratch scratch;
  const auto model =
      from_text(R"(graph { initializer { name: "q" data_type: 22 dims: 2 raw_data: "a" } })");
  check_fails(save_with_safetensors(model, scratch / "m.onnx", {.threshold = 0}),
              ErrorCode::invalid_argument, "cannot hold INT4");
  CHECK(scratch.files().empty());
}

TEST_CASE("a damaged safetensors file is refused") {
  const auto entry = [](const std::string& name, const std::string& shape,
                        const std::string& offsets, const std::string& dtype = "U8") {
    return "\"" + name + R"(": {"dtype": ")" + dtype + R"(", "shape": )" + shape +
           R"(, "data_offsets": )" + offsets + R"(, "new": [{"a": null}, true]})";
  };
  const auto read = [](const std::string& entries, std::string_view data) {
    return parse_safetensors(safetensors_file("{" + entries + "}  ", data));
  };
  const std::string a = entry("a", "[2]", "[0, 2]");
  const auto whole = must(read(R"("__metadata__": {"format": "pt"}, )" + a, "xy"));
  CHECK(whole->initializer(0).raw_data() == "xy");
  CHECK(whole->metadata_props(0).value() == "pt");
  check_fails(read(a, "x"), ErrorCode::truncated, "announces 2 bytes of data, but 1 follow");
  check_fails(read(a, "xyz"), ErrorCode::malformed, "but 3 follow");
  check_fails(read(a + "," + a, "xy"), ErrorCode::malformed, "'a': it is there twice");
  check_fails(read(a + "," + entry("b", "[2]", "[1, 3]"), "xyz"), ErrorCode::malformed,
              "'b' starts at 1");
  check_fails(read(entry("a", "[3]", "[0, 2]"), "xy"), ErrorCode::malformed, "needs 3 bytes");
  check_fails(read(entry("a", "[-1]", "[0, 2]"), "xy"), ErrorCode::malformed,
              "expected an integer");
  const auto foreign = must(read(entry("a", "[4]", "[0, 3]", "F6_E2M3"), "xyz"));
  CHECK(foreign->initializer(0).doc_string() == "F6_E2M3");
  CHECK_FALSE(view_tensor(foreign->initializer(0)));
  check_fails(read(entry("a", "[4]", "[3, 0]", "F6_E2M3"), "xyz"), ErrorCode::malformed,
              "runs backwards");
  check_fails(parse_safetensors(safetensors_file("{" + a + "}", "").substr(0, 20)),
              ErrorCode::truncated, "inside its header");
  check_fails(parse_safetensors(std::string("PK\3\4 and so on")), ErrorCode::malformed,
              "a zip archive");

  const Scratch scratch;
  scratch.write("outside", safetensors_file("{" + a + "}", "xy"));
  check_fails(
      load_safetensors(scratch.write("in/index.json", R"({"weight_map": {"a": "../outside"}})")),
      ErrorCode::external_data, "../outside");
  check_fails(load_safetensors(scratch.write("index.json", R"({"weight_map": {"b": "outside"}})")),
              ErrorCode::malformed, "lacks 'b'");
}

TEST_CASE("a checkpoint's tensors are bound by name") {
  const Scratch scratch;
  auto trained = mixed_weights(9);
  trained->mutable_graph()->mutable_initializer(0)->set_name("spare");
  must(save_with_safetensors(trained, scratch / "trained.onnx",
                             {.data_file = "w.safetensors", .threshold = 0}));
  auto model = mixed_weights(1);
  const bool in_place = GENERATE(false, true);
  {
    auto checkpoint = must(load_safetensors(scratch / "w.safetensors"));
    check_fails(set_weights(model, checkpoint->initializer()), ErrorCode::invalid_argument,
                "allow_partial");
    CHECK(wire_bytes(model) == wire_bytes(mixed_weights(1)));
    const BindingReport report = must(set_weights(
        model, checkpoint->initializer(), {.refer_in_place = in_place, .allow_partial = true}));
    CHECK(report.bound == 2);
    CHECK(report.missing == std::vector<std::string>{"bytes"});
    CHECK(report.left_over == std::vector<std::string>{"spare"});

    const std::string before = wire_bytes(model);
    checkpoint->mutable_initializer(0)->add_dims(1);
    check_fails(set_weights(model, checkpoint->initializer()), ErrorCode::invalid_argument,
                "'doubles' is DOUBLE[1, 2], not DOUBLE[1, 2, 1]");
    CHECK(wire_bytes(model) == before);
  }
  must(save(model, scratch / "m.onnx"));
  CHECK(scratch.files().size() == 3);
  must(save(model, scratch / "elsewhere/m.onnx"));
  for (const char* name : {"m.onnx", "elsewhere/m.onnx"}) {
    const auto saved = must(load(scratch / name));
    CHECK(is_external(saved->graph().initializer(1)) == in_place);
    CHECK(values_of(saved->graph().initializer(2)) == std::vector<float>{9, 7, 8});
  }
}

TEST_CASE("a weight is missing if it could have been trained") {
  const auto missing_beside = [](const std::string& left_over) {
    auto model = from_text(R"(graph {
      initializer { name: "bias" data_type: 1 dims: 2 float_data: [1, 2] }
      initializer { name: "epsilon" data_type: 1 float_data: 1 }
      initializer { name: "axis" data_type: 7 int64_data: 1 }
      initializer { name: "shape" data_type: 7 dims: 2 int64_data: [1, 2] }
      node { op_type: "Constant" output: "scales"
             attribute { name: "value" t { data_type: 1 dims: 3 float_data: [1, 2, 3] } } } })");
    const auto checkpoint = from_text("graph { initializer { name: 'x' " + left_over + " } }");
    return must(set_weights(model, checkpoint->graph().initializer(), {.allow_partial = true}))
        .missing;
  };
  using NameList = std::vector<std::string>;
  CHECK(missing_beside("data_type: 7") == NameList{"bias"});
  CHECK(missing_beside("data_type: 1 dims: 1") == NameList{"bias", "epsilon"});
  CHECK(missing_beside("data_type: 6 dims: 2") == NameList{"bias", "shape"});
  CHECK(missing_beside("data_type: 10 dims: [3, 1]") == NameList{"scales", "bias"});
}

TEST_CASE("a transposed copy of a weight is not left with the old values") {
  const auto matrix = [](const char* name, const char* dims, const char* values) {
    return std::string("initializer { data_type: 1 name: '") + name + "' dims: " + dims +
           " float_data: " + values + " }";
  };
  const auto bind = [&](const char* head, const char* new_embedding) {
    auto model = from_text("graph {" + matrix("embedding", "[2, 3]", "[1, 2, 3, 4, 5, 6]") +
                           matrix("head", "[3, 2]", head) + "}");
    const auto checkpoint =
        from_text("graph {" + matrix("embedding", "[2, 3]", new_embedding) + "}");
    return set_weights(model, checkpoint->graph().initializer());
  };
  check_fails(bind("[1, 4, 2, 5, 3, 6]", "[1, 2, 3, 4, 5, 7]"), ErrorCode::invalid_argument,
              "'head' is missing from the checkpoint, and is a transposed copy of 'embedding'");
  CHECK(bind("[1, 4, 2, 5, 3, 6]", "[1, 2, 3, 4, 5, 6]"));
  CHECK(bind("[1, 2, 3, 4, 5, 6]", "[1, 2, 3, 4, 5, 7]"));
}

TEST_CASE("arrays are written and read as .npy") {
  const auto tensor = must(make_tensor("", TensorProto::INT4, {1, 3}, {-8, 0, 7}));
  std::string file;
  must(write_npy(must(view_tensor(tensor)),
                 [&](std::string_view piece) { return !file.append(piece).empty(); }));
  const auto array = must(parse_npy(file));
  CHECK(array->data_type() == TensorProto::INT8);
  CHECK(values_of<int>(array) == std::vector{-8, 0, 7});

  const std::string header = R"({"shape": (2L, 2L), "fortran_order": True, "descr": ">u2"})";
  file = std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
         std::string("\0\1\0\2\0\3\1\0", 8);
  CHECK(values_of<int>(must(parse_npy(file))) == std::vector{1, 3, 2, 256});
}

}  // namespace onnxwire::test
