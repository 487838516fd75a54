// `check` returns no Result, so running out of memory is an error in its report.
#include "failure/failing_malloc.hpp"
#include "onnxwire/check.hpp"
#include "support/models.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("check reports running out of memory as an error") {
  const auto model = from_text(R"(
    ir_version: 10 opset_import { version: 21 }
    graph {
      name: "g" node { op_type: "F" input: "w" input: "s" output: "y" } output { name: "y" }
      input { name: "w" type { tensor_type { elem_type: 1 } } }
      initializer { name: "w" data_type: 1 float_data: 1 }
      sparse_initializer { dims: 2 values { name: "s" data_type: 1 dims: 1 float_data: 1 }
                           indices { data_type: 7 dims: 1 int64_data: 1 } }
    }
    functions { name: "F" input: ["a", "b"] output: "c" opset_import { version: 21 }
                node { op_type: "Neg" input: "a" output: "c" } })");
  REQUIRE(check(*model).passed());

  for (const Shortage shortage : {Shortage::passing, Shortage::lasting}) {
    std::size_t failures = 0;
    for (std::size_t n = 0; n == 0 || FailingMalloc::struck(); ++n) {
      CheckReport report;
      {
        const FailingMalloc failing(n, shortage);
        report = check(*model);
      }
      if (report.passed()) continue;
      ++failures;
      REQUIRE(FailingMalloc::struck());
      REQUIRE((shortage == Shortage::lasting || !report.findings.empty()));
      for (const Finding& finding : report.findings) {
        REQUIRE((finding.severity == Severity::warning || contains(finding.message, "memory")));
      }
    }
    CHECK(failures > 10);
  }
}

}  // namespace
}  // namespace onnxwire::test
