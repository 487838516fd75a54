#include "measure.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>

namespace onnxwire::bench {
namespace {

double status_megabytes(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::stod(line.substr(key.size())) * 1024 / 1e6;
  }
  require(false, "reading /proc/self/status");
  return 0;
}

int open_or_stop(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY);
  require(file >= 0, "opening ", path);
  return file;
}

}  // namespace

void require(bool holds, std::string_view what, std::string_view about) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s%s\n", std::string(what).c_str(), std::string(about).c_str());
  ::_exit(1);
}

double milliseconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

double typical_milliseconds_within(double budget, const std::function<void()>& work) {
  constexpr double shortest_batch = 0.05;  // Which also keeps `times` small: see `in_child`.
  int batch = 1;
  const auto time_batch = [&] {
    return milliseconds_for([&] {
      for (int i = 0; i < batch; ++i) work();
    });
  };
  std::vector<double> times;
  for (double total = time_batch(); times.empty() || total < budget;) {
    const double time = time_batch();
    total += time;
    times.push_back(time / batch);
    if (time < shortest_batch) batch *= 2;
  }
  return median(times);
}

double typical_milliseconds(const std::function<void()>& work) {
  return typical_milliseconds_within(300, work);
}

void make_malloc_keep_all() {
  require(::mallopt(M_MMAP_THRESHOLD, 32 << 20) != 0 && ::mallopt(M_TRIM_THRESHOLD, 1 << 30) != 0,
          "mallopt");
}

std::vector<double> in_child(const std::function<std::vector<double>()>& measure) {
  int ends[2];
  require(::pipe(ends) == 0, "making a pipe");
  std::fflush(stdout);
  const pid_t child = ::fork();
  if (child == 0) {
    const std::vector<double> figures = measure();
    ::_exit(::write(ends[1], figures.data(), figures.size() * sizeof(double)) < 0 ? 1 : 0);
  }
  ::close(ends[1]);
  std::vector<double> figures;
  for (double figure = 0; ::read(ends[0], &figure, sizeof figure) == sizeof figure;)
    figures.push_back(figure);
  ::close(ends[0]);
  int status = 0;
  require(::waitpid(child, &status, 0) == child && status == 0, "a measurement");
  return figures;
}

std::vector<double> take_turns(const std::vector<std::function<double()>>& trials, int rounds) {
  std::vector<std::vector<double>> samples(trials.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < trials.size(); ++i) {
      samples[i].push_back(in_child([&] { return std::vector{trials[i]()}; })[0]);
    }
  }
  std::vector<double> medians(trials.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

double resident_megabytes() { return status_megabytes("VmRSS:"); }
double private_megabytes() { return status_megabytes("RssAnon:"); }
double peak_resident_megabytes() { return status_megabytes("VmHWM:"); }

void drop_from_page_cache(const std::string& path) {
  const int file = open_or_stop(path);
  ::fdatasync(file);
  ::posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
  ::close(file);
}

double share_in_page_cache(const std::string& path) {
  const MappedFile file(path);
  const auto page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> pages((file.bytes.size() + page_size - 1) / page_size);
  require(::mincore(const_cast<char*>(file.bytes.data()), file.bytes.size(), pages.data()) == 0,
          "mincore");
  const auto cached =
      std::count_if(pages.begin(), pages.end(), [](unsigned char page) { return (page & 1) != 0; });
  return static_cast<double>(cached) / static_cast<double>(pages.size());
}

void load_into_page_cache(const std::string& path) {
  drop_from_page_cache(path);
  const int file = open_or_stop(path);
  for (char buffer[128 << 10]; ::read(file, buffer, sizeof buffer) > 0;) {
  }
  ::close(file);
}

MappedFile::MappedFile(const std::string& path) {
  const int file = open_or_stop(path);
  const auto size = static_cast<std::size_t>(::lseek(file, 0, SEEK_END));
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  require(start != MAP_FAILED, "mapping ", path);
  ::close(file);
  bytes = {static_cast<const char*>(start), size};
}

MappedFile::~MappedFile() { ::munmap(const_cast<char*>(bytes.data()), bytes.size()); }

}  // namespace onnxwire::bench
