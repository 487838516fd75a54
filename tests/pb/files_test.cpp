// What the stand-in adds to libprotobuf: files by path, limits and errors' causes.
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/message_differencer.h>
#include <onnx/onnx-ml.pb.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <thread>

#include "onnxwire/helper/model.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/random_wire.hpp"
#include "support/scratch.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

namespace io = google::protobuf::io;

#if defined(ONNXWIRE_BUILT_WITHOUT_EXCEPTIONS)
constexpr bool library_throws = false;  // It aborts instead.
#else
constexpr bool library_throws = true;
#endif

/// Large enough for its file to be mapped.
std::string patterned_weights() { return repeat("0123456789abcdef", 50'000); }

std::string model_holding(const std::string& weights) {
  const auto size = static_cast<std::int64_t>(weights.size());
  const std::string tensor =
      number_field(1, size) + number_field(2, 2) + field(8, "w") + field(9, weights);
  return field(7, field(5, tensor));
}

std::string_view text_in(const pb::WeightView& view) { return {view.data(), view.size()}; }

TEST_CASE("the stand-in's classes have a slot for each field, where the library looks for it") {
  std::size_t id = 0;
#define CHECK_LAYOUT(Type)    \
  CHECK(sizeof(onnx::Type) == \
        sizeof(google::protobuf::MessageLite) + 8 * all_descriptors()[id++].fields.size());
  ONNXWIRE_PB_MESSAGES(CHECK_LAYOUT)
#undef CHECK_LAYOUT
  CHECK(id == all_descriptors().size());
}

TEST_CASE("the stand-in agrees with documents, in pieces of any size") {
  RandomWire random(3, GENERATE(Style::eccentric, Style::damaged));
  for (int round = 0; round < 300; ++round) {
    const std::string bytes = random.message(GraphProto::descriptor());
    const auto document = parse<GraphProto>(borrow(bytes));
    onnx::GraphProto whole;
    onnx::GraphProto streamed;
    io::ArrayInputStream stream(bytes.data(), static_cast<int>(bytes.size()), 1 + round % 40);
    REQUIRE(whole.ParseFromString(bytes) == document.has_value());
    REQUIRE(streamed.ParseFromZeroCopyStream(&stream) == document.has_value());
    REQUIRE(streamed.ParseError().empty() == document.has_value());
    if (!document) {
      REQUIRE(whole.ParseError() == document.error().message());
      continue;
    }
    REQUIRE((whole.SerializeAsString() == wire_bytes(*document)));
    REQUIRE((streamed.SerializeAsString() == wire_bytes(*document)));
    REQUIRE((whole.DebugString() == to_string(*document)));
  }
}

TEST_CASE("the stand-in names the innermost field that is cut short, as documents do") {
  const std::string attribute = field(1, "name") + number_field(3, 300) + field(8, "\x01\x02\x03");
  const std::string node = field(1, "x") + field(1, "y") + field(5, "") + field(5, attribute);
  const std::string bytes = field(7, field(1, "") + field(1, node) + field(5, field(9, "weights")));
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    const std::string cut = bytes.substr(0, size);
    const auto document = parse<ModelProto>(borrow(cut));
    REQUIRE_FALSE(document);
    const std::string path = std::string(document.error().field_path());
    onnx::ModelProto model;
    CHECK_FALSE(model.ParseFromString(cut));
    CHECK(contains(model.ParseError(), "truncated"));
    CHECK(contains(model.ParseError(), path));
    io::ArrayInputStream stream(cut.data(), static_cast<int>(size), 5);
    CHECK_FALSE(model.ParseFromZeroCopyStream(&stream));
    CHECK(contains(model.ParseError(), "truncated"));
    CHECK(contains(model.ParseError(), path));
  }
}

TEST_CASE("texts of every size, and a long list of nodes, come back from the stand-in") {
  std::string nodes;
  for (std::size_t size = 0; size < 9000; ++size) {
    const std::string text(size % 16 == 0 || size < 300 ? size : 0, static_cast<char>(size));
    nodes += field(1, field(1, text) + field(6, text + "x"));
  }
  const std::string bytes = field(7, nodes);
  onnx::ModelProto model;
  REQUIRE(model.ParseFromString(bytes));
  CHECK(model.ByteSizeLong() == bytes.size());
  CHECK((model.SerializeAsString() == bytes));
}

TEST_CASE("copies of a tensor that was parsed by path share the file, and nothing else") {
  const Scratch scratch;
  const std::string weights = patterned_weights();
  onnx::TensorProto tensor;
  REQUIRE(tensor.ParseFromPath(scratch.write("t.pb", field(4, weights) + field(9, weights))));
  const onnx::TensorProto copy = tensor;
  CHECK((copy.raw_data_view().data() - tensor.raw_data_view().data()) == 0);
  CHECK(copy.float_data().data() != tensor.float_data().data());

  const std::string& seen = tensor.raw_data();
  const_cast<std::string&>(seen).front() = '!';
  CHECK((copy.raw_data() == weights));
  CHECK(onnx::TensorProto(tensor).raw_data().front() == '!');
  CHECK(tensor.mutable_raw_data() == &seen);

  REQUIRE(tensor.ParseFromPath(scratch / "t.pb"));
  CHECK((seen == weights));
  CHECK(std::unique_ptr<std::string>(tensor.release_raw_data()).get() == &seen);
}

TEST_CASE("a tensor can be set to a part of its own bytes in the file") {
  const Scratch scratch;
  onnx::TensorProto tensor;
  REQUIRE(tensor.ParseFromPath(scratch.write("t.pb", field(9, patterned_weights()))));
  const char* const bytes = tensor.raw_data_view().data();
  tensor.set_raw_data(bytes + 1, 3);
  CHECK(tensor.raw_data() == "123");
}

TEST_CASE("parsing by path leaves the weights in the file, for any thread to fetch") {
  const Scratch scratch;
  const std::string weights = patterned_weights();
  const std::string bytes = model_holding(weights);
  auto model = std::make_unique<onnx::ModelProto>();
  REQUIRE(model->ParseFromPath(scratch.write("m.onnx", bytes)));
  CHECK((model->SerializeAsString() == bytes));
  const onnx::TensorProto tensor = model->graph().initializer(0);
  model.reset();

  const pb::WeightView view = tensor.raw_data_view();
  CHECK(std::string_view(view.data() - 7, 3) == field(8, "w"));  // Its neighbour in the file.
  std::vector<std::string> seen(4);
  std::vector<std::thread> threads;
  threads.reserve(seen.size());
  for (std::string& text : seen)
    threads.emplace_back([&] { text = onnx::TensorProto(tensor).raw_data(); });
  for (std::thread& thread : threads) thread.join();
  CHECK((seen == std::vector(4, weights)));
  CHECK((text_in(view) == weights));

  onnx::TensorProto edited = tensor;
  edited.mutable_raw_data()->resize(2);
  CHECK(text_in(edited.raw_data_view()) == "01");
}

TEST_CASE("a model is saved by path with external data, which views then reach") {
  const Scratch scratch;
  const std::string weights = patterned_weights();
  onnx::ModelProto model;
  REQUIRE(model.ParseFromPath(scratch.write("a/m.onnx", model_holding(weights))));
  pb::SerializeOptions options;
  options.external_data = true;
  options.data_file = "w.bin";
  REQUIRE(model.SerializeToPath(scratch / "b/m.onnx", options));
  CHECK((scratch.read("b/w.bin") == weights));

  REQUIRE(model.ParseFromPath(scratch / "b/m.onnx"));
  onnx::ModelProto other;
  onnx::TensorProto& tensor = *other.mutable_graph()->add_initializer();
  tensor = model.graph().initializer(0);
  CHECK(tensor.raw_data().empty());
  CHECK((text_in(tensor.raw_data_view()) == weights));
  REQUIRE(other.SerializeToPath(scratch / "c/m.onnx"));
  CHECK((raw_bytes(first_weight(must(load(scratch / "c/m.onnx")))) == weights));

  std::string error;
  CHECK_FALSE(other.SerializeToPath(scratch / "b/w.bin", {}, &error));
  CHECK(contains(error, "w.bin"));
  tensor.mutable_external_data(0)->set_value("../a/m.onnx");
  CHECK_FALSE(tensor.raw_data_view().ok());
  CHECK(tensor.raw_data_view().empty());

  const std::string moved = scratch.write("d/m.onnx", scratch.read("b/m.onnx"));
  REQUIRE(model.ParseFromPath(moved));
  CHECK(contains(model.graph().initializer(0).raw_data_view().error(), "w.bin"));
  pb::ParseOptions elsewhere;
  elsewhere.base_folder = scratch / "b";
  REQUIRE(model.ParseFromPath(moved, elsewhere));
  CHECK((text_in(model.graph().initializer(0).raw_data_view()) == weights));
  model.mutable_graph()->mutable_initializer(0)->set_raw_data("new");
  CHECK(contains(model.graph().initializer(0).raw_data_view().error(), "EXTERNAL"));
}

/// Saves a model whose one weight is in w.bin beside it, and parses that.
onnx::ModelProto external_model(const std::string& path, const std::string& weights) {
  onnx::ModelProto model;
  REQUIRE(model.ParseFromString(model_holding(weights)));
  pb::SerializeOptions options;
  options.external_data = true;
  options.data_file = "w.bin";
  REQUIRE(model.SerializeToPath(path, options));
  REQUIRE(model.ParseFromPath(path));
  return model;
}

TEST_CASE("external_data that is copied by itself still means its own file") {
  const Scratch scratch;
  const std::string weights(2000, 'a');
  const onnx::ModelProto donor = external_model(scratch / "a/m.onnx", weights);
  onnx::ModelProto model = external_model(scratch / "b/m.onnx", std::string(2000, 'b'));
  const auto& entries = donor.graph().initializer(0).external_data();
  onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(0);
  if (GENERATE(false, true)) {
    *tensor.mutable_external_data() = entries;
  } else {
    tensor.clear_external_data();
    for (const auto& entry : entries) *tensor.add_external_data() = entry;
  }
  CHECK((text_in(tensor.raw_data_view()) == weights));
  REQUIRE(model.SerializeToPath(scratch / "b/new.onnx"));
  CHECK((raw_bytes(first_weight(must(load(scratch / "b/new.onnx")))) == weights));
}

TEST_CASE("a write that casts away the const of raw_data is seen and saved") {
  const Scratch scratch;
  std::string weights = patterned_weights();
  onnx::ModelProto model;
  REQUIRE(model.ParseFromPath(scratch.write("m.onnx", model_holding(weights))));
  const onnx::TensorProto& tensor = model.graph().initializer(0);
  const_cast<char*>(tensor.raw_data().data())[1] = weights[1] = '!';
  CHECK((text_in(tensor.raw_data_view()) == weights));
  CHECK((model.SerializeAsString() == model_holding(weights)));
  REQUIRE(model.SerializeToPath(scratch / "m.onnx"));
  CHECK((scratch.read("m.onnx") == model_holding(weights)));
}

/// No way of writing the message may succeed, or let a byte out.
void check_unwritable(const onnx::ModelProto& model, const Scratch& scratch, std::string_view why) {
  CHECK(contains(model.SerializeError(), why));
  std::string text = "before";
  CHECK_FALSE(model.AppendToString(&text));
  CHECK(text == "before");
  CHECK_FALSE(model.SerializeToString(&text));
  CHECK(model.SerializeAsString().empty());
  std::vector<std::uint8_t> array(model.ByteSizeLong());
  CHECK_FALSE(model.SerializeToArray(array.data(), static_cast<int>(array.size())));
  std::ostringstream stream;
  CHECK_FALSE(model.SerializeToOstream(&stream));
  {
    io::OstreamOutputStream output(&stream);
    CHECK_FALSE(model.SerializeToZeroCopyStream(&output));
  }
  CHECK(stream.str().empty());
  CHECK_FALSE(google::protobuf::TextFormat::PrintToString(model, &text));
  CHECK(contains(text, why));
  CHECK(contains(model.DebugString(), why));
  pb::SerializeOptions options;
  options.keep_references = true;
  CHECK_FALSE(model.SerializeToPath(scratch / "refused.onnx", options, &text));
  CHECK(contains(text, why));
  CHECK_FALSE(std::filesystem::exists(scratch / "refused.onnx"));
  if (library_throws) {
    CHECK_THROWS_AS(model.SerializeWithCachedSizesToArray(array.data()), std::runtime_error);
  }
}

#if !defined(_WIN32)  // There a mapped file cannot be changed.
TEST_CASE("nothing is read or written from a file that has changed since it was parsed") {
  const Scratch scratch;
  const std::string weights = patterned_weights();
  const std::string path = scratch.write("m.onnx", model_holding(weights));
  onnx::ModelProto model;
  REQUIRE(model.ParseFromPath(path));
  CHECK(model.SerializeError().empty());
  const onnx::ModelProto fetched = model;
  fetched.graph().initializer(0).raw_data();

  std::ofstream file(path, std::ios::binary);
  if (GENERATE(false, true)) file << model_holding(std::string(weights.size(), 'x')) << std::flush;
  CHECK_FALSE(model.SerializeToOstream(&file));
  check_unwritable(model, scratch, "changed in place");
  check_unwritable(onnx::ModelProto(model), scratch, "changed in place");

  onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(0);
  CHECK(contains(tensor.raw_data_view().error(), "changed in place"));
  CHECK(tensor.raw_data_view().empty());
  if (library_throws) {
    onnx::TensorProto target;
    target.set_raw_data("old");
    CHECK_THROWS_AS(tensor.raw_data(), std::runtime_error);
    CHECK_THROWS_AS(tensor.mutable_raw_data(), std::runtime_error);
    CHECK_THROWS_AS(tensor.release_raw_data(), std::runtime_error);
    CHECK_THROWS_AS(target = tensor, std::runtime_error);
    CHECK_THROWS_AS(google::protobuf::util::MessageDifferencer::Equals(model, fetched),
                    std::runtime_error);
    CHECK(contains(model.SerializeError(), "changed in place"));
  }

  CHECK((fetched.SerializeAsString() == model_holding(weights)));
  CHECK(fetched.SerializeToPath(scratch / "fetched.onnx"));
  tensor.set_raw_data(weights);
  CHECK((model.SerializeAsString() == model_holding(weights)));
}

TEST_CASE("a file that changes while the stand-in serializes it is an error") {
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", model_holding(patterned_weights()));
  onnx::ModelProto model;
  REQUIRE(model.ParseFromPath(path));
  std::ofstream appended(path, std::ios::binary | std::ios::app);
  appended << std::unitbuf;
  CHECK_FALSE(model.SerializeToOstream(&appended));
  CHECK(appended.good());
}

TEST_CASE("a data file that has changed in place gives no view") {
  const Scratch scratch;
  const onnx::ModelProto model = external_model(scratch / "m.onnx", patterned_weights());
  const onnx::TensorProto& tensor = model.graph().initializer(0);
  if (GENERATE(false, true)) REQUIRE(tensor.raw_data_view().ok());
  std::ofstream(scratch / "w.bin").close();
  CHECK_FALSE(tensor.raw_data_view().ok());
  CHECK(model.SerializeAsString().empty());
}
#endif

TEST_CASE("the stand-in writes no references into a data file that has been replaced") {
  const Scratch scratch;
  const onnx::ModelProto model = external_model(scratch / "m.onnx", std::string(2000, 'a'));
  onnx::ModelProto other;
  onnx::TensorProto& tensor = *other.mutable_graph()->add_initializer();
  tensor.set_data_location(onnx::TensorProto::EXTERNAL);
  *tensor.mutable_external_data() = model.graph().initializer(0).external_data();
  external_model(scratch / "m.onnx", std::string(3000, 'b'));
  check_unwritable(model, scratch, "other weights");
  CHECK(contains(other.SerializeError(), "other weights"));
}

TEST_CASE("a model whose data file is unchanged can be written over its own file") {
  const Scratch scratch;
  const std::string weights(2000, 'a');
  onnx::ModelProto model = external_model(scratch / "m.onnx", weights);
  model.set_producer_name("edited");
  {
    std::ofstream file(scratch / "m.onnx", std::ios::binary);
    CHECK(model.SerializeToOstream(&file));
  }
  CHECK((text_in(model.graph().initializer(0).raw_data_view()) == weights));
  CHECK((raw_bytes(first_weight(must(load(scratch / "m.onnx")))) == weights));
}

TEST_CASE("saving by path copies hidden data only if its folder was named") {
  const Scratch scratch;
  const std::string weights(2000, 'a');
  onnx::ModelProto model = external_model(scratch / "a/m.onnx", weights);
  scratch.write("a/.netrc", weights);
  model.mutable_graph()->mutable_initializer(0)->mutable_external_data(0)->set_value(".netrc");
  const std::string path = scratch.write("a/hidden.onnx", model.SerializeAsString());
  scratch.write("b/other", "");

  REQUIRE(model.ParseFromPath(path));
  pb::SerializeOptions options;
  options.external_data = GENERATE(false, true);
  std::string error;
  CHECK_FALSE(model.SerializeToPath(scratch / "b/m.onnx", options, &error));
  CHECK(contains(error, "allowed_folders"));
  CHECK_FALSE(std::filesystem::exists(scratch / "b/m.onnx"));

  pb::ParseOptions named;
  named.allowed_folders = {scratch / "a"};
  REQUIRE(model.ParseFromPath(path, named));
  REQUIRE(model.SerializeToPath(scratch / "b/m.onnx", options));
  CHECK((raw_bytes(first_weight(must(load(scratch / "b/m.onnx")))) == weights));
}

TEST_CASE("errors advise only what the stand-in has") {
  const Scratch scratch;
  onnx::ModelProto model = external_model(scratch / "a/m.onnx", std::string(2000, 'a'));
  const std::string bytes = model.SerializeAsString();
  std::string error;

  SECTION("for a data file that is missing") {
    REQUIRE(model.ParseFromPath(scratch.write("b/m.onnx", bytes)));
    CHECK_FALSE(model.SerializeToPath(scratch / "copy.onnx", {}, &error));
    CHECK(contains(error, "with the option keep_references"));
    pb::SerializeOptions options;
    options.keep_references = true;
    REQUIRE(model.SerializeToPath(scratch / "copy.onnx", options, &error));
    CHECK(error.empty());
    CHECK((scratch.read("copy.onnx") == bytes));
  }
#if !defined(_WIN32)
  SECTION("for a link that leaves the folder") {
    const std::string path = scratch.write("b/m.onnx", bytes);
    std::filesystem::create_symlink(scratch / "a/w.bin", scratch / "b/w.bin");
    REQUIRE(model.ParseFromPath(path));
    CHECK(contains(model.graph().initializer(0).raw_data_view().error(), "allowed_folders"));
    pb::ParseOptions options;
    options.allowed_folders = {scratch / "a"};
    REQUIRE(model.ParseFromPath(path, options));
    CHECK(model.graph().initializer(0).raw_data_view().size() == 2000);
  }
#endif
  SECTION("for a model without a folder") {
    REQUIRE(model.ParseFromString(bytes));
    CHECK(contains(model.graph().initializer(0).raw_data_view().error(), "use ParseFromPath"));
  }
  SECTION("for data in two places") {
    model.mutable_graph()->mutable_initializer(0)->set_raw_data("new");
    CHECK_FALSE(model.SerializeToPath(scratch / "copy.onnx", {}, &error));
    CHECK(contains(error, "to keep that, call clear_data_location()"));
  }
  SECTION("for text") {
    CHECK_FALSE(model.ParseFromPath(scratch.write("m.txt", "ir_version: 10\ngraph { }\n")));
    CHECK(contains(model.ParseError(), "TextFormat::Parse"));
  }
  SECTION("for depth, which only a parse by path can raise") {
    const std::string deep = nested_sequence(150, 150);
    onnx::SequenceProto sequence;
    CHECK_FALSE(sequence.ParseFromString(deep));
    CHECK(contains(sequence.ParseError(), "limit of 100"));
    CHECK_FALSE(contains(sequence.ParseError(), "max_depth"));
    pb::ParseOptions options;
    options.max_depth = 150;
    REQUIRE(sequence.ParseFromPath(scratch.write("deep.pb", deep), options));
    REQUIRE(sequence.SerializeToPath(scratch / "copy.pb"));
    CHECK((scratch.read("copy.pb") == deep));
  }
}

TEST_CASE("a failed parse says why") {
  const Scratch scratch;
  onnx::ModelProto model;
  const auto check_refused = [&](bool parsed, std::string_view words) {
    INFO(model.ParseError());
    CHECK_FALSE(parsed);
    CHECK(contains(model.ParseError(), words));
    model = onnx::ModelProto();  // A parse would use the old one's memory, which costs nothing.
  };
  const std::string bytes = model_holding("weights");
  std::istringstream cut(bytes.substr(0, bytes.size() - 2));
  std::ifstream missing(scratch / "missing.onnx");
  check_refused(model.ParseFromString(cut.str()), "at least 2 more are missing");
  check_refused(model.ParseFromIstream(&cut), "graph.initializer[0].raw_data");
  check_refused(model.ParseFromIstream(&missing), "is its file open?");
  check_refused(model.ParseFromArray("", -1), "negative");
  check_refused(model.ParseFromString(field(7, field(1, tag(9, 7)))), "graph.node[0]");
  check_refused(model.ParseFromPath(scratch / "missing.onnx"), "missing.onnx");
  check_refused(model.ParseFromPath(scratch.write("page.onnx", "<html></html>")), "HTML");

  std::istringstream huge(tag(7, 2) + varint(3'000'000'000));
  check_refused(model.ParseFromIstream(&huge), "ParseFromPath");

  pb::ParseOptions shallow;
  shallow.max_depth = 1;
  check_refused(model.ParseFromPath(scratch.write("m.onnx", bytes), shallow), "max_depth");
  pb::ParseOptions small;
  small.max_memory = 100;
  check_refused(model.ParseFromPath(scratch / "m.onnx", small), "max_memory");

  const std::string bomb = field(7, field(1, repeat(field(5, ""), 200'000)));
  std::istringstream bomb_stream(bomb);
  check_refused(model.ParseFromString(bomb), "only ParseFromPath can allow more");
  check_refused(model.ParseFromIstream(&bomb_stream), "memory limit");

  CHECK_FALSE(model.ParseFromString(cut.str()));
  CHECK(model.ParseFromString(bytes));
  CHECK(model.ParseError().empty());
}

TEST_CASE("the stand-in's IR_VERSION is what make_model writes") {
  CHECK(onnx::IR_VERSION == make_model(*Document<GraphProto>())->ir_version());
}

// The libprotobuf of the reference suite no longer has these.
TEST_CASE("a list gives up the elements that it has cleared") {
  onnx::NodeProto built, node;
  for (const char* name : {"a", "a name too long to be stored inline", "c"}) built.add_input(name);
  REQUIRE(node.ParseFromString(built.SerializeAsString()));
  auto& inputs = *node.mutable_input();
  inputs.RemoveLast();
  inputs.RemoveLast();
  for (const int count : {2, 1}) {
    REQUIRE(inputs.ClearedCount() == count);
    CHECK(std::unique_ptr<std::string>(inputs.ReleaseCleared())->empty());
  }
  CHECK(inputs.ClearedCount() == 0);
  google::protobuf::internal::RepeatedPtrIterator<const std::string> first = node.input().begin();
  CHECK(*first == "a");
  CHECK(++first == node.input().end());
}

TEST_CASE("messages pass through file descriptors") {
  const Scratch scratch;
  const std::string bytes = model_holding(patterned_weights());
  const auto open = [&](const char* mode) {
    return std::unique_ptr<std::FILE, int (*)(std::FILE*)>(
        std::fopen((scratch / "m.onnx").c_str(), mode), std::fclose);
  };
  onnx::ModelProto model;
  REQUIRE(model.ParseFromString(bytes));
  REQUIRE(model.SerializeToFileDescriptor(fileno(open("wb").get())));
  REQUIRE(model.ParseFromFileDescriptor(fileno(open("rb").get())));
  CHECK((model.SerializeAsString() == bytes));

  const auto read_only = open("rb");
  io::FileOutputStream refusing(fileno(read_only.get()));
  CHECK_FALSE(model.SerializeToZeroCopyStream(&refusing));
  CHECK(refusing.GetErrno() != 0);
  CHECK_FALSE(model.ParseFromFileDescriptor(fileno(open("ab").get())));
  CHECK(contains(model.ParseError(), "cannot read"));
}

}  // namespace
}  // namespace onnxwire::test
