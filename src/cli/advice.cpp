#include "advice.hpp"

#include <utility>

namespace onnxwire::cli {
namespace {

constexpr std::pair<Advice, const char*> words_in_flags[] = {
    {Advice::raise_max_depth, "raise --max-depth to allow it"},
    {Advice::raise_max_memory, "raise --max-memory to allow it"},
    {Advice::raise_max_inlining_memory, "raise --max-memory to allow it"},
    {Advice::raise_max_pipe_size, "raise --max-pipe-size, or read a file"},
    {Advice::raise_max_expansion, "raise --max-expansion of `shapes` or `check`"},
    {Advice::set_base_folder, "name the folder that has the file with --data-folder"},
    {Advice::repair_location, "repair it with repack --data-folder"},
    {Advice::allow_folder, "to trust it, name the folder that it is really in with --allow-folder"},
    {Advice::allow_links, "leave out --refuse-links to accept it"},
    {Advice::read_as_binary, "if it is ONNX, read it with --from binary"},
    {Advice::read_as_text, "read it with --from text"},
    {Advice::read_as_json, "if it is a model, read it with --from json"},
    {Advice::read_as_onnx_syntax, "read it with --from onnxtxt"},
    {Advice::read_as_safetensors, "give it to a model with edit --set-tensors"},
    {Advice::read_as_npy, "give it to a model with edit --set-tensor"},
    {Advice::read_as_tensor, "read it with print --as tensor"},
    {Advice::write_as_text, "text format can, with --format text"},
    {Advice::drop_unknown_fields, "leave them out with print --drop-unknown-fields"},
    {Advice::quote_unknown_fields, "print it with --no-guess, or remove it"},
    {Advice::print_in_full, "print it again with --full"},
    {Advice::use_external_data, "move the weights to a data file with --external NAME"},
    {Advice::allow_over_2gib,
     "move the weights to a data file with --external NAME, or add --allow-over-2gib"},
    {Advice::keep_references,
     "say where the data is with --data-folder, or save without it with --keep-references"},
    {Advice::clear_external_data, "print it with --format text, and remove one of the two"},
    {Advice::force, "choose another name or folder, or insist with --force"},
    {Advice::saturate, "to store the largest value in their place, add --saturate"},
    {Advice::skip_size_check, "mend that first, or add --no-size-check"},
    {Advice::allow_partial, "to accept that, give --partial"},
    {Advice::add_prefix,
     "unless that is an output to --connect to an input, add --prefix-a or --prefix-b"},
    {Advice::declare_type, "give it one with --set-type NAME TYPE"},
    {Advice::set_opset, "convert it first with --set-opset"},
};

}  // namespace

std::string_view advice_in_flags(Advice advice) {
  for (const auto& [value, words] : words_in_flags) {
    if (value == advice) return words;
  }
  return {};
}

}  // namespace onnxwire::cli
