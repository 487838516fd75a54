#include "programs.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "measure.hpp"

namespace onnxwire::bench {

Cost run_program(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  rusage usage = {};
  const double time = milliseconds_for([&] {
    const pid_t child = ::fork();
    if (child == 0) {
      ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
      ::execvp(arguments[0], arguments.data());
      ::_exit(127);
    }
    int status = 0;
    require(::wait4(child, &status, 0, &usage) == child && status == 0,
            "running " + words[0] + " " + words[1]);
  });
  return {time, static_cast<double>(usage.ru_maxrss) * 1024 / 1e6};
}

Cost typical_cost(const std::vector<std::string>& words, int runs) {
  std::vector<double> times;
  double peak = 0;
  for (int run = 0; run < runs; ++run) {
    const Cost cost = run_program(words);
    times.push_back(cost.milliseconds);
    peak = std::max(peak, cost.megabytes);
  }
  return {median(times), peak};
}

void print_cost(const char* label, Cost cost) {
  std::printf("| %s | %.0f | %.1f |\n", label, cost.milliseconds, cost.megabytes);
}

double python_figure(const Setting& setting, const std::string& script,
                     const std::vector<std::string>& arguments) {
  // Some machines set these two for old builds of OpenBLAS, and they slow a current numpy.
  ::unsetenv("OPENBLAS_CORETYPE");
  ::unsetenv("OPENBLAS_L2_SIZE");
  // The shell takes the words from the environment, so they need no quoting.
  std::vector<std::string> words = {setting.reference + "/bin/python",
                                    setting.scripts + "/" + script};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::string command;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string name = "BENCH_WORD_" + std::to_string(i);
    ::setenv(name.c_str(), words[i].c_str(), 1);
    command += " \"$" + name + '"';
  }
  std::FILE* python = ::popen(command.c_str(), "r");
  double figure = 0;
  require(python != nullptr && std::fscanf(python, "%lf", &figure) == 1 && ::pclose(python) == 0,
          "running " + script);
  return figure;
}

void print_header_beside_cp(const char* title) {
  std::printf("\n| %s | ms | `cp` and `sync`, ms | ratio | peak resident MB |\n", title);
  std::printf("| --- | ---: | ---: | ---: | ---: |\n");
}

void compare_with_cp(const char* label, const std::vector<std::string>& command,
                     const std::string& file, const std::string& scratch) {
  const std::vector<std::string> copy = {
      "sh", "-c", R"(cp --reflink=never "$0" "$1/copy" && sync "$1/copy" "$1")", file, scratch};
  std::vector<double> times[2];
  double peak = 0;
  for (std::size_t turn = 0; turn < 6; ++turn) {
    std::filesystem::create_directories(scratch);
    const Cost cost = run_program(turn % 2 == 0 ? command : copy);
    times[turn % 2].push_back(cost.milliseconds);
    if (turn % 2 == 0) peak = std::max(peak, cost.megabytes);
    std::filesystem::remove_all(scratch);
    ::sync();
  }
  const double ours = median(times[0]), theirs = median(times[1]);
  std::printf("| %s | %.0f | %.0f | %.2fx | %.1f |\n", label, ours, theirs, ours / theirs, peak);
}

}  // namespace onnxwire::bench
