// Const access that does work on first use, from several threads at once. `tests/run threads` runs
// these under ThreadSanitizer.
#include <algorithm>
#include <atomic>
#include <functional>
#include <numeric>
#include <thread>
#include <vector>

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

/// Gives a summary of what it read. It must not use Catch2, which is for one thread.
using ConstReader = std::function<std::string(const ModelProto&)>;

/// Each reader meets itself and every other on a model that nobody has read yet, and must say what
/// it says alone.
void race_readers(const std::function<Document<ModelProto>()>& fresh,
                  const std::vector<ConstReader>& readers) {
  std::vector<std::string> alone(readers.size());
  std::transform(readers.begin(), readers.end(), alone.begin(),
                 [&](const ConstReader& reader) { return reader(*fresh()); });

  for (std::size_t a = 0; a < readers.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const Document<ModelProto> model = fresh();
      std::atomic<int> ready = 0;
      const auto agrees = [&](std::size_t which) {
        for (++ready; ready < 2;) std::this_thread::yield();
        return readers[which](*model) == alone[which];
      };
      bool other_agrees = false;
      std::thread other([&] { other_agrees = agrees(b); });
      const bool this_agrees = agrees(a);
      other.join();
      INFO("readers " << a << " and " << b);
      CHECK((this_agrees && other_agrees));
    }
  }
}

/// Weights in each typed field, long enough to stay in the input, and a sparse tensor.
Document<ModelProto> model_of_lazy_fields() {
  std::vector<int> values(600);
  std::iota(values.begin(), values.end(), 0);
  auto model = make_model(make_graph({}, "g", {}, {}));
  for (const auto type : {TensorProto::FLOAT, TensorProto::DOUBLE, TensorProto::INT32,
                          TensorProto::INT64, TensorProto::UINT64}) {
    model->mutable_graph()->add_initializer(
        must(make_tensor(enum_name(type), type, {600}, values)));
  }
  model->mutable_graph()->add_sparse_initializer(
      make_sparse_tensor(must(make_tensor("sparse", TensorProto::FLOAT, {600}, values)),
                         must(make_tensor("", TensorProto::INT64, {600}, values)), {1000}));
  return model;
}

std::string sum_of_arrays(const ModelProto& model) {
  double sum = 0;
  const auto add = [&sum](const auto& field) {
    for (const auto value : std::span(field.data(), field.size()))
      sum += static_cast<double>(value);
  };
  walk<TensorProto>(model, [&](const TensorProto& tensor) {
    add(tensor.float_data());
    add(tensor.double_data());
    add(tensor.int32_data());
    add(tensor.int64_data());
    add(tensor.uint64_data());
  });
  return std::to_string(sum);
}

std::string last_values_by_view(const ModelProto& model) {
  std::string said;
  walk<TensorProto>(model, [&](const TensorProto& tensor) {
    const TensorView view = view_tensor(tensor).value();
    std::vector<double> last(1);
    view.copy_to(last, 599).value();
    said += std::to_string(last[0]);
    said += view.share_bytes()->view();
  });
  return said;
}

std::string dense_values(const ModelProto& model) {
  std::string dense(1000 * sizeof(float), '\0');
  view_sparse_tensor(model.graph().sparse_initializer(0))
      ->copy_bytes(dense.data(), dense.size())
      .value();
  return dense;
}

std::vector<ConstReader> all_const_readers(const ModelProto& original) {
  return {
      sum_of_arrays,
      last_values_by_view,
      dense_values,
      [](const ModelProto& model) { return last_values_by_view(*model.clone()); },
      [](const ModelProto& model) {
        return std::string(serialize(model, {.placement = DataPlacement::all_inline})->view());
      },
      [](const ModelProto& model) {
        const auto value = get_field(model.graph().initializer(3), "int64_data", 599);
        return value ? std::to_string(std::get<std::int64_t>(*value)) : value.error().message();
      },
      [&](const ModelProto& model) {
        return std::to_string(diff(model, original)->difference_count) +
               (model == original ? "equal" : "");
      },
      [](const ModelProto& model) {
        return std::to_string(check(model).error_count) + to_string(model, {.shorten_to = 20}) +
               printable_graph(model.graph());
      },
  };
}

TEST_CASE("threads expand packed fields at once", "[threads]") {
  const auto original = model_of_lazy_fields();
  // At one of these two addresses or the other, each field of floats needs an aligned copy.
  const std::string bytes = wire_bytes(*original);
  for (const std::size_t shift : {0U, 1U}) {
    const Bytes shifted = Bytes(std::string(shift, ' ') + bytes).slice(shift, bytes.size());
    race_readers([&] { return must(parse(shifted)); }, all_const_readers(*original));
  }
}

TEST_CASE("threads read through one editor of a packed field", "[threads]") {
  auto model = must(parse(must(serialize(*model_of_lazy_fields()))));
  const auto race = [](auto& editor, const auto& field) {
    const auto sum = [](const auto& list) {
      return std::accumulate(list.begin(), list.end(), 0.0);
    };
    const auto& shared = editor;
    double sums[2] = {};
    std::thread other([&] { sums[0] = sum(shared); });
    sums[1] = sum(field) + sum(shared);
    other.join();
    CHECK((sums[0] == 179700 && sums[1] == 2 * 179700));
    const auto second = shared.begin() + 1;
    CHECK(second == editor.begin() + 1);
  };
  TensorProto& floats = *model->mutable_graph()->mutable_initializer(0);
  race(*floats.mutable_float_data(), floats.float_data());
  TensorProto& integers = *model->mutable_graph()->mutable_initializer(3);
  race(*integers.mutable_int64_data(), integers.int64_data());
}

TEST_CASE("threads open data files at once, mapped, read or resolved", "[threads]") {
  const auto original = model_of_lazy_fields();
  const Scratch scratch;
  const std::string path = scratch / "model.onnx";
  must(save(*original, path, {.placement = DataPlacement::external, .shard_size = 16384}));
  const auto resolver = [&](std::string_view location) -> Result<Bytes> {
    return Bytes(scratch.read(location));
  };
  for (const LoadOptions& options : {LoadOptions(), LoadOptions{.read_into_memory = true},
                                     LoadOptions{.external_data = {.resolver = resolver}}}) {
    race_readers([&] { return must(load(path, options)); }, all_const_readers(*original));
  }
}

TEST_CASE("threads share one view, and save one document", "[threads]") {
  const auto model = must(parse(must(serialize(*model_of_lazy_fields()))));
  const TensorView view = must(view_tensor(model->graph().initializer(3)));
  const Scratch scratch;
  const std::string paths[] = {scratch / "0.onnx", scratch / "1.onnx"};
  std::vector<std::int64_t> pieces[] = {{0}, {0}};
  const auto work = [&](std::size_t which) {
    view.copy_to(pieces[which], 500 + which).value();
    save(*model, paths[which], {.placement = DataPlacement::external}).value();
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  CHECK((pieces[0][0] == 500 && pieces[1][0] == 501));
  for (const std::string& path : paths) CHECK(must(diff(*must(load(path)), *model)).same());
}

}  // namespace
}  // namespace onnxwire::test
