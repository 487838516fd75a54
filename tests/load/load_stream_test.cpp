// Loading from a std::istream.
#include <fstream>
#include <sstream>

#include "support/models.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("a stream is loaded from where it is to its end") {
  const std::size_t size = GENERATE(1U, (64U << 10) - 4, 300'000U);
  const std::string bytes = field(6, std::string(size, 'd'));
  std::istringstream stream("skip" + bytes);
  stream.ignore(4);
  stream.exceptions(GENERATE(std::ios::goodbit, std::ios::failbit | std::ios::eofbit));
  const auto throwing = stream.exceptions();
  CHECK((wire_bytes(*must(load(stream))) == bytes));
  CHECK_FALSE(stream.fail());
  CHECK(stream.exceptions() == throwing);
}

TEST_CASE("a stream has the limits and the errors of a pipe") {
  const auto load_from = [](const std::string& bytes, const LoadOptions& options = {}) {
    std::istringstream stream(bytes);
    return load(stream, options);
  };
  const std::string model = field(7, field(2, "g"));
  CHECK(must(load_from(model, {.max_pipe_size = 5}))->graph().name() == "g");
  check_fails(load_from(model, {.max_pipe_size = 4}), ErrorCode::memory_limit, "max_pipe_size");
  check_fails(load_from(model, {.max_depth = 0}), ErrorCode::too_deep, "max_depth");
  check_fails(load_from(model.substr(0, 4)), ErrorCode::truncated, "ends after 4 bytes");
  check_fails(load_from(""), ErrorCode::not_onnx, "it is empty");
  std::istringstream nothing;
  CHECK(must(load<TensorProto>(nothing))->dims().empty());
}

TEST_CASE("a stream that fails is an error, not a shorter model") {
  struct Breaking : std::streambuf {
    int_type underflow() override { throw std::runtime_error("the disk is gone"); }
  } buffer;
  std::istream broken(&buffer);
  check_fails(load<TensorProto>(broken), ErrorCode::io, "failed while it was being read");

  const Scratch scratch;
  std::ifstream missing(scratch / "missing.onnx", std::ios::binary);
  check_fails(load(missing), ErrorCode::io, "is its file open?");
}

}  // namespace
}  // namespace onnxwire::test
