#include "onnxwire/advice.hpp"

#include <utility>

namespace onnxwire {
namespace {

constexpr std::pair<Advice, const char*> words_in_cpp[] = {
    {Advice::raise_max_depth, "raise max_depth to allow it"},
    {Advice::raise_max_memory, "raise max_memory to allow it"},
    {Advice::raise_max_inlining_memory, "raise max_memory to allow it"},
    {Advice::raise_max_pipe_size, "raise max_pipe_size, or load from a file"},
    {Advice::raise_max_expansion, "raise max_expansion"},
    {Advice::set_base_folder,
     "set base_folder to the folder that has the file, or give a resolver"},
    {Advice::repair_location, "to repair it, set base_folder when loading, and save the model"},
    {Advice::allow_folder, "to trust it, add the folder that it is really in to allowed_folders"},
    {Advice::allow_links, "turn refuse_links off to accept it"},
    {Advice::allow_hard_links, "turn refuse_hard_links off to accept it"},
    {Advice::read_as_binary, "if it is ONNX, read it with load"},
    {Advice::read_as_text, "read it with load_text"},
    {Advice::read_as_json, "if it is a model, read it with load_json"},
    {Advice::read_as_onnx_syntax, "read it with load_onnx_syntax"},
    {Advice::read_as_safetensors, "read it with load_safetensors"},
    {Advice::read_as_npy, "read it with load_npy"},
    {Advice::read_as_tensor, "load it as a TensorProto"},
    {Advice::write_as_text, "text format can, with print_text"},
    {Advice::drop_unknown_fields, "leave them out with drop_unknown_fields"},
    {Advice::quote_unknown_fields, "print it with guess_unknown_messages off, or remove it"},
    {Advice::print_in_full, "print it again without shorten_to"},
    {Advice::use_external_data, "move the weights to a data file with DataPlacement::external"},
    {Advice::allow_over_2gib,
     "move the weights to external data with DataPlacement::external, or set allow_over_2gib"},
    {Advice::keep_references,
     "load with base_folder, or save without the data with DataPlacement::keep_references"},
    {Advice::clear_external_data,
     "to keep that, use set_tensor_bytes, or call clear_data_location() and clear_external_data()"},
    {Advice::force, "choose another name or folder, or insist with force"},
    {Advice::saturate, "to store the largest value in their place, ask to saturate"},
    {Advice::skip_size_check, "mend that first, or turn the check of sizes off"},
    {Advice::allow_partial, "to accept that, give allow_partial"},
    {Advice::add_prefix,
     "unless that is an output to connect to an input, give one model a prefix"},
    {Advice::declare_type, "give it one with declare_type"},
    {Advice::set_opset, "convert it first with set_opset"},
};

}  // namespace

std::string_view advice_text(Advice advice) noexcept {
  for (const auto& [value, words] : words_in_cpp) {
    if (value == advice) return words;
  }
  return {};
}

}  // namespace onnxwire
