// Gives ONNX Runtime a graph without its weights, and pointers to them in onnxwire's mapping.
//
//   onnxruntime_zero_copy MODEL            checks that the outputs equal those of its own load
//   onnxruntime_zero_copy --measure MODEL  prints start-up time and memory both ways (Linux)
//
// MODEL takes and gives float tensors. Save it with `.align = 64`, or its weights are copied.
#include <onnxruntime_cxx_api.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <onnxwire/onnxwire.hpp>
#include <optional>
#include <string>
#include <vector>

namespace {

using onnxwire::TensorProto;

/// The tensor's elements where they lie in the file, if ONNX Runtime can use them there.
std::optional<Ort::Value> value_in_place(const TensorProto& tensor) {
  // Shape inference reads small tensors, and only from the graph itself.
  constexpr std::size_t smallest = 1024;
  constexpr std::uintptr_t alignment = 64;

  const onnxwire::TensorView view = onnxwire::view_tensor(tensor).value();
  const std::string_view bytes = view.bytes().value_or("");
  if (bytes.size() < smallest || reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment != 0) {
    return std::nullopt;
  }
  // The interface has no const, but initializers are only read.
  return Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault),
                                  const_cast<char*>(bytes.data()), bytes.size(), view.dims().data(),
                                  view.dims().size(),
                                  static_cast<ONNXTensorElementDataType>(tensor.data_type()));
}

/// ONNX Runtime replaces only tensors that claim to be external. It never opens this location.
void drop_data(TensorProto& tensor) {
  tensor.clear_raw_data();
  tensor.clear_float_data();
  tensor.clear_double_data();
  tensor.clear_external_data();
  tensor.set_data_location(TensorProto::EXTERNAL);
  onnxwire::StringStringEntryProto& location = *tensor.add_external_data();
  location.set_key("location");
  location.set_value("lent");
}

/// Graph optimisations and pre-packing, both on by default, rewrite weights into private memory.
Ort::SessionOptions session_options(bool optimise) {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  if (!optimise) {
    options.SetGraphOptimizationLevel(ORT_DISABLE_ALL);
    options.AddConfigEntry("session.disable_prepacking", "1");
  }
  return options;
}

/// A session and what it points into, in the order that keeps each alive for the next.
struct Runtime {
  onnxwire::Document<onnxwire::ModelProto> model;
  std::vector<Ort::Value> weights;
  Ort::Session session{nullptr};
};

Runtime start_from_file(const Ort::Env& env, const char* path, bool optimise) {
  Runtime runtime;
  runtime.session = Ort::Session(env, path, session_options(optimise));
  return runtime;
}

Runtime start_from_mapping(const Ort::Env& env, const char* path, bool optimise) {
  Runtime runtime;
  runtime.model = onnxwire::load(path).value();
  std::vector<std::string> names;
  for (TensorProto& tensor : *runtime.model->mutable_graph()->mutable_initializer()) {
    std::optional<Ort::Value> value = value_in_place(tensor);
    if (!value) continue;
    names.emplace_back(tensor.name());
    runtime.weights.push_back(*std::move(value));
    drop_data(tensor);
  }

  Ort::SessionOptions options = session_options(optimise);
  if (!optimise) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      options.AddInitializer(names[i].c_str(), runtime.weights[i]);  // Used where they are.
    }
  } else if (!names.empty()) {
    options.AddExternalInitializers(names, runtime.weights);  // Copied, for optimisers to rewrite.
  }
  const onnxwire::Bytes graph = onnxwire::serialize(runtime.model).value();
  runtime.session = Ort::Session(env, graph.data(), graph.size(), options);
  return runtime;
}

/// All outputs, joined, for fixed inputs whose free dimensions are 1.
std::vector<float> run(Ort::Session& session) {
  const Ort::AllocatorWithDefaultOptions allocator;
  Ort::IoBinding binding(session);
  const std::vector<std::string> inputs = session.GetInputNames();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    auto shape = session.GetInputTypeInfo(i).GetTensorTypeAndShapeInfo().GetShape();
    for (std::int64_t& dim : shape) dim = dim < 0 ? 1 : dim;
    Ort::Value input = Ort::Value::CreateTensor<float>(allocator, shape.data(), shape.size());
    const std::size_t count = input.GetTensorTypeAndShapeInfo().GetElementCount();
    auto* values = input.GetTensorMutableData<float>();
    for (std::size_t j = 0; j < count; ++j) values[j] = static_cast<float>(j % 13) / 13;
    binding.BindInput(inputs[i].c_str(), input);
  }
  for (const std::string& name : session.GetOutputNames()) {
    binding.BindOutput(name.c_str(), allocator.GetInfo());
  }
  session.Run(Ort::RunOptions(), binding);

  std::vector<float> joined;
  for (const Ort::Value& output : binding.GetOutputValues()) {
    const auto* values = output.GetTensorData<float>();
    joined.insert(joined.end(), values,
                  values + output.GetTensorTypeAndShapeInfo().GetElementCount());
  }
  return joined;
}

int compare(const char* path) {
  const Ort::Env env;
  bool all_equal = true;
  for (const bool optimise : {true, false}) {
    Runtime own = start_from_file(env, path, optimise);
    Runtime lent = start_from_mapping(env, path, optimise);
    const std::vector<float> expected = run(own.session);
    const bool equal = run(lent.session) == expected;
    std::printf("optimisation %s: %zu tensors lent, %zu outputs %s\n", optimise ? "on" : "off",
                lent.weights.size(), expected.size(), equal ? "equal" : "DIFFERENT");
    all_equal = all_equal && equal;
  }
  return all_equal ? 0 : 1;
}

/// A line of /proc/self/status.
long mebibytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  long kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kibibytes;
  }
  return kibibytes / 1024;
}

template <class Action>
double milliseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void measure_one(const char* path, bool mapped, bool optimise) {
  const Ort::Env env;
  const auto start = mapped ? start_from_mapping : start_from_file;
  Runtime runtime;
  const double start_up = milliseconds([&] { runtime = start(env, path, optimise); });
  const double first_run = milliseconds([&] { run(runtime.session); });
  const double next_run = milliseconds([&] { run(runtime.session); });
  std::printf("| %s | %s | %.0f ms | %.0f ms | %.0f ms | %ld MiB | %ld MiB |\n",
              mapped ? "onnxwire" : "ONNX Runtime", optimise ? "on" : "off", start_up, first_run,
              next_run, mebibytes("RssAnon:"), mebibytes("VmHWM:"));
}

/// Each way gets a process, so that none inherits another's memory.
int measure(const char* path) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::puts(
      "| loaded by | optimisation | start-up | first run | next run | private | peak resident |");
  std::puts("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
  for (const bool optimise : {true, false}) {
    for (const bool mapped : {false, true}) {
      if (fork() == 0) {
        measure_one(path, mapped, optimise);
        _exit(0);
      }
      if (int status = 0; wait(&status) < 0 || status != 0) return 1;
    }
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2) return compare(argv[1]);
  if (argc == 3 && std::string_view(argv[1]) == "--measure") return measure(argv[2]);
  std::fputs("usage: onnxruntime_zero_copy [--measure] MODEL\n", stderr);
  return 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
