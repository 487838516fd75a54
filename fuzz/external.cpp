// External-data entries never reach a file outside the model's folder. Each line of the input is
// `key=value`.
#include <filesystem>
#include <string>

#include "onnxwire/onnxwire.hpp"
#include "support.hpp"
#include "support/scratch.hpp"

namespace onnxwire::fuzz {
namespace {

/// Files inside the model's folder hold only `i`, and those outside only `o`.
struct Folders {
  Folders() {
    namespace fs = std::filesystem;
    scratch.write("model/w", std::string(64, 'i'));
    scratch.write("model/sub/w", std::string(5000, 'i'));
    scratch.write("model/empty", "");
    scratch.write("outside/w", std::string(64, 'o'));
    scratch.write("model2/w", std::string(64, 'o'));
    fs::create_symlink("sub/w", scratch / "model/in");
    fs::create_symlink("../outside/w", scratch / "model/out");
    fs::create_symlink("../model2/w", scratch / "model/twin");
    fs::create_symlink("loop", scratch / "model/loop");
    fs::create_directory_symlink("..", scratch / "model/up");
  }

  test::Scratch scratch;
};

Bytes tensor_with_entries(std::string_view lines) {
  Document<TensorProto> tensor;
  tensor->set_data_type(TensorProto::UINT8);
  tensor->add_dims(8);
  tensor->set_data_location(TensorProto::EXTERNAL);
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
    StringStringEntryProto* entry = tensor->add_external_data();
    entry->set_key(line.substr(0, line.find('=')));
    entry->set_value(line.substr(line.find('=') + 1));
  }
  return *serialize(*tensor);
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace onnxwire;
  static const fuzz::Folders folders;
  static const std::string model_folder = folders.scratch / "model";
  LoadOptions options;
  options.external_data.base_folder = model_folder;
  options.external_data.refuse_links = size % 3 == 0;
  options.read_into_memory = size % 2 == 0;
  const auto tensor =
      *parse<TensorProto>(fuzz::tensor_with_entries(fuzz::as_text(data, size)), options);

  const Result<TensorView> view = view_tensor(*tensor);
  if (view) {
    fuzz::require(view->bytes() == "iiiiiiii", "only files inside the folder are read");
  } else {
    fuzz::require(view.error().message() == escape_for_terminal(view.error().message()),
                  "errors are safe to print");
  }
  const auto inlined = serialize(*tensor, {.placement = DataPlacement::all_inline});
  fuzz::require(inlined.has_value() == view.has_value(), "saving finds what reading finds");

  auto model = *parse_text("ir_version: 10 opset_import { version: 21 } graph { name: 'g' }");
  model->mutable_graph()->add_initializer(*tensor)->set_name("w");
  const ExternalData entries = external_data_of(*tensor).value_or({});
  // We can read an absolute location from the named folder, but no runtime can.
  const bool absolute =
      entries.location.find_first_of("/\\") == 0 || entries.location.find(':') == 1;
  const bool sound = view && !absolute;
  fuzz::require(check(*model).passed() == sound, "check finds what reading finds");
  fuzz::require(
      !entries.checksum.empty() || check(*model, {.verify_checksums = true}).passed() == sound,
      "only a checksum can be wrong");
  fuzz::require(diff(*model, *model->clone()).has_value() || !view,
                "what can be read can be compared");
  fuzz::require(!view || *data_file_size(*tensor) >= view->byte_size(),
                "the file holds the tensor");
  return 0;
}
