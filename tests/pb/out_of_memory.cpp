// The stand-in, as its allocations fail in turn. A parse or a save by path must return false, and
// all else throw std::bad_alloc. The message must stay usable.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <onnx/onnx-ml.pb.h>

#include "failure/each_allocation.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

using Model = onnx::ModelProto;

/// Every kind of field, with enough of them for several chunks and for lists to grow.
std::string varied_model() {
  const std::string name(40, 'n');
  const std::string attribute = field(1, name) + repeat(number_field(8, 300), 3) + field(9, name);
  const std::string node = field(1, name) + field(2, "y") + field(3, name) + field(5, attribute);
  const std::string raw = number_field(1, 2000) + number_field(2, 2) + field(8, "raw") +
                          field(9, std::string(2000, 'w'));
  const std::string typed =
      number_field(1, 100) + number_field(2, 7) + field(7, repeat("\x01", 100));
  return field(7, repeat(field(1, node), 60) + field(5, raw) + field(5, typed)) + field(99, name);
}

// Made beforehand, as that takes memory.
const Error no_memory(ErrorCode::out_of_memory, "out of memory");
const Error other_fault(ErrorCode::io, "the reason is not about memory");

/// With no memory at all, even the reason may be missing.
Result<void> outcome_of(bool done, const std::string& reason) {
  if (done) return {};
  return reason.empty() || contains(reason, "memory") ? no_memory : other_fault;
}

template <class Work>
Result<void> outcome_of_throwing(Work work) {
  try {
    work();
    return {};
  } catch (const std::bad_alloc&) {
    return no_memory;
  }
}

Model parsed(const std::string& bytes) {
  Model model;
  REQUIRE(model.ParseFromString(bytes));
  return model;
}

/// `fill` gives a `Result<void>`. After a failure the same message must take a second try.
template <class Fill>
void check_filling(const std::string& bytes, Fill fill) {
  const auto is_right = [&](Model& model, const Result<void>& filled) {
    if (model.ByteSizeLong() > bytes.size()) return false;
    return (filled || fill(model)) && model.SerializeAsString() == bytes;
  };
  fail_each_allocation([] { return Model(); }, fill, is_right);
}

template <class Parse>
void check_parsing(const std::string& bytes, Parse parse) {
  check_filling(bytes, [&](Model& model) {
    const bool done = parse(model);
    return outcome_of(done, model.ParseError());
  });
}

TEST_CASE("the stand-in parses") {
  const Scratch scratch;
  const std::string bytes = varied_model();
  const std::string path = scratch.write("m.onnx", bytes);
  check_parsing(bytes, [&](Model& model) { return model.ParseFromString(bytes); });
  check_parsing(bytes, [&](Model& model) { return model.ParseFromPath(path); });
  check_parsing(bytes, [&](Model& model) {
    google::protobuf::io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()), 99);
    return model.ParseFromZeroCopyStream(&stream);
  });
  check_parsing(field(7, field(2, "g")), [](Model& model) {
    return google::protobuf::TextFormat::ParseFromString("graph { name: 'g' }", &model);
  });
}

TEST_CASE("the stand-in copies") {
  const std::string bytes = varied_model();
  const Model source = parsed(bytes);
  check_filling(bytes, [&](Model& model) { return outcome_of_throwing([&] { model = source; }); });
}

TEST_CASE("the stand-in serializes") {
  const std::string bytes = varied_model();
  const Model model = parsed(bytes);
  fail_each_allocation(
      [] { return std::string(); },
      [&](std::string& out) { return outcome_of_throwing([&] { model.SerializeToString(&out); }); },
      [&](const std::string& out, const Result<void>& done) { return !done || out == bytes; });
}

TEST_CASE("the stand-in saves by path, and fetches weights from their files") {
  const Scratch scratch;
  const std::string inline_path = scratch.write("inline.onnx", varied_model());
  const std::string path = scratch / "m.onnx";
  const std::string weights(2000, 'w');
  const auto open = [](const std::string& name) {
    Model model;
    model.ParseFromPath(name);
    return model;
  };
  const auto view_is_right = [&](const pb::WeightView& view) {
    return std::string_view(view.data(), view.size()) == weights;
  };
  pb::SerializeOptions options;
  options.external_data = true;

  fail_each_allocation([&] { return open(inline_path); },
                       [&](const Model& model) {
                         std::string reason;
                         const bool done = model.SerializeToPath(path, options, &reason);
                         return outcome_of(done, reason);
                       },
                       [&](const Model&, const Result<void>&) {
                         return view_is_right(open(path).graph().initializer(0).raw_data_view());
                       });
  fail_each_allocation(
      [&] { return open(inline_path); },
      [](const Model& model) {
        return outcome_of_throwing([&] { model.graph().initializer(0).raw_data(); });
      },
      [&](const Model& model, const Result<void>&) {
        return model.graph().initializer(0).raw_data() == weights;
      });
  fail_each_allocation([&] { return open(path); },
                       [](const Model& model) {
                         const pb::WeightView view = model.graph().initializer(0).raw_data_view();
                         return outcome_of(view.ok(), view.error());
                       },
                       [&](const Model& model, const Result<void>&) {
                         return view_is_right(model.graph().initializer(0).raw_data_view());
                       });
}

}  // namespace
}  // namespace onnxwire::test
