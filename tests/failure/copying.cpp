// Copying bytes and elements without memory fails cleanly, and leaves a view usable.
#include <functional>
#include <new>

#include "failure/failing_malloc.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"

namespace onnxwire::test {
namespace {

TEST_CASE("converting elements") {
  std::vector<float> values(2000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i);
  const auto built = must(make_tensor("w", TensorProto::INT64, {2000}, values));
  const auto tensor = must(parse<TensorProto>(wire_bytes(*built)));
  const auto status = [](const auto& result) { return result ? Result<void>() : result.error(); };
  const Sink discard = [](std::string_view /*piece*/) { return true; };
  std::vector<float> part(10);
  const std::function<Result<void>(const TensorView&)> readers[] = {
      [&](const TensorView& view) { return status(view.to_vector<float>()); },
      [&](const TensorView& view) { return view.copy_to(part, 1500); },
      [&](const TensorView& view) { return view.write_bytes(discard); },
      [&](const TensorView&) { return status(encode_elements(TensorProto::FLOAT16, values)); },
  };

  for (const auto& read : readers) {
    std::size_t failures = 0;
    for (;; ++failures) {
      const TensorView view = must(view_tensor(*tensor));
      const Result<void> result = [&] {
        const FailingMalloc failing(failures, Shortage::lasting);
        return read(view);
      }();
      if (!FailingMalloc::struck()) break;
      check_fails(result, ErrorCode::out_of_memory, "out of memory");
      must(view.copy_to(part, 1990));
      CHECK(part.back() == 1999);
    }
    CHECK(failures > 0);
  }
}

TEST_CASE("bytes that cannot be adopted are freed") {
  const std::ptrdiff_t blocks = FailingMalloc::live_blocks();
  bool threw = false;
  try {
    const FailingMalloc failing(1, Shortage::passing);
    const Bytes copy("bytes", 5);
  } catch (const std::bad_alloc&) {
    threw = true;
  }
  const bool leaked = FailingMalloc::live_blocks() > blocks;
  CHECK(threw);
  CHECK_FALSE(leaked);
}

}  // namespace
}  // namespace onnxwire::test
