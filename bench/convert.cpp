// Converting elements, beside numpy and ml_dtypes. Narrowing makes a new array, and widening fills
// one that exists.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "programs.hpp"
#include "sections.hpp"

namespace onnxwire::bench {
namespace {

constexpr std::size_t value_count = 64'000'000;

struct Conversion {
  const char* name;  ///< As numpy spells it.
  TensorProto::DataType type;
  bool narrows;
  int limit = 0;  ///< For an integer type, whose values go from `-limit` to just under `limit`.
};

constexpr Conversion conversions[] = {
    {"float16", TensorProto::FLOAT16, true},
    {"bfloat16", TensorProto::BFLOAT16, true},
    {"float16", TensorProto::FLOAT16, false},
    {"bfloat16", TensorProto::BFLOAT16, false},
    {"int4", TensorProto::INT4, false, 8},
    {"int8", TensorProto::INT8, false, 128},
    {"float8_e4m3fn", TensorProto::FLOAT8E4M3FN, false},
    {"float8_e5m2", TensorProto::FLOAT8E5M2, false},
};

/// Both sides convert these, repeated.
std::vector<float> sample_for(const Conversion& conversion) {
  std::mt19937 random(0);
  std::normal_distribution<float> real;
  std::uniform_int_distribution<int> integer(-conversion.limit, std::max(conversion.limit - 1, 0));
  std::vector<float> values(value_count / 64);
  for (float& value : values)
    value = conversion.limit == 0 ? real(random) : static_cast<float>(integer(random));
  return values;
}

template <class Container>
Container repeated(const Container& sample) {
  Container all;
  all.reserve(64 * sample.size());
  for (int i = 0; i < 64; ++i) all.insert(all.end(), sample.begin(), sample.end());
  return all;
}

double time_ours(const Conversion& conversion) {
  const std::vector<float> sample = sample_for(conversion);
  if (conversion.narrows) {
    const std::vector<float> values = repeated(sample);
    return typical_milliseconds([&] { encode_elements(conversion.type, values).value(); });
  }
  Document<TensorProto> tensor;
  tensor->set_data_type(conversion.type);
  tensor->add_dims(value_count);
  const std::string encoded(encode_elements(conversion.type, sample).value().view());
  tensor->set_raw_data(Bytes(repeated(encoded)));
  const TensorView view = view_tensor(*tensor).value();
  // numpy asks for huge pages for its arrays, so ours gets them too.
  std::vector<float> values;
  values.reserve(value_count);
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(values.data()) %
                           static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  ::madvise(reinterpret_cast<char*>(values.data()) - lead, value_count * sizeof(float),
            MADV_HUGEPAGE);
  values.resize(value_count);
  return typical_milliseconds([&] { view.copy_to(values).value(); });
}

double time_theirs(const Setting& setting, const Conversion& conversion) {
  const std::string path = setting.folder + "/sample.f32";
  const std::vector<float> sample = sample_for(conversion);
  const Bytes bytes = borrow(sample);
  std::ofstream(path, std::ios::binary) << bytes.view();

  const std::string name = conversion.name;
  return python_figure(setting, "convert.py",
                       {conversion.narrows ? "float32" : name,
                        conversion.narrows ? name : "float32", std::to_string(value_count), path});
}

}  // namespace

void compare_converting(const Setting& setting) {
  std::filesystem::create_directories(setting.folder);
  std::printf(
      "\n| convert 64 million values, ms | onnxwire | numpy, ml_dtypes | theirs / onnxwire |\n"
      "| --- | ---: | ---: | ---: |\n");
  for (const Conversion& conversion : conversions) {
    const std::vector<double> times = take_turns(
        {[&] { return time_ours(conversion); }, [&] { return time_theirs(setting, conversion); }},
        3);
    std::printf(
        "| %s to %s | %.1f | %.1f | %.2fx |\n", conversion.narrows ? "float32" : conversion.name,
        conversion.narrows ? conversion.name : "float32", times[0], times[1], times[1] / times[0]);
  }
}

}  // namespace onnxwire::bench
