#include <bit>
#include <cstdio>
#include <memory>
#include <vector>

#include "c/support.hpp"
#include "onnxwire/dlpack.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("C reads, converts and replaces a tensor's elements") {
  const CDocument tensor(*from_text<TensorProto>("dims: 2 data_type: 5 int32_data: [-2, 300]"));
  CHECK(take_bytes(result_of<onnxwire_buffer*>(onnxwire_tensor_bytes, tensor.root())) ==
        "\xfe\xff\x2c\x01");
  double wide[2] = {};
  succeeds(onnxwire_tensor_copy, tensor.root(), ONNXWIRE_TENSOR_DOUBLE, wide, 2U);
  CHECK((wide[0] == -2 && wide[1] == 300));
  fails(wrong_call, "2", onnxwire_tensor_copy, tensor.root(), ONNXWIRE_TENSOR_DOUBLE, wide, 1U);
  fails(wrong_call, "type 22", onnxwire_tensor_copy, tensor.root(), ONNXWIRE_TENSOR_INT4, wide, 2U);
  fails(wrong_call, "NULL", onnxwire_tensor_copy, tensor.root(), 1, nullptr, 2U);

  fails(ONNXWIRE_ERROR_INVALID_TENSOR, "4 bytes", onnxwire_tensor_set_bytes, tensor.root(), "a",
        1U);
  succeeds(onnxwire_tensor_set_bytes, tensor.root(), "abcd", 4U);
  CHECK(serialized(tensor.root()) ==
        wire_bytes(from_text<TensorProto>(R"(dims: 2 data_type: 5 raw_data: "abcd")")));
}

TEST_CASE("C streams the weights of a model in an archive, whose data a resolver supplies") {
  const std::string inner = wire_bytes(from_text<ModelProto>(R"(graph {
    initializer { dims: 4 data_type: 2 raw_data: "wxyz" }
    initializer { dims: 3 data_type: 2 data_location: EXTERNAL
                  external_data { key: "location" value: "./w.bin" }
                  external_data { key: "offset" value: "1" } }
    initializer { dims: 3 data_type: 2 data_location: EXTERNAL
                  external_data { key: "location" value: "other" } } })"));
  const Scratch scratch;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> archive(
      std::fopen(scratch.write("a.apk", "head" + inner + "tail").c_str(), "rb"), std::fclose);
  char data[] = "abcd";
  onnxwire_load_options options = {};
  options.resolver_context = data;
  options.resolver = [](void* context, const char* location, onnxwire_string* contents) {
    *contents = onnxwire_str(static_cast<const char*>(context));
    return std::string_view(location) == "w.bin";
  };
  CDocument model;
  succeeds(onnxwire_load_descriptor_range, fileno(archive.get()), 4U, inner.size(), &options,
           &model.handle);
  const auto weight = [](const CDocument& document, std::size_t index) {
    const auto graph = result_of<onnxwire_graph>(onnxwire_model_graph, document.root());
    return result_of<onnxwire_tensor>(onnxwire_graph_initializer, graph.message, index).message;
  };
  using View = std::unique_ptr<onnxwire_view, void (*)(onnxwire_view*)>;
  const View outer(result_of<onnxwire_view*>(onnxwire_tensor_view, weight(model, 1)),
                   onnxwire_view_free);
  onnxwire_view* missing = nullptr;
  fails(ONNXWIRE_ERROR_EXTERNAL_DATA, "resolver", onnxwire_tensor_view, weight(model, 2), &missing);

  char part[3] = {};
  CHECK(onnxwire_view_size(outer.get()) == 3);
  onnxwire_view_prefetch(outer.get());
  succeeds(onnxwire_view_read, outer.get(), 1U, part, 2U);
  onnxwire_view_release_pages(outer.get());
  CHECK(std::string(part) == "cd");
  fails(wrong_call, "offset 2", onnxwire_view_read, outer.get(), 2U, part, 2U);

  onnxwire_buffer* path = nullptr;
  std::uint64_t offset = 0;
  fails(ONNXWIRE_ERROR_NOT_FOUND, "no file", onnxwire_view_file_position, outer.get(), &path,
        &offset);

  CDocument by_path;
  succeeds(onnxwire_load_path, scratch.write("m.onnx", inner).c_str(), nullptr, &by_path.handle);
  const View own(result_of<onnxwire_view*>(onnxwire_tensor_view, weight(by_path, 0)),
                 onnxwire_view_free);
  succeeds(onnxwire_view_file_position, own.get(), &path, &offset);
  CHECK(std::string_view(onnxwire_buffer_bytes(path).data).ends_with("m.onnx"));
  onnxwire_buffer_free(path);
  CHECK(offset == inner.find("wxyz"));
  CHECK(onnxwire_element_bits(ONNXWIRE_TENSOR_INT4) == 4);
  CHECK(onnxwire_element_bits(-1) == 0);
}

