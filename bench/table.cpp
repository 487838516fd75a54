#include "table.hpp"

#include <algorithm>
#include <cstdio>

#include "measure.hpp"

namespace onnxwire::bench {
namespace {

Trial serializing_what(const std::function<std::unique_ptr<Loaded>(const Contender&)>& prepare,
                       double budget) {
  const Contender& libprotobuf = contenders[1];
  const auto size = static_cast<std::size_t>(in_child(
      [&] { return std::vector{static_cast<double>(prepare(libprotobuf)->serialize())}; })[0]);
  return [=](const Contender& contender) {
    const auto model = prepare(contender);
    return typical_milliseconds_within(
        budget, [&] { require(model->serialize() == size, "writing the same size"); });
  };
}

}  // namespace

Figures compare(const Trial& trial, int rounds) {
  std::vector<std::function<double()>> trials;
  for (const Contender& contender : contenders)
    trials.emplace_back([&] { return trial(contender); });
  return take_turns(trials, rounds);
}

double lead_in(const Figures& figures) {
  return *std::min_element(figures.begin() + 1, figures.end()) / figures[0];
}

void print_header(const std::string& title) {
  std::printf("\n| %s |", title.c_str());
  for (const Contender& contender : contenders) std::printf(" %s |", contender.name);
  std::printf(" best peer / onnxwire |\n| --- | ---: | ---: | ---: | ---: | ---: |\n");
}

void print_row(const std::string& label, const Figures& figures) {
  std::printf("| %s |", label.c_str());
  for (const double figure : figures) std::printf(figure < 10 ? " %.2f |" : " %.1f |", figure);
  constexpr double smallest_to_divide_by = 0.05;
  std::printf(figures[0] >= smallest_to_divide_by ? " %.2fx |\n" : " |\n", lead_in(figures));
}

Trial loading(const std::string& path, double budget) {
  return [=](const Contender& contender) {
    return typical_milliseconds_within(budget, [&] { contender.load(path); });
  };
}

Trial loading_once(const std::string& path, double /*budget*/) {
  return [=](const Contender& contender) {
    std::unique_ptr<Loaded> model;
    return milliseconds_for([&] { model = contender.load(path); });
  };
}

Trial serializing(const std::string& path, double budget) {
  return serializing_what([=](const Contender& contender) { return contender.load(path); }, budget);
}

Trial serializing_after_edits(const std::string& path, double budget) {
  return serializing_what(
      [=](const Contender& contender) {
        auto model = contender.load(path);
        model->edit_every_node();
        return model;
      },
      budget);
}

Trial parsing(const std::string& path, double budget) {
  return [=](const Contender& contender) {
    make_malloc_keep_all();
    const std::string bytes(MappedFile(path).bytes);
    return typical_milliseconds_within(budget, [&] { contender.parse(bytes); });
  };
}

}  // namespace onnxwire::bench
