#include "format/safetensors/index.hpp"

#include <algorithm>
#include <set>

#include "base/json_reader.hpp"
#include "format/json/json_writer.hpp"
#include "load/recognize.hpp"
#include "onnxwire/try.hpp"
#include "os/file.hpp"
#include "os/path.hpp"

namespace onnxwire::detail::safetensors {
namespace {

/// Up to `most` bytes. Empty unless it is a regular file that we may read.
Result<std::string> start_of_file(const std::string& path, std::uint64_t most) {
  ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
  if (!info.is_regular()) return std::string();
  ONNXWIRE_TRY_VALUE(const os::File& file, os::File::open_if_readable(path));
  if (!file.is_open()) return std::string();
  std::string text(static_cast<std::size_t>(std::min(info.size, most)), '\0');
  ONNXWIRE_TRY_VALUE(const std::size_t size, file.read(text.data(), text.size(), 0));
  text.resize(size);
  return text;
}

/// Our indexes and our shards both name their producer first.
Result<bool> starts_with_our_mark(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const std::string& start, start_of_file(path, 80));
  return start.find(R"("producer": "onnxwire")") != std::string::npos;
}

}  // namespace

Result<std::map<std::string, std::string>> read_index(std::string_view text) {
  JsonReader json(text);
  std::map<std::string, std::string> files;
  Result<void> read = json.take_object([&](std::string_view key) {
    if (key != "weight_map") return json.skip_value();
    return json.take_object([&](std::string_view name) -> Result<void> {
      std::string& file = files[std::string(name)];
      ONNXWIRE_TRY_VALUE(file, json.take_string());
      return {};
    });
  });
  if (read) read = json.take_end();
  if (!read) return json.located(read.error());
  if (!files.empty()) return files;
  return Error(ErrorCode::malformed,
               "it is JSON, but has no weight_map as an index of safetensors files does");
}

std::string index_text(const std::vector<std::pair<std::string_view, std::string_view>>& files,
                       std::uint64_t total_size) {
  JsonWriter json(JsonWriter::Layout::indented);
  json.open('{');
  json.key("metadata");
  json.open('{');
  json.key("producer");
  json.string("onnxwire");
  json.key("total_size");
  json.number(total_size);
  json.close('}');
  json.key("weight_map");
  json.open('{');
  for (const auto& [name, file] : files) {
    json.key(name);
    json.string(file);
  }
  json.close('}');
  json.close('}');
  return json.text + "\n";
}

Result<bool> is_own_index(const std::string& path) {
  ONNXWIRE_TRY_VALUE(const bool is_marked, starts_with_our_mark(path));
  if (is_marked) return true;
  // One that names no producer, as those of release 0.1, is ours if all its shards are.
  ONNXWIRE_TRY_VALUE(const std::string& text, start_of_file(path, longest_safetensors_header));
  const auto files = read_index(text);
  if (!files) return false;
  std::set<std::string_view> seen;
  for (const auto& [name, file] : *files) {
    if (!seen.insert(file).second) continue;
    if (os::file_name_of(file) != file) return false;
    Result<bool> is_ours = starts_with_our_mark(os::join_path(os::folder_of(path), file));
    if (!is_ours.value_or(false)) return is_ours;
  }
  return true;
}

}  // namespace onnxwire::detail::safetensors