// The resolver took the place of the last reserved words.
static_assert(sizeof(onnxwire_load_options) - offsetof(onnxwire_load_options, reserved) == 64);

// tests/reference/dlpack_test.cpp holds the layouts and type codes to DLPack's own header.
TEST_CASE("a tensor that is lent as DLPack is an aligned array, which outlives its document") {
  std::vector<float> values(std::size_t{512} * 512);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
  const Bytes raw = must(encode_elements(TensorProto::FLOAT, values));
  const Scratch scratch;
  std::size_t shared = 0;
  for (const std::string name : {"", "a", "ab", "abc"}) {
    const std::string path = scratch.write(
        name + ".pb", wire_bytes(must(make_tensor(name, TensorProto::FLOAT, {512, 512}, raw))));
    dlpack::Versioned* lent = nullptr;
    const void* in_file = nullptr;
    {
      onnxwire_load_options options = {};
      options.type = "TensorProto";
      CDocument tensor;
      succeeds(onnxwire_load_path, path.c_str(), &options, &tensor.handle);
      in_file = result_of<onnxwire_string>(onnxwire_get_string, tensor.root(), "raw_data", 0U).data;
      lent = reinterpret_cast<dlpack::Versioned*>(
          result_of<DLManagedTensorVersioned*>(onnxwire_tensor_to_dlpack_versioned, tensor.root()));
    }
    const auto* elements = static_cast<const float*>(lent->array.data);
    REQUIRE(reinterpret_cast<std::uintptr_t>(elements) % alignof(float) == 0);
    CHECK(std::equal(values.begin(), values.end(), elements));
    CHECK(lent->flags == (elements == in_file ? 1U : 3U));
    shared += elements == in_file ? 1 : 0;
    lent->deleter(lent);
  }
  CHECK(shared == (std::endian::native == std::endian::little ? 1 : 0));
}

TEST_CASE("C shares the weights of memory that it borrows") {
  const std::string bytes =
      wire_bytes(must(make_tensor("", TensorProto::UINT8, {4096}, Bytes(std::string(4096, 'w')))));
  onnxwire_load_options options = {};
  options.type = "TensorProto";
  options.borrow = true;
  CDocument tensor;
  succeeds(onnxwire_load_memory, bytes.data(), bytes.size(), &options, &tensor.handle);
  const char* const in_memory = bytes.data() + bytes.find("wwww");

  auto* const buffer = result_of<onnxwire_buffer*>(onnxwire_tensor_bytes, tensor.root());
  CHECK(onnxwire_buffer_bytes(buffer).data == in_memory);
  onnxwire_buffer_free(buffer);
  auto* const lent = reinterpret_cast<dlpack::Unversioned*>(
      result_of<DLManagedTensor*>(onnxwire_tensor_to_dlpack, tensor.root()));
  CHECK(lent->array.data == in_memory);
  lent->deleter(lent);
}

TEST_CASE("DLPack is refused for strings and for faulty tensors") {
  DLManagedTensor* lent = nullptr;
  const CDocument strings(*from_text<TensorProto>(R"(data_type: 8 string_data: "a")"));
  fails(wrong_call, "STRING", onnxwire_tensor_to_dlpack, strings.root(), &lent);
  const CDocument cut(*from_text<TensorProto>(R"(dims: 9 data_type: 1 raw_data: "abcd")"));
  fails(ONNXWIRE_ERROR_INVALID_TENSOR, "36", onnxwire_tensor_to_dlpack, cut.root(), &lent);
  CHECK(lent == nullptr);
}

}  // namespace
}  // namespace onnxwire::test
