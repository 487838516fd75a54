// Calls the helpers for test_helpers.py, which makes the same calls in Python.
//
//   helpers_driver calls     a line for each call: its label and its result in hexadecimal
//   helpers_driver tensors   the same for each line of input: type, count, and as many doubles
//   helpers_driver dtypes    a line of facts for each element type
//   helpers_driver versions  the IR version, or 0, for each line of input: domain and version
#include <complex>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <onnxwire/onnxwire.hpp>
#include <string>
#include <vector>

using namespace onnxwire;

namespace {

constexpr auto FLOAT = TensorProto::FLOAT;

void show(std::string_view label, const Message& message) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::cout << label << ' ';
  for (const char byte : serialize(message).value()) {
    std::cout << digits[(byte >> 4) & 15] << digits[byte & 15];
  }
  std::cout << '\n';
}

Document<TensorProto> tensor() { return *make_tensor("t", FLOAT, {2}, {1, 2.5}); }
Document<TypeProto> type() { return make_tensor_type_proto(FLOAT, {0}); }
Document<NodeProto> node() { return make_node("Relu", {"x"}, {"y"}); }
Document<ValueInfoProto> value(const char* name) {
  return make_tensor_value_info(name, FLOAT, {2});
}
Document<GraphProto> graph() { return make_graph({node()}, "g", {value("x")}, {value("y")}); }
Document<SparseTensorProto> sparse() {
  return make_sparse_tensor(tensor(), *make_tensor("i", TensorProto::INT64, {2}, {0, 5}), {2, 3});
}

void show_attributes() {
  show("int", make_attribute("a", -3, "doc"));
  show("zero", make_attribute("a", 0));
  show("bool", make_attribute("a", true));
  show("enum", make_attribute("a", TensorProto::INT8));
  show("float", make_attribute("a", 0.1));
  show("string", make_attribute("a", "é"));
  show("bytes", make_attribute("a", Bytes("\0\xff", 2)));
  show("tensor", make_attribute("a", tensor()));
  show("sparse", make_attribute("a", sparse()));
  show("graph", make_attribute("a", graph()));
  show("type", make_attribute("a", type()));
  show("ints", make_attribute("a", {0}));
  show("floats", make_attribute("a", {1, 0.1, -2.5F}));
  show("strings", make_attribute("a", {"x", std::string("y")}));
  show("tensors", make_attribute("a", {tensor(), tensor()}));
  show("sparses", make_attribute("a", {sparse()}));
  show("graphs", make_attribute("a", {graph()}));
  show("types", make_attribute("a", {type()}));
  show("no_ints", make_attribute("a", std::vector<int>()));
  show("no_floats", make_attribute("a", std::vector<double>()));
  show("no_strings", make_attribute("a", std::vector<std::string>()));
  show("no_tensors", make_attribute("a", ListOf<TensorProto>()));
  show("no_sparses", make_attribute("a", ListOf<SparseTensorProto>()));
  show("no_graphs", make_attribute("a", std::vector<Document<GraphProto>>()));
  show("no_types", make_attribute("a", ListOf<TypeProto>()));
  show("ref", make_attribute_ref("a", AttributeProto::INTS));
  show("renamed_ref",
       make_attribute_ref("a", AttributeProto::FLOAT, {.doc_string = "doc", .ref_attr_name = "b"}));
}

void show_tensors() {
  using Limits = std::numeric_limits<std::int64_t>;
  show("scalar", *make_tensor("", TensorProto::INT32, {}, {0}));
  show("empty", *make_tensor("t", FLOAT, {0, 3}, {}));
  show("int64", *make_tensor("t", TensorProto::INT64, {2}, {Limits::min(), Limits::max()}));
  show("uint64", *make_tensor("t", TensorProto::UINT64, {2}, {1, ~std::uint64_t{0}}));
  show("bools", *make_tensor("t", TensorProto::BOOL, {2}, std::vector<bool>{true, false}));
  show("texts", *make_tensor("t", TensorProto::STRING, {2}, {"é", ""}));
  show("no_texts", *make_tensor("t", TensorProto::STRING, {0}, {}));
  const std::vector<std::complex<float>> complexes = {{1, 2}, {3, -4}};
  show("complex64", *make_tensor("t", TensorProto::COMPLEX64, {2}, complexes));
  show("complex128",
       *make_tensor("t", TensorProto::COMPLEX128, {2}, split_complex_to_pairs(complexes)));
  show("raw", *make_tensor("t", TensorProto::INT4, {3}, Bytes("\x21\x03", 2)));
  show("raw_empty", *make_tensor("t", FLOAT, {0}, Bytes()));
}

void show_containers() {
  const auto sequence = *make_sequence("s", SequenceProto::TENSOR, {tensor(), tensor()});
  const auto map = *make_map("m", TensorProto::INT8, {-1, 0}, sequence);
  const auto optional = *make_optional("o", OptionalProto::TENSOR, tensor());
  show("sequence", sequence);
  show("sequence_undefined", *make_sequence("s", SequenceProto::UNDEFINED, {}));
  show("sequence_sparse", *make_sequence("s", SequenceProto::SPARSE_TENSOR, {sparse()}));
  show("sequence_sequence", *make_sequence("s", SequenceProto::SEQUENCE, {sequence}));
  show("sequence_map", *make_sequence("s", SequenceProto::MAP, {map}));
  show("sequence_optional", *make_sequence("s", SequenceProto::OPTIONAL, {optional}));
  show("map", map);
  show("map_strings", *make_map("m", TensorProto::STRING, {"a", "b"}, sequence));
  show("optional", optional);
  show("optional_undefined", make_optional("o"));
  show("optional_sparse", *make_optional("o", OptionalProto::SPARSE_TENSOR, sparse()));
  show("optional_sequence", *make_optional("o", OptionalProto::SEQUENCE, sequence));
  show("optional_map", *make_optional("o", OptionalProto::MAP, map));
  show("optional_optional", *make_optional("o", OptionalProto::OPTIONAL, optional));
}

