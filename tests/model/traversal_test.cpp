// Passes over whole trees: walk, diff, and all of them on a small stack.
#include <pthread.h>

#include "base/compiler.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("a walk finds every tensor, node and graph in file order, with its path") {
  const auto model = model_with_tensors_everywhere();
  CHECK(tensor_names(*model, [](const TensorProto& /*tensor*/) { return true; }) == "abcdefghijk");
  std::string paths;
  const auto note = [&](const Message& /*message*/, const FieldPath& path) {
    paths += path.string() + " ";
  };
  walk<GraphProto>(*model, note);
  walk<NodeProto>(*model, note);
  CHECK(paths ==
        "graph graph.node[0].attribute[1].g training_info[0].initialization "
        "training_info[0].algorithm graph.node[0] functions[0].node[0] ");
}

TEST_CASE("a visitor can end a walk, and keeps its state") {
  const auto model = model_with_tensors_everywhere();
  struct {
    std::string names;
    bool operator()(const TensorProto& tensor) { return names.append(tensor.name()).size() != 3; }
  } first_three;
  CHECK_FALSE(walk<TensorProto>(*model, first_three));
  CHECK(first_three.names == "abc");
  CHECK(walk<TensorProto>(*model, first_three));

  const auto refuse_from = [&](std::string_view name) {
    return walk<TensorProto>(*model, [&](const TensorProto& tensor) -> Result<void> {
      if (tensor.name() < name) return {};
      return Error(ErrorCode::invalid_model, "refused " + std::string(tensor.name()));
    });
  };
  check_fails(refuse_from("d"), ErrorCode::invalid_model, "refused d");
  CHECK(refuse_from("z").has_value());
}

TEST_CASE("initializers are found by name") {
  const auto graph = from_text<GraphProto>(
      "initializer [{ name: 'b' }, { name: 'a' }, { name: 'b' }] sparse_initializer { values { "
      "name: 's' } }");
  const InitializerIndex index(*graph);
  CHECK((index.find("a") == &graph->initializer(1) && index.find("b") == &graph->initializer(2)));
  CHECK((index.find("s") == nullptr && index.find("") == nullptr));
  CHECK((index.find_sparse("s") == &graph->sparse_initializer(0)));
}

std::string differences(const char* a, const char* b) {
  std::string lines;
  for (const auto& [path, description] :
       must(diff(*from_text<GraphProto>(a), *from_text<GraphProto>(b))).differences) {
    lines.append(path).append(": ").append(description).append("\n");
  }
  return lines;
}

TEST_CASE("diff lists differences by field path") {
  CHECK(differences("node { op_type: 'Add' input: 'x' attribute { f: 0.1 type: FLOAT } } name: ''",
                    "node { op_type: 'Mul' input: ['x', 'y'] attribute { f: 0.2 type: INT } 99: 1 "
                    "} node {}") ==
        "node[1]: absent != present\n"
        "node[0].input[1]: absent != 'y'\n"
        "node[0].op_type: 'Add' != 'Mul'\n"
        "node[0].attribute[0].f: 0.1 != 0.2\n"
        "node[0].attribute[0].type: FLOAT != INT\n"
        "node[0]: the unknown fields differ\n"
        "name: '' != absent\n");
}

TEST_CASE("diff compares tensors by content") {
  const char* typed = "initializer { name: 'w' data_type: 22 dims: 3 int32_data: [0x21, 0x03] }";
  CHECK(
      differences(typed, R"(initializer { name: 'w' data_type: 22 dims: 3 raw_data: '\x21\xf3' })")
          .empty());
  CHECK(differences(typed,
                    R"(initializer { name: 'w' data_type: 22 dims: 3 raw_data: '\x11\x04' })") ==
        "initializer[0]: tensor 'w' differs in 2 of 3 elements, first at 1\n");
  CHECK(differences("initializer { raw_data: 'a' }", "initializer { raw_data: 'b' }") ==
        "initializer[0].raw_data: 'a' != 'b'\n");
  check_fails(diff(*external_model("w.data"), *external_model("w.data")), ErrorCode::external_data,
              "w.data");
}

/// Graphs within graphs, down to a tensor that is `levels` below the model.
Document<ModelProto> nested_model(int levels) {
  auto model = from_text("ir_version: 10 opset_import { version: 21 }");
  GraphProto* graph = model->mutable_graph();
  for (int level = 2; level < levels; level += 3)
    graph = graph->add_node()->add_attribute()->mutable_g();
  graph->add_initializer(*from_text<TensorProto>("data_type: 1 float_data: 1"));
  return model;
}

/// Frames are far larger under AddressSanitizer, and on s390x, where each has 160 bytes for saving
/// registers. Only other builds hold the promise.
void on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
#if defined(ONNXWIRE_ADDRESS_SANITIZER)
  REQUIRE(pthread_attr_setstacksize(&attributes, 8 << 20) == 0);
#elif defined(__s390x__)
  REQUIRE(pthread_attr_setstacksize(&attributes, 1 << 20) == 0);
#else
  REQUIRE(pthread_attr_setstacksize(&attributes, 512 << 10) == 0);
#endif
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, start, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

TEST_CASE("everything works at the highest depth on a 512 KiB stack") {
  constexpr int depth = highest_max_depth;
  const auto model = nested_model(depth);
  int passed = 0;
  on_small_stack([&] {
    const auto loaded = parse(*serialize(*model, {.threshold = 1, .align = 8, .max_depth = depth}),
                              {.max_depth = depth})
                            .value();
    passed += diff(*loaded, *model, {.max_depth = depth})->same() ? 1 : 0;
    passed +=
        *parse_text(to_string(*model, {.max_depth = depth}), {.max_depth = depth}).value() == *model
            ? 1
            : 0;
    passed += check(*model, {.max_depth = depth}).error_count > 100 ? 1 : 0;
    const Bytes plain = *serialize(*model, {.max_depth = depth});
    passed += parse(plain.slice(0, plain.size() - 6), {.max_depth = depth}).error().code() ==
                      ErrorCode::truncated
                  ? 1
                  : 0;
  });
  CHECK(passed == 4);
}

TEST_CASE("a tree built too deep gives errors, and no pass overflows the stack") {
  const auto model = nested_model(60'002);
  std::vector<ErrorCode> codes;
  int passed = 0;
  on_small_stack([&] {
    const Sink discard = [](std::string_view /*piece*/) { return true; };
    codes = {serialize(*model).error().code(),
             serialize(*model, {.threshold = 1, .align = 8}).error().code(),
             diff(*model, *model).error().code(), print_text(*model, discard).error().code()};
    passed += contains(check(*model).findings[0].message, "max_depth") ? 1 : 0;
    passed += *model->clone() == *model && !printable_graph(model->graph()).empty() ? 1 : 0;
    walk<TensorProto>(*model, [&](const TensorProto& /*tensor*/) { ++passed; });
  });
  CHECK(codes == std::vector(4, ErrorCode::too_deep));
  CHECK(passed == 3);
}

}  // namespace
}  // namespace onnxwire::test
