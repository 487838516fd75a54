#include "onnxwire/result.hpp"

#include <sstream>

#include "support/catch.hpp"

namespace onnxwire::test {
namespace {

static_assert(std::is_constructible_v<bool, Result<int>> &&
              !std::is_constructible_v<bool, Result<bool>>);

TEST_CASE("an error prints as its message, and its code has a name") {
  std::ostringstream out;
  out << Error(ErrorCode::truncated, "cut", 7, "graph");
  CHECK(out.str() == "cut (at graph, byte 7)");
  CHECK(error_code_name(ErrorCode::io) == "io");
  CHECK(error_code_name(ErrorCode::not_found) == "not_found");
}

TEST_CASE("the error of a temporary result can be kept") {
  const auto fail = [] { return Result<int>(Error(ErrorCode::io, "gone")); };
  STATIC_REQUIRE(std::is_same_v<decltype(fail().error()), Error>);
  const Error& kept = fail().error();
  CHECK(kept.message() == "gone");
}

TEST_CASE("a failure that was moved from is still that failure") {
  Result<void> plain = Error(ErrorCode::io, "gone");
  Result<int> valued = plain.error();
  const Result<void> taken[] = {std::move(plain), Result<int>(std::move(valued)).error()};
  // NOLINTBEGIN(bugprone-use-after-move)
  check_fails(plain, ErrorCode::io, "gone");
  check_fails(valued, ErrorCode::io, "gone");
  // NOLINTEND(bugprone-use-after-move)
  for (const Result<void>& each : taken) check_fails(each, ErrorCode::io, "gone");
}

}  // namespace
}  // namespace onnxwire::test
