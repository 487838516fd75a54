#include <cerrno>
#include <cstdio>
#include <cstring>

#include "c/support.hpp"
#include "support/graphs.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

Document<ModelProto> model_for_c() {
  return model_of(R"(g (float[n, 2] x) => (float[?, ?] y) <float[2] w = {1, 2}> {
    [first] h = Add(x, w)
    y = Transpose <perm = [1, 0]> (h)
  })");
}

TEST_CASE("C loads from a path, a descriptor and memory, and saves") {
  const Scratch scratch;
  const std::string bytes = wire_bytes(model_for_c());
  const std::string path = scratch.write("m.onnx", bytes);
  CDocument by_path;
  succeeds(onnxwire_load_path, path.c_str(), nullptr, &by_path.handle);
  CHECK(serialized(by_path.root()) == bytes);

  std::FILE* const stream = std::fopen(path.c_str(), "rb");
  CDocument by_descriptor;
  succeeds(onnxwire_load_descriptor, fileno(stream), nullptr, &by_descriptor.handle);
  std::fclose(stream);
  CHECK(serialized(by_descriptor.root()) == bytes);

  onnxwire_save_options saving = {};
  saving.placement = ONNXWIRE_PLACE_EXTERNAL;
  saving.threshold = 1;
  saving.data_file = "w.data";
  succeeds(onnxwire_save, by_path.root(), path.c_str(), &saving);
  CHECK(scratch.read("w.data").size() == 8);

  const std::string external = scratch.read("m.onnx");
  const std::string folder = scratch / "";
  onnxwire_load_options loading = {};
  loading.borrow = true;
  loading.base_folder = folder.c_str();
  CDocument borrowed;
  succeeds(onnxwire_load_memory, external.data(), external.size(), &loading, &borrowed.handle);
  const auto graph = result_of<onnxwire_graph>(onnxwire_model_graph, borrowed.root());
  CHECK((graph.name.data > external.data() && graph.name.data < &external.back()));
  const auto weight = result_of<onnxwire_tensor>(onnxwire_graph_initializer, graph.message, 0U);
  CHECK(take_bytes(result_of<onnxwire_buffer*>(onnxwire_tensor_bytes, weight.message)) ==
        scratch.read("w.data"));
}

TEST_CASE("C does not serialize references into a data file that has been replaced") {
  const Scratch scratch;
  const std::string path = scratch / "m.onnx";
  onnxwire_save_options saving = {};
  saving.placement = ONNXWIRE_PLACE_EXTERNAL;
  saving.threshold = 1;
  succeeds(onnxwire_save, CDocument(*model_for_c()).root(), path.c_str(), &saving);
  CDocument model;
  succeeds(onnxwire_load_path, path.c_str(), nullptr, &model.handle);
  CHECK(serialized(model.root()) == scratch.read("m.onnx"));

  succeeds(onnxwire_save, model.root(), path.c_str(), &saving);
  onnxwire_buffer* buffer = nullptr;
  fails(ONNXWIRE_ERROR_EXTERNAL_DATA, "replaced", onnxwire_serialize, model.root(), nullptr,
        &buffer);
  saving.placement = ONNXWIRE_PLACE_ALL_INLINE;
  CHECK(contains(take_bytes(result_of<onnxwire_buffer*>(onnxwire_serialize, model.root(), &saving)),
                 scratch.read("m.onnx.data")));
}

TEST_CASE("C sees that a data file was replaced, though only an unread Constant node uses it") {
  const Scratch scratch;
  const auto original = from_text(R"(graph { node { op_type: "Constant" attribute { name: "value"
    t { dims: 4 data_type: 2 data_location: EXTERNAL external_data { key: "location" value: "w" }
  } } } })");
  scratch.write("w", "abcd");
  const std::string path = scratch.write("m.onnx", wire_bytes(original));
  CDocument model;
  succeeds(onnxwire_load_path, path.c_str(), nullptr, &model.handle);
  CHECK(serialized(model.root()) == wire_bytes(original));

  scratch.write("m.onnx", "another model");
  scratch.write("w", "its weights");
  onnxwire_buffer* buffer = nullptr;
  fails(ONNXWIRE_ERROR_EXTERNAL_DATA, "replaced", onnxwire_serialize, model.root(), nullptr,
        &buffer);
}

