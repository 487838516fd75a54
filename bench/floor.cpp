// How much of a load is the system's: the cost of mapping a model and decoding nothing, and what
// the state of the heap does to the lead over upb.
#include <cstdio>
#include <filesystem>
#include <set>

#include "contenders.hpp"
#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "sections.hpp"
#include "workloads.hpp"

namespace onnxwire::bench {
namespace {

/// The pages that hold anything but weights, which any reader must look at.
std::vector<double> structure_offsets(const std::string& path) {
  constexpr std::size_t page_size = 4096;
  const MappedFile file(path);
  std::set<std::size_t> offsets;
  std::size_t done = 0;
  const auto structure_until = [&](std::size_t end) {
    for (; done < end; done += page_size - done % page_size)
      offsets.insert(done - done % page_size);
  };
  const auto model = parse(borrow(file.bytes)).value();
  walk<TensorProto>(*model, [&](const TensorProto& tensor) {
    const Result<TensorView> view = view_tensor(tensor);
    const std::string_view weight = view ? view->bytes().value_or("") : "";
    if (weight.size() < page_size) return;
    const auto start = static_cast<std::size_t>(weight.data() - file.bytes.data());
    if (start >= file.bytes.size()) return;
    structure_until(start);
    done = start + weight.size();
  });
  structure_until(file.bytes.size());
  return {offsets.begin(), offsets.end()};
}

double when_malloc_keeps_all(const std::function<void()>& work) {
  make_malloc_keep_all();
  return typical_milliseconds(work);
}

void print_floor(const std::string& path) {
  load_into_page_cache(path);
  const std::vector<double> offsets = in_child([&] { return structure_offsets(path); });
  const auto touch = [&] {
    const MappedFile file(path);
    for (const double offset : offsets)
      static_cast<void>(
          *static_cast<const volatile char*>(&file.bytes[static_cast<std::size_t>(offset)]));
  };
  const auto print_row = [&](const char* when, auto time, int rounds) {
    const std::vector<double> times = take_turns(
        {[&] { return time(touch); }, [&] { return time([&] { load_with_onnxwire(path); }); },
         [&] { return time([&] { load_with_upb(path); }); }},
        rounds);
    std::printf("| %s | %s | %.3f | %.3f | %.3f | %.2fx |\n",
                std::filesystem::path(path).stem().c_str(), when, times[0], times[1], times[2],
                times[2] / times[1]);
  };
  print_row("first in a process", milliseconds_for, 201);
  print_row("repeated", typical_milliseconds, 7);
  print_row("repeated, and malloc keeps all", when_malloc_keeps_all, 7);
}

}  // namespace

void measure_mapping_floor(const Setting& setting) {
  std::printf(
      "\n| model | load, ms | no decoding | onnxwire | upb | upb / onnxwire |\n"
      "| --- | --- | ---: | ---: | ---: | ---: |\n");
  print_floor(workload(setting.folder, "weights"));
  for (const std::string& path : setting.models) print_floor(path);
}

}  // namespace onnxwire::bench
