// How cost grows on inputs that are shaped to be expensive.
#include <cstdio>

#include "measure.hpp"
#include "onnxwire/onnxwire.hpp"
#include "sections.hpp"
#include "support/wire.hpp"

namespace onnxwire::bench {
namespace {

using test::field;
using test::number_field;
using test::repeat;

std::string in_graph(const std::string& fields) { return field(7, fields); }
std::string in_node(const std::string& fields) { return in_graph(field(1, fields)); }

/// As deep as the default limit allows. Each node uses a value of the outermost graph.
std::string deep_subgraphs(std::size_t nodes) {
  std::string graph = repeat(field(1, field(1, "x") + field(4, "Op")), nodes);
  for (int level = 0; level < 32; ++level) graph = field(1, field(5, field(6, graph)));
  return in_graph(field(11, field(1, "x")) + graph);
}

struct Shape {
  const char* name;
  std::string (*make)(std::size_t count);
};

constexpr Shape shapes[] = {
    {"empty attributes", [](std::size_t n) { return in_node(repeat(field(5, ""), n)); }},
    {"merges of one submessage", [](std::size_t n) { return repeat(in_node(field(4, "Op")), n); }},
    {"pieces of one packed field",
     [](std::size_t n) { return in_graph(field(5, repeat(field(5, "\x01"), n))); }},
    {"unknown fields", [](std::size_t n) { return in_graph(repeat(number_field(99, 1), n)); }},
    {"identical names",
     [](std::size_t n) {
       return in_graph(repeat(field(1, field(1, "x") + field(2, "x") + field(3, "x")), n));
     }},
    {"subgraphs side by side",
     [](std::size_t n) { return in_node(field(5, repeat(field(11, field(2, "g")), n))); }},
    {"nodes 32 subgraphs deep", deep_subgraphs},
};

/// Milliseconds for each operation, and then the peak memory.
std::vector<double> measure_shape(const Shape& shape, std::size_t count) {
  const double before = resident_megabytes();
  const std::string input = shape.make(count);
  const LoadOptions options = {.max_memory = std::uint64_t{4} << 30};
  const auto model = parse(borrow(input), options).value();
  const auto twin = parse(borrow(input), options).value();
  const Sink discard = [](std::string_view /*piece*/) { return true; };
  return {
      typical_milliseconds([&] { parse(borrow(input), options).value(); }),
      typical_milliseconds([&] { require(!check(*model).passed(), "finding faults"); }),
      typical_milliseconds([&] {
        print_text(*model, discard).value();
        require(!printable_graph(model->graph()).empty(), "printing");
      }),
      typical_milliseconds([&] { require(diff(*model, *twin)->same(), "finding no difference"); }),
      typical_milliseconds([&] { serialize_to(*model, discard).value(); }),
      peak_resident_megabytes() - before,
  };
}

}  // namespace

void measure_awkward_shapes(const Setting& /*setting*/) {
  std::printf(
      "\n| 200,000 / 2,000,000 | load, ms | check, ms | print, ms | diff, ms | save, ms | peak MB "
      "|\n"
      "| --- | ---: | ---: | ---: | ---: | ---: | ---: |\n");
  for (const Shape& shape : shapes) {
    const auto once = in_child([&] { return measure_shape(shape, 200'000); });
    const auto tenfold = in_child([&] { return measure_shape(shape, 2'000'000); });
    std::printf("| %s |", shape.name);
    for (std::size_t i = 0; i < once.size(); ++i)
      std::printf(" %.1f / %.1f |", once[i], tenfold[i]);
    std::printf("\n");
  }
}

}  // namespace onnxwire::bench
