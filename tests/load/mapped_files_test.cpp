#include "onnxwire/mapped_files.hpp"

#include <set>

#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/scratch.hpp"

namespace onnxwire::test {
namespace {

#if !defined(_WIN32)
struct ListingHost final : MappedFiles {
  bool prefers_reading(std::uint64_t size) const override { return size <= most_read; }
  Result<void> add(std::string_view mapping, int /*descriptor*/) override {
    if (refuses) return Error(ErrorCode::io, "refused");
    mappings.insert(mapping.data());
    return {};
  }
  void remove(std::string_view mapping) noexcept override { mappings.erase(mapping.data()); }
  bool is_intact(std::string_view /*mapping*/) noexcept override { return vouches; }
  std::mutex& sources_mutex() override { return mutex; }

  bool refuses = false;
  bool vouches = true;
  std::set<const char*> mappings;
  std::mutex mutex;
};

TEST_CASE("a host hears of each mapping, and a file that it refuses is read") {
  auto original = from_text("graph { initializer { data_type: 2 } }");
  TensorProto& weight = *original->mutable_graph()->mutable_initializer(0);
  weight.set_raw_data(std::string(MappedFiles::most_read, 'w'));
  weight.add_dims(MappedFiles::most_read);
  const Scratch scratch;
  const std::string path = scratch.write("m.onnx", wire_bytes(original));

  ListingHost host;
  const LoadOptions options = {.mapped_files = &host};
  {
    const Document<ModelProto> mapped = must(load(path, options));
    CHECK(host.mappings.size() == 1);
    CHECK(check_unchanged(*mapped).has_value());
    host.vouches = false;
    CHECK_FALSE(serialize(*mapped).has_value());
  }
  CHECK(host.mappings.empty());

  host.refuses = true;
  const Document<ModelProto> read = must(load(path, options));
  scratch.write("m.onnx", "");
  CHECK((read->graph().initializer(0).raw_data() == weight.raw_data()));
}
#endif

}  // namespace
}  // namespace onnxwire::test