TEST_CASE("in C, an error has its errno, however long its message") {
  const Scratch scratch;
  std::string path = scratch / "absent";
  for (int i = 0; i < 50; ++i) path += "/\x01\x01\x01\x01";  // Escaped, it fills the message.
  path += std::string(60, '\x01');
  onnxwire_error error;
  CDocument document;
#if defined(_WIN32)
  path = scratch / "absent";  // Its names have no control characters.
#endif
  CHECK(onnxwire_load_path(path.c_str(), nullptr, &document.handle, &error) == ONNXWIRE_ERROR_IO);
  CHECK(onnxwire_error_number(&error) == ENOENT);
  CHECK(onnxwire_error_advice(&error) == ONNXWIRE_ADVICE_NONE);
  CHECK(std::string_view(error.message).ends_with(std::strerror(ENOENT)));
}

TEST_CASE("in C, findings have advice in C's words") {
  const CDocument model(
      *from_text<ModelProto>(R"(ir_version: 10 opset_import { version: 21 } graph {
    name: "g" initializer { name: "a" dims: 1 data_type: 1 data_location: EXTERNAL
                            external_data { key: "location" value: "w" } } })"));
  onnxwire_error error;
  onnxwire_report* report = nullptr;
  CHECK(onnxwire_check(model.root(), nullptr, &report, &error) == ONNXWIRE_ERROR_INVALID_MODEL);
  CHECK(onnxwire_error_advice(&error) == ONNXWIRE_ADVICE_SET_BASE_FOLDER);
  CHECK(contains(error.message, "look; set base_folder (at "));
  CHECK(onnxwire_report_advice(report, 0) == ONNXWIRE_ADVICE_SET_BASE_FOLDER);
  const auto first = result_of<onnxwire_finding>(onnxwire_report_finding, report, 0U);
  CHECK(text_of(first.message).ends_with("look; set base_folder"));
  CHECK(onnxwire_report_advice(report, 99) == ONNXWIRE_ADVICE_NONE);
  onnxwire_report_free(report);
}

