// Every pass over a deep tree, on a small stack.
#include <pthread.h>

#include "base/compiler.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/tensor_model.hpp"

namespace onnxwire::test {
namespace {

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

TEST_CASE("everything works at the highest depth on a 512 KiB stack", "[native]") {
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

TEST_CASE("a tree built too deep gives errors, and no pass overflows the stack", "[native]") {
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