void show_types() {
  show("shape_mixed", make_tensor_value_info("v", FLOAT, {"n", 0, unknown_dim, ""}, "doc"));
  show("shape_scalar", make_tensor_value_info("v", FLOAT, scalar_shape));
  show("shape_none", make_tensor_value_info("v", FLOAT, unknown_rank));
  show("shape_denoted",
       make_tensor_type_proto(FLOAT, {Dim("n").denoting("DATA_BATCH"), Dim(3).denoting("")}));
  show("sparse_type", make_sparse_tensor_type_proto(FLOAT, scalar_shape));
  show("sequence_type", make_sequence_type_proto(type()));
  show("optional_type", make_optional_type_proto(type()));
  show("map_type", make_map_type_proto(TensorProto::STRING, type()));
  show("value", make_value_info("v", type(), "doc"));
  show("value_empty", make_empty_tensor_value_info("v"));
  show("value_sparse", make_sparse_tensor_value_info("v", FLOAT, {2, "n"}, "doc"));
  show("value_sequence", make_tensor_sequence_value_info("v", FLOAT, unknown_rank, "doc"));
}

void show_models() {
  const auto full_node =
      make_node("Conv", {"x", "", "w"}, {"y"},
                {{"pads", {1, 1}}, {"group", 1}, {"auto_pad", "VALID"}, {"body", graph()}},
                {.name = "n", .doc_string = "doc", .domain = "", .overload = "o"});
  const auto full_graph = make_graph(
      {full_node, node()}, "", {value("x")}, {}, {tensor()},
      {.doc_string = "doc", .value_info = {value("v")}, .sparse_initializer = {sparse()}});
  const auto function = make_function("d", "f", {"x"}, {"y"}, {node()}, {make_opsetid("", 18)},
                                      {.attributes = {"p"},
                                       .attribute_protos = {{"r", 1}, {"q", 0.5}},
                                       .doc_string = "doc",
                                       .overload = "",
                                       .value_info = {value("x")}});
  auto model =
      make_model(full_graph, {.opset_imports = {make_opsetid("", 18), make_opsetid("d", 1)},
                              .functions = {function},
                              .ir_version = 10,
                              .producer_name = "p",
                              .producer_version = "",
                              .domain = "d",
                              .model_version = 0,
                              .doc_string = "doc"});
  show("node", full_node);
  show("full_graph", full_graph);
  show("function", function);
  show("plain_function", make_function("", "f", {}, {}, {}, {}));
  show("operatorsetid", make_operatorsetid("", 1));
  show("model", model);
  show("default_model", make_model(graph()));
  show("old_model", make_model(graph(), {.opset_imports = {make_opsetid("", 11),
                                                           make_opsetid("ai.onnx.ml", 3)}}));
  show("training", make_training_info(graph(), {{"w", "new_w"}}));
  show("initialized_training", make_training_info(graph(), {}, full_graph, {{"w", "w0"}}));

  set_metadata_props(model, {{"old", "gone"}});
  set_metadata_props(model, {{"b", "1"}, {"a", ""}});
  set_metadata_props(*model->mutable_graph(), std::map<std::string, std::string>{{"k", "v"}});
  show("metadata", model);
  strip_doc_string(model);
  show("stripped", model);
}

void convert_tensors() {
  int data_type = 0;
  for (std::size_t count = 0; std::cin >> data_type >> count;) {
    std::vector<double> values;
    for (std::string word; values.size() < count && std::cin >> word;) {
      values.push_back(std::strtod(word.c_str(), nullptr));
    }
    show("tensor", *make_tensor("t", data_type, {count}, values));
  }
}

void show_dtypes() {
  for (const TensorProto::DataType dtype : get_all_tensor_dtypes()) {
    std::cout << int{dtype} << ' ' << tensor_dtype_to_string(dtype) << ' '
              << tensor_dtype_to_field(dtype) << ' '
              << int{tensor_dtype_to_storage_tensor_dtype(dtype)} << ' '
              << tensor_dtype_to_np_dtype(dtype) << ' '
              << int{np_dtype_to_tensor_dtype(tensor_dtype_to_np_dtype(dtype))} << '\n';
  }
}

void show_versions() {
  std::string domain;
  for (int version = 0; std::cin >> domain >> version;) {
    const auto ir_version = find_min_ir_version_for({make_opsetid(domain, version)});
    std::cout << (ir_version ? *ir_version : 0) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mode = argc == 2 ? argv[1] : "";
  if (mode == "calls") {
    show_attributes();
    show_tensors();
    show_containers();
    show_types();
    show_models();
  } else if (mode == "tensors") {
    convert_tensors();
  } else if (mode == "dtypes") {
    show_dtypes();
  } else if (mode == "versions") {
    show_versions();
  } else {
    return 2;
  }
}