TEST_CASE("in C, advice names what C has") {
  const CDocument tensor(*from_text<TensorProto>(R"(dims: 1 data_type: 1 data_location: EXTERNAL
    external_data { key: "location" value: "w" })"));
  onnxwire_error error;
  onnxwire_buffer* buffer = nullptr;
  CHECK(onnxwire_tensor_bytes(tensor.root(), &buffer, &error) == ONNXWIRE_ERROR_EXTERNAL_DATA);
  CHECK(std::string_view(error.message).ends_with("; set base_folder"));
  CHECK(onnxwire_error_advice(&error) == ONNXWIRE_ADVICE_SET_BASE_FOLDER);
  CHECK(onnxwire_error_number(&error) == 0);

  const Scratch scratch;
  const std::string path = scratch / "t.pb";
  fails(ONNXWIRE_ERROR_EXTERNAL_DATA, "ONNXWIRE_PLACE_KEEP_REFERENCES", onnxwire_save,
        tensor.root(), path.c_str(), nullptr);
  succeeds(onnxwire_set_string, tensor.root(), "raw_data", 0U, onnxwire_str("abcd"));
  fails(ONNXWIRE_ERROR_INVALID_TENSOR, "onnxwire_tensor_set_bytes", onnxwire_save, tensor.root(),
        path.c_str(), nullptr);
}

TEST_CASE("in C, each failure has its status and says why") {
  const Scratch scratch;
  onnxwire_document* none = nullptr;
  const std::string missing = scratch / "missing.onnx";
  const std::string bytes = wire_bytes(model_for_c());
  fails(ONNXWIRE_ERROR_IO, "missing.onnx", onnxwire_load_path, missing.c_str(), nullptr, &none);
  fails(ONNXWIRE_ERROR_NOT_ONNX, "zip", onnxwire_load_memory, "PK\3\4", 4U, nullptr, &none);
  fails(wrong_call, "NULL", onnxwire_load_memory, nullptr, 4U, nullptr, &none);
  fails(ONNXWIRE_ERROR_TRUNCATED, "truncated", onnxwire_load_memory, bytes.data(), 20U, nullptr,
        &none);
  onnxwire_load_options shallow = {};
  shallow.max_depth = 1;
  fails(ONNXWIRE_ERROR_TOO_DEEP, "nest", onnxwire_load_memory, bytes.data(), bytes.size(), &shallow,
        &none);
  fails(wrong_call, "named 'Model'", onnxwire_document_new, "Model", &none);
  CHECK(none == nullptr);

  const CDocument model(*model_for_c());
  onnxwire_save_options options = {};
  options.placement = 4;
  fails(wrong_call, "no placement 4", onnxwire_save, model.root(), missing.c_str(), &options);
  options = {};
  options.reserved[7] = 1;
  fails(wrong_call, "reserved", onnxwire_save, model.root(), missing.c_str(), &options);

  std::string long_name;
  while (long_name.size() < 3000) long_name += "€";
  onnxwire_error error;
  onnxwire_document_new(long_name.c_str(), &none, &error);
  CHECK(contains(error.message, "€ ... €"));
  CHECK(std::string_view(error.message).ends_with("€'"));
}

TEST_CASE("C reads a graph's nodes and values directly") {
  const CDocument model(*model_for_c());
  CHECK(result_of<std::int64_t>(onnxwire_model_opset, model.root(), onnxwire_str("ai.onnx")) == 21);
  const auto graph = result_of<onnxwire_graph>(onnxwire_model_graph, model.root());
  CHECK((graph.node_count == 2 && graph.initializer_count == 1 && graph.input_count == 1));

  auto node = result_of<onnxwire_node>(onnxwire_graph_node, graph.message, 0U);
  CHECK(text_of(node.name) + text_of(node.op_type) + text_of(node.domain) == "firstAdd");
  CHECK((node.input_count == 2 && node.output_count == 1 && node.attribute_count == 0));
  CHECK(text_of(result_of<onnxwire_string>(onnxwire_node_input, node.message, 1U)) == "w");
  CHECK(text_of(result_of<onnxwire_string>(onnxwire_node_output, node.message, 0U)) == "h");

  auto value = result_of<onnxwire_value>(onnxwire_graph_input, graph.message, 0U);
  CHECK((value.elem_type == ONNXWIRE_TENSOR_FLOAT && value.has_shape && value.rank == 2));
  auto dim = result_of<onnxwire_dim>(onnxwire_value_dim, value.message, 0U);
  CHECK((dim.size == -1 && text_of(dim.name) == "n"));
  CHECK(result_of<onnxwire_dim>(onnxwire_value_dim, value.message, 1U).size == 2);

  CHECK(result_of<onnxwire_graph>(onnxwire_read_graph, graph.message).node_count == 2);
  CHECK(result_of<onnxwire_value>(onnxwire_read_value, value.message).rank == 2);

  std::int64_t version = 0;
  fails(ONNXWIRE_ERROR_NOT_FOUND, "'x'", onnxwire_model_opset, model.root(), onnxwire_str("x"),
        &version);
  fails(wrong_call, "node has no element 2; it has 2", onnxwire_graph_node, graph.message, 2U,
        &node);
  fails(wrong_call, "GraphProto, not ModelProto", onnxwire_graph_node, model.root(), 0U, &node);
  fails(wrong_call, "no element 0", onnxwire_graph_value_info, graph.message, 0U, &value);
  fails(wrong_call, "no element 2", onnxwire_value_dim, value.message, 2U, &dim);
  fails(wrong_call, "NULL", onnxwire_read_node, nullptr, &node);
}

TEST_CASE("C reads each kind of attribute") {
  const CDocument node(*from_text<NodeProto>(R"(
    attribute { name: "old" f: 0.5 }
    attribute { name: "ints" type: INTS ints: [4, 5] }
    attribute { name: "none" type: FLOATS }
    attribute { name: "strings" type: STRINGS strings: ["a", "b"] }
    attribute { name: "t" type: TENSOR t { dims: [2, 3] data_type: 7 } }
    attribute { name: "g" type: GRAPH g { name: "body" } }
    attribute { name: "reference" type: GRAPH ref_attr_name: "outer" })"));
  const auto named = [&](const char* name) {
    return result_of<onnxwire_attribute>(onnxwire_node_find_attribute, node.root(),
                                         onnxwire_str(name));
  };
  auto old = result_of<onnxwire_attribute>(onnxwire_node_attribute, node.root(), 0U);
  CHECK((old.type == ONNXWIRE_ATTRIBUTE_FLOAT && old.count == 1 && old.f == 0.5));
  CHECK((named("ints").count == 2 && named("ints").ints[1] == 5));
  CHECK((named("none").count == 0 && named("none").floats == nullptr));
  CHECK(named("reference").count == 0);
  CHECK(text_of(result_of<onnxwire_string>(onnxwire_attribute_string, named("strings").message,
                                           1U)) == "b");
  auto tensor = result_of<onnxwire_tensor>(onnxwire_attribute_tensor, named("t").message, 0U);
  CHECK((tensor.data_type == ONNXWIRE_TENSOR_INT64 && tensor.rank == 2 && tensor.dims[1] == 3));
  CHECK(result_of<onnxwire_tensor>(onnxwire_read_tensor, tensor.message).element_count == 6);
  CHECK(result_of<onnxwire_attribute>(onnxwire_read_attribute, old.message).f == 0.5);
  auto body = result_of<onnxwire_graph>(onnxwire_attribute_graph, named("g").message, 0U);
  CHECK(text_of(body.name) == "body");

  constexpr onnxwire_status invalid = ONNXWIRE_ERROR_INVALID_MODEL;
  fails(ONNXWIRE_ERROR_NOT_FOUND, "axis", onnxwire_node_find_attribute, node.root(),
        onnxwire_str("axis"), &old);
  fails(invalid, "TENSOR", onnxwire_attribute_tensor, named("g").message, 0U, &tensor);
  fails(invalid, "outer", onnxwire_attribute_graph, named("reference").message, 0U, &body);
  fails(wrong_call, "no element 1", onnxwire_attribute_graph, named("g").message, 1U, &body);
}

TEST_CASE("C checks a model, and infers its shapes") {
  auto original = model_for_c();
  const CDocument model(*original);
  succeeds(onnxwire_check, model.root(), nullptr, nullptr);
  onnxwire_check_options shallow = {};
  shallow.max_depth = 1;
  fails(ONNXWIRE_ERROR_INVALID_MODEL, "max_depth", onnxwire_check, model.root(), &shallow, nullptr);
  shallow.max_depth = -1;
  fails(wrong_call, "max_depth", onnxwire_check, model.root(), &shallow, nullptr);

  onnxwire_dim batch = {3, onnxwire_str("m")};
  onnxwire_shape_options sizes = {};
  sizes.dims = &batch;
  sizes.dim_count = 1;
  fails(ONNXWIRE_ERROR_NOT_FOUND, "'m'", onnxwire_infer_shapes, model.root(), &sizes, nullptr);
  batch.name = onnxwire_str("n");
  succeeds(onnxwire_infer_shapes, model.root(), &sizes, nullptr);
  const auto graph = result_of<onnxwire_graph>(onnxwire_model_graph, model.root());
  const auto output = result_of<onnxwire_value>(onnxwire_graph_output, graph.message, 0U);
  CHECK(result_of<onnxwire_dim>(onnxwire_value_dim, output.message, 1U).size == 3);

  original->mutable_graph()->mutable_node(0)->set_input(0, "nothing");
  original->mutable_graph()->mutable_node(1)->set_op_type("transpose");
  const CDocument faulty(*original);
  fails(ONNXWIRE_ERROR_INVALID_MODEL, "'nothing'", onnxwire_check, faulty.root(), nullptr, nullptr);
  onnxwire_report* report = nullptr;
  CHECK(onnxwire_check(faulty.root(), nullptr, &report, nullptr) == ONNXWIRE_ERROR_INVALID_MODEL);
  auto finding = result_of<onnxwire_finding>(onnxwire_report_finding, report, 0U);
  CHECK((finding.is_error && text_of(finding.field_path) == "graph.node[0].input[0]"));
  fails(wrong_call, "no finding", onnxwire_report_finding, report, onnxwire_report_size(report),
        &finding);
  onnxwire_report_free(report);

  succeeds(onnxwire_infer_shapes, faulty.root(), nullptr, &report);
  finding = result_of<onnxwire_finding>(onnxwire_report_finding, report, 0U);
  CHECK(contains(text_of(finding.message), "did you mean 'Transpose'"));
  onnxwire_report_free(report);
}

}  // namespace
}  // namespace onnxwire::test
