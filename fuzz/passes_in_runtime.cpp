#include "passes_in_runtime.hpp"

#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "onnxwire/check.hpp"
#include "onnxwire/edit.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/onnxwire.hpp"
#include "random_graph.hpp"

/// ONNX Runtime never frees what it learns of the processor.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:cpuinfo_"; }

namespace onnxwire::fuzz {
namespace {

struct Array {
  std::vector<std::int64_t> dims;
  std::vector<double> numbers;
  std::int32_t type = TensorProto::FLOAT;
};
using Arrays = std::vector<Array>;

std::size_t count_in(std::span<const std::int64_t> dims) {
  return static_cast<std::size_t>(
      std::accumulate(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies<>()));
}

bool any_is_empty(const Arrays& arrays) {
  return std::any_of(arrays.begin(), arrays.end(),
                     [](const Array& one) { return one.numbers.empty(); });
}

/// Its members throw if the runtime refuses.
class Runtime {
 public:
  explicit Runtime(const ModelProto& model) {
    static const Ort::Env& environment = *new Ort::Env(ORT_LOGGING_LEVEL_FATAL);
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1)
        .SetGraphOptimizationLevel(ORT_DISABLE_ALL)
        .SetLogSeverityLevel(4);
    options.DisableCpuMemArena();
    const Bytes bytes = serialize(model).value();
    session_ = Ort::Session(environment, bytes.data(), bytes.size(), options);
    for (const ValueInfoProto& output : model.graph().output())
      outputs_.emplace_back(output.name());
  }

  Arrays run(const Arrays& inputs) {
    const char* const input_names[] = {"x", "y", "image"};
    std::vector<Ort::Value> given;
    for (const Array& input : inputs) {
      given.push_back(Ort::Value::CreateTensor<float>(Ort::AllocatorWithDefaultOptions(),
                                                      input.dims.data(), input.dims.size()));
      std::transform(input.numbers.begin(), input.numbers.end(),
                     given.back().GetTensorMutableData<float>(),
                     [](double number) { return static_cast<float>(number); });
    }
    std::vector<const char*> names;
    for (const std::string& name : outputs_) names.push_back(name.c_str());
    Arrays results;
    for (const Ort::Value& value :
         session_.Run({}, input_names, given.data(), given.size(), names.data(), names.size())) {
      const auto info = value.GetTensorTypeAndShapeInfo();
      const Bytes bytes(value.GetTensorRawData(), value.GetTensorSizeInBytes());
      const auto tensor = make_tensor("", info.GetElementType(), info.GetShape(), bytes).value();
      results.push_back({info.GetShape(), view_tensor(tensor)->to_vector<double>().value(),
                         info.GetElementType()});
    }
    return results;
  }

 private:
  Ort::Session session_{nullptr};
  std::vector<std::string> outputs_;
};

/// Even dimensions of one name get different sizes at times, as the runtime allows that.
Arrays random_inputs(const ModelProto& model, const test::Choose& choose, bool is_one_sample) {
  constexpr std::int64_t sizes[] = {3, 3, 3, 1, 2, 5, 0};
  std::map<std::string_view, std::int64_t> named = {{"batch", is_one_sample ? 1 : sizes[choose(7)]},
                                                    {"length", sizes[choose(7)]},
                                                    {"height", 5 - sizes[choose(7)] % 3}};
  Arrays inputs;
  for (const ValueInfoProto& input : model.graph().input()) {
    Array& array = inputs.emplace_back();
    for (const auto& dim : input.type().tensor_type().shape().dim())
      array.dims.push_back(dim.has_dim_value() ? dim.dim_value() : named[dim.dim_param()]);
    for (std::size_t i = 0; i < count_in(array.dims); ++i)
      array.numbers.push_back(static_cast<double>((i * 7 + inputs.size()) % 13) / 4 - 1);
    if (!is_one_sample && choose(8) == 7) named["length"] = sizes[choose(7)];
  }
  return inputs;
}

/// Empty if they agree. Without `compares_numbers`, only types and shapes count.
std::string difference(const Array& wanted, const Array& got, bool compares_numbers) {
  if (wanted.type != got.type || wanted.dims != got.dims) return "a type or a shape differs";
  double largest = 1;
  for (const double number : wanted.numbers) {
    if (!(std::abs(number) < 1e6)) return {};
    largest = std::max(largest, std::abs(number));
  }
  for (std::size_t i = 0; compares_numbers && i < wanted.numbers.size(); ++i) {
    if (!(std::abs(wanted.numbers[i] - got.numbers[i]) <= 1e-3 * largest))
      return concat({"element ", i, " differs"});
  }
  return {};
}

Array joined(const Array& a, const Array& b, std::size_t axis) {
  Array both = {a.dims, {}, a.type};
  both.dims[axis] *= 2;
  const std::size_t run = count_in(std::span(a.dims).subspan(axis));
  for (std::size_t at = 0; at < a.numbers.size(); at += run) {
    for (const Array* part : {&a, &b})
      std::copy_n(&part->numbers[at], run, std::back_inserter(both.numbers));
  }
  return both;
}

class PassTrial {
 public:
  explicit PassTrial(const test::Choose& choose)
      : choose_(choose), original_(random_graph(choose)), model_(original_->clone()) {}

