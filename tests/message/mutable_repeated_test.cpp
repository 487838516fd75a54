// Editing numbers that loading left in the input.
#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "support/models.hpp"

namespace onnxwire::test {
namespace {

/// Every way to find the first element must give one address, whichever is asked first.
template <class T>
void check_ways_to_first(MutableRepeated<T>* (TensorProto::*editor)()) {
  using Field = MutableRepeated<T>;
  constexpr std::ptrdiff_t count = 3000;
  const std::function<const T*(Field&)> ways[] = {
      [](Field& f) { return f.begin(); },
      [](Field& f) { return f.end() - count; },
      [](Field& f) { return f.cbegin(); },
      [](Field& f) { return f.cend() - count; },
      [](Field& f) { return f.data(); },
      [](Field& f) { return f.mutable_data(); },
      [](Field& f) { return f.rend().base(); },
      [](Field& f) { return &f[0]; },
      [](Field& f) { return &f.Get(0); },
      [](Field& f) { return std::cbegin(f); },
      [](Field& f) { return std::crend(f).base(); },
      [](Field& f) { return &std::as_const(f).at(0); },
      [](Field& f) { return &std::as_const(f).front(); },
  };
  std::vector<T> values(count);
  std::iota(values.begin(), values.end(), T{0});
  Document<TensorProto> built;
  ((*built).*editor)()->assign(values);
  const Bytes bytes = must(serialize(*built));
  values.erase(values.begin() + 2, values.end());

  for (const auto& way : ways) {
    INFO("way " << &way - ways);
    auto tensor = must(parse<TensorProto>(bytes));
    Field& field = *((*tensor).*editor)();
    const T* first = way(field);
    for (const auto& other : ways) REQUIRE(other(field) == first);
    CHECK(field.erase(first + 2, field.end()) == first + 2);
    CHECK(std::equal(field.begin(), field.end(), values.begin(), values.end()));
  }
}

TEST_CASE("an editor's iterators and pointers agree, in whatever order they are taken") {
  check_ways_to_first(&TensorProto::mutable_float_data);
  check_ways_to_first(&TensorProto::mutable_double_data);
  check_ways_to_first(&TensorProto::mutable_int32_data);
  check_ways_to_first(&TensorProto::mutable_int64_data);
  check_ways_to_first(&TensorProto::mutable_uint64_data);
}

TEST_CASE("erase takes the iterators of the field's view") {
  Document<TensorProto> built;
  for (int i = 0; i < 3000; ++i) built->add_int64_data(i);
  auto tensor = must(parse<TensorProto>(must(serialize(*built))));
  tensor->mutable_int64_data()->erase(tensor->int64_data().begin(), tensor->int64_data().end() - 1);
  REQUIRE(tensor->int64_data_size() == 1);
  CHECK(tensor->int64_data(0) == 2999);
}

TEST_CASE("a field without numbers has no array") {
  const Document<TensorProto> tensor;
  CHECK(tensor->dims().data() == nullptr);
  CHECK(tensor->float_data().data() == nullptr);
}

}  // namespace
}  // namespace onnxwire::test
