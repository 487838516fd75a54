#include "hints.hpp"

namespace onnxwire::cli {
namespace {

struct Hint {
  std::string_view advice;  ///< With enough words around the option to tell it from a model's text.
  std::string_view flag;
};

constexpr Hint hints[] = {
    {"; raise max_depth", "--max-depth"},
    {"; raise max_expansion", "--max-expansion"},
    {"; raise max_memory", "--max-memory"},
    {"give one model a prefix", "--prefix-a, --prefix-b"},
    {"; raise max_pipe_size", "--max-pipe-size"},
    {"; set base_folder", "--data-folder"},
    {"to repair it, set base_folder", "repack --data-folder"},
    {"add that to allowed_folders", "--allow-folder"},
    {"which refuse_links", "--refuse-links"},
    {"; read it with load_text", "repack --from text"},
    {"; read it with load_onnx_syntax", "repack --from onnxtxt"},
    {"; text format can, with print_text", "--format text"},
    {"if it is ONNX, read it with load", "without --from"},
    {"a model, read it with load_json", "repack --from json"},
    {"; read it with load_safetensors", "edit --set-tensors"},
    {"; read it with load_npy", "edit --set-tensor"},
    {"out with drop_unknown_fields", "--drop-unknown-fields"},
    {"; load it as a TensorProto", "--as tensor"},
    {"with guess_unknown_messages off", "--no-guess"},
    {"again without shorten_to", "--full"},
    {"with DataPlacement::external", "--external NAME"},
    {"with DataPlacement::keep_references", "--keep-references"},
    {"or insist with force", "--force"},
    {"ask to saturate", "--saturate"},
    {"turn the check of sizes off", "--no-size-check"},
    {"or set allow_over_2gib", "--allow-over-2gib"},
};

}  // namespace

std::string with_flags(std::string_view message) {
  std::string text(message);
  for (const auto& [advice, flag] : hints) {
    // Advice comes last, after any names from the model.
    if (const std::size_t at = text.rfind(advice); at != std::string::npos) {
      text.insert(at + advice.size(), " (" + std::string(flag) + ")");
    }
  }
  return text;
}

}  // namespace onnxwire::cli