  test::EditOutcome run() {
    try {
      runtime_.emplace(original_);
    } catch (const Ort::Exception&) {
      return outcome_;
    }
    for (int i = 0; i < 4; ++i) add_run(random_inputs(original_, choose_, i == 0));
    for (std::size_t left = 1 + choose_(3); left > 0 && !runs_.empty() && is_going_; --left)
      try_pass();
    return outcome_;
  }

 private:
  bool add_run(const Arrays& inputs) {
    try {
      runs_.emplace_back(inputs, runtime_->run(inputs));
    } catch (const Ort::Exception&) {
      return false;
    }
    return true;
  }

  void try_pass() {
    const Document<ModelProto> before = model_->clone();
    const std::size_t kind = choose_(8);
    const auto opset = static_cast<std::int64_t>(9 + choose_(15));
    const bool is_batch = kind == 7 && runs_[0].first[0].dims[0] <= 2;
    const std::int64_t samples = 2 * runs_[0].first[0].dims[0];
    const char* const name = is_batch    ? "set_batch"
                             : kind == 6 ? "compute_in"
                             : kind > 3  ? "set_opset"
                                         : "simplify";
    const Result<PassReport> report =
        is_batch
            ? set_batch(model_, samples == 0 || choose_(2) == 0 ? Dim("samples") : Dim(samples))
        : kind == 6 ? compute_in(model_, TensorProto::FLOAT16)
        : kind > 3  ? set_opset(model_, opset)
                    : simplify(model_);
    compares_numbers_ = compares_numbers_ && kind != 6;
    std::string fault;
    if (!report) {
      ++outcome_.refused[name];
      if (*model_ != *before) fault = "a refusal changed the model";
      if (kind <= 3 || kind == 6) fault = report.error().message();
    } else if (const CheckReport checked = check(model_); !checked.passed()) {
      fault = checked.findings[0].message;
    } else {
      fault = compare(name, is_batch);
    }
    if (fault.empty()) return;
    is_going_ = false;
    outcome_.broken_promise = concat({name, ": ", fault, "\n", to_onnx_syntax(before).value(),
                                      "\nbecame\n", to_onnx_syntax(model_).value()});
  }

  std::string compare(const char* name, bool is_batch) {
    is_going_ = !is_batch;
    std::string sizes;
    try {
      Runtime edited(model_);
      if (is_batch) return compare_samples(edited);
      for (const auto& [inputs, wanted] : runs_) {
        sizes = concat({" at ", inputs[0].dims[0], ", ", inputs[0].dims[1], ", ", inputs[1].dims[1],
                        ", ", inputs[2].dims[2]});
        const Arrays got = edited.run(inputs);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
          // The runtime leaves parts of a result unwritten if an input is empty.
          const bool is_sizes = wanted[i].type == TensorProto::INT64 && wanted[i].dims.size() < 2;
          const std::string fault = difference(
              wanted[i], got[i], compares_numbers_ && (is_sizes || !any_is_empty(inputs)));
          if (!fault.empty()) return concat({"in output ", i, sizes, ", ", fault});
        }
      }
    } catch (const Ort::Exception& error) {
      is_going_ = false;
      return error.GetOrtErrorCode() == ORT_NOT_IMPLEMENTED ? "" : error.what() + sizes;
    }
    ++outcome_.done[name];
    return {};
  }

  /// Two batches of the original make one of the result.
  std::string compare_samples(Runtime& edited) {
    const auto [first, first_results] = runs_[0];
    const bool was_open =
        original_->graph().input(0).type().tensor_type().shape().dim(0).has_dim_param();
    if (any_is_empty(first) || (was_open && first[0].dims[0] != 1)) return {};
    Arrays second = first, both;
    for (Array& input : second) std::reverse(input.numbers.begin(), input.numbers.end());
    if (!add_run(second)) return {};
    for (std::size_t i = 0; i < first.size(); ++i) both.push_back(joined(first[i], second[i], 0));
    const Arrays got = edited.run(both);
    for (std::size_t i = 0; i < got.size(); ++i) {
      const Array &a = first_results[i], &b = runs_.back().second[i];
      if (a.dims != b.dims || a.dims.size() != got[i].dims.size()) return "a rank differs";
      const auto axis = static_cast<std::size_t>(
          std::mismatch(a.dims.begin(), a.dims.end(), got[i].dims.begin()).first - a.dims.begin());
      const std::string fault =
          axis < a.dims.size()
              ? difference(joined(a, b, axis), got[i], compares_numbers_)
              : difference(a, got[i], compares_numbers_) + difference(b, got[i], compares_numbers_);
      if (!fault.empty()) return concat({"in output ", i, ", ", fault});
    }
    ++outcome_.done["set_batch"];
    return {};
  }

  const test::Choose& choose_;
  Document<ModelProto> original_, model_;
  std::optional<Runtime> runtime_;
  std::vector<std::pair<Arrays, Arrays>> runs_;  // The original's inputs and outputs.
  test::EditOutcome outcome_;
  bool compares_numbers_ = true, is_going_ = true;
};

}  // namespace

test::EditOutcome try_passes_in_runtime(const test::Choose& choose) {
  return PassTrial(choose).run();
}

}  // namespace onnxwire::fuzz
