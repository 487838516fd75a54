// Makes each allocation of an operation fail in turn. It must give the right result or an error,
// and keep no memory and no open file.
#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <map>
#include <new>
#include <optional>

#include "failure/failing_malloc.hpp"
#include "support/models.hpp"

namespace onnxwire::test {

inline std::ptrdiff_t open_file_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

/// When it is a call into the system that fails for lack of memory, its own words will do.
inline bool blames_memory(const Error& error) {
  return error.code() == ErrorCode::out_of_memory || contains(error.cause(), std::strerror(ENOMEM));
}

/// `prepare()` gives what `work` acts on. `is_right` judges that and the Result.
template <class Prepare, class Work, class Judge>
void fail_each_allocation(Prepare prepare, Work work, Judge is_right) {
  // What is wrong, or nothing. Assertions allocate, so they wait until the blocks are counted.
  const auto attempt = [&](std::size_t n, Shortage shortage) -> std::string {
    auto subject = prepare();
    std::optional<decltype(work(subject))> result;
    try {
      const FailingMalloc failing(n, shortage);
      result.emplace(work(subject));
    } catch (const std::bad_alloc&) {
      return "it threw";
    }
    if (!result->has_value() && !blames_memory(result->error())) {
      return "it blames something else: " + result->error().message();
    }
    if (!result->has_value() && !FailingMalloc::struck()) return "it failed with memory to spare";
    return is_right(subject, *result) ? "" : "the outcome is wrong";
  };

  REQUIRE(attempt(~std::size_t{0}, Shortage::passing).empty());
  std::map<std::string, std::string> first_cases;  // By fault.
  for (const Shortage shortage : {Shortage::passing, Shortage::lasting}) {
    for (std::size_t n = 0; n == 0 || FailingMalloc::struck(); ++n) {
      const std::ptrdiff_t files = open_file_count();
      const std::ptrdiff_t blocks = FailingMalloc::live_blocks();
      std::string fault = attempt(n, shortage);
      if (fault.empty() && FailingMalloc::live_blocks() > blocks) fault = "it leaked memory";
      if (fault.empty() && open_file_count() > files) fault = "it left a file open";
      if (n == 0 && !FailingMalloc::struck()) fault = "it allocates nothing, so this tests nothing";
      const char* extent = shortage == Shortage::lasting ? " and later" : "";
      if (!fault.empty()) first_cases.emplace(fault, std::to_string(n) + extent);
    }
  }
  for (const auto& [fault, n] : first_cases)
    FAIL_CHECK("without allocation " << n << ", " << fault);
}

/// For work that changes nothing. `is_right` judges only a value.
template <class Work, class Judge>
void fail_each_allocation(Work work, Judge is_right) {
  fail_each_allocation([] { return 0; }, [&](int) { return work(); },
                       [&](int, const auto& result) { return !result || is_right(*result); });
}

}  // namespace onnxwire::test
