// From safetensors files to tensors.
#include <set>

#include "base/json_reader.hpp"
#include "base/out_of_memory.hpp"
#include "format/safetensors/index.hpp"
#include "load/input.hpp"
#include "load/recognize.hpp"
#include "load/safetensors_header.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/safetensors.hpp"
#include "onnxwire/tensor_view.hpp"
#include "os/path.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire {
namespace detail::safetensors {
namespace {

/// Adds the tensors of one file after another to a graph.
class CheckpointReader {
 public:
  CheckpointReader(GraphProto& graph, const LoadOptions& options)
      : graph_(graph), options_(options) {}

  /// With a `location` the tensors refer to the file, and otherwise they share its bytes.
  Result<void> add_file(const Bytes& file, std::string_view location) {
    ONNXWIRE_TRY_VALUE(const Header& header, read_header(file.view(), options_.max_memory));
    ONNXWIRE_TRY(check_unchanged(file));
    input_size_ += header.data_start;
    for (const auto& [key, value] : header.metadata) {
      if (!keys_.insert(key).second) continue;
      StringStringEntryProto& entry = *graph_.add_metadata_props();
      entry.set_key(key);
      entry.set_value(value);
      ONNXWIRE_TRY(within_budget());
    }
    for (const HeaderEntry& entry : header.entries) {
      if (is_padding(entry)) continue;
      TensorProto& tensor = *graph_.add_initializer();
      tensor.set_name(entry.name);
      if (!names_.insert(tensor.name()).second)
        return failure(ErrorCode::malformed, {quoted_name(entry.name), " is in another shard too"});
      tensor.set_data_type(entry.data_type);
      tensor.mutable_dims()->assign(entry.dims);
      if (entry.data_type == TensorProto::UNDEFINED) {
        tensor.set_doc_string(entry.dtype);
      } else {
        attach(tensor, file, location, static_cast<std::size_t>(header.data_start + entry.begin),
               static_cast<std::size_t>(entry.end - entry.begin));
      }
      ONNXWIRE_TRY(within_budget());
    }
    return {};
  }

  bool has(std::string_view name) const { return names_.contains(name); }

 private:
  Result<void> within_budget() const {
    const std::uint64_t budget = options_.max_memory.value_or(default_memory_budget(input_size_));
    if (arena_of(graph_).content_size() - shared_size_ <= budget) return {};
    return memory_limit_error(budget);
  }

  static bool is_padding(const HeaderEntry& entry) {
    return entry.name.starts_with(padding_prefix) && entry.name.ends_with("__") &&
           entry.data_type == TensorProto::UINT8;
  }

  void attach(TensorProto& tensor, const Bytes& file, std::string_view location, std::size_t offset,
              std::size_t size) {
    if (location.empty() || size == 0) {
      const std::uint64_t before = arena_of(graph_).content_size();
      tensor.set_raw_data(file.slice(offset, size));
      shared_size_ += arena_of(graph_).content_size() - before;
      return;
    }
    refer_to(tensor, location, offset, size);
  }

  GraphProto& graph_;
  const LoadOptions& options_;
  std::set<std::string_view> names_;
  std::set<std::string> keys_;  // Of metadata, which each shard may repeat.
  std::uint64_t input_size_ = 0;
  std::uint64_t shared_size_ = 0;  // What the arena counts for weights that it only views.
};

Result<void> add_shards(CheckpointReader& reader, std::string_view index, DataSource* source) {
  ONNXWIRE_TRY_VALUE(const auto& files, read_index(index));
  if (source == nullptr) return no_folder_error();
  std::set<std::string_view> added;
  for (const auto& [name, location] : files) {
    Result<void> outcome;
    if (added.insert(location).second) {
      const Result<Bytes> shard = source->open(location);
      outcome = shard ? reader.add_file(*shard, location) : shard.error();
    }
    if (outcome && !reader.has(name))
      outcome = failure(ErrorCode::malformed,
                        {"it lacks ", quoted_name(name), ", which the index puts there"});
    if (!outcome) return about("the shard " + quoted_name(location), outcome.error());
  }
  return {};
}

Result<Document<GraphProto>> read_checkpoint(const Input& input, const LoadOptions& options) {
  const Descriptor& type = GraphProto::descriptor();
  ONNXWIRE_TRY_VALUE(const Ref<DataSource>& source,
                     DataSource::create(type, input.file, options.external_data,
                                        options.read_into_memory, options.mapped_files));
  ONNXWIRE_TRY_VALUE(Document<GraphProto> graph, with_root<GraphProto>(start_document(
                                                     type, 0, Arena::unlimited, source.get())));
  CheckpointReader reader(graph, options);
  const std::string_view bytes = input.bytes.view();
  if (!is_safetensors(bytes) && JsonReader(bytes).at('{')) {
    ONNXWIRE_TRY(add_shards(reader, bytes, source.get()));
    return graph;
  }
  // The tensors can refer to the file only if its name, as a location, leads to these very bytes.
  const std::string_view name = os::file_name_of(input.file.path);
  const bool looks_elsewhere =
      !options.external_data.base_folder.empty() || options.external_data.resolver;
  const bool can_refer = !name.empty() && !looks_elsewhere && !options.read_into_memory &&
                         name.find("..") == std::string_view::npos &&
                         normalize_location(name).value_or("") == name &&
                         source->open(name).has_value();
  ONNXWIRE_TRY(reader.add_file(input.bytes, can_refer ? name : ""));
  return graph;
}

}  // namespace
}  // namespace detail::safetensors

Result<Document<GraphProto>> load_safetensors(const Path& path, const LoadOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<Document<GraphProto>> {
    const Result<detail::Input> input = detail::read_path(GraphProto::descriptor(), path, options);
    auto graph = input ? detail::safetensors::read_checkpoint(*input, options) : input.error();
    if (!graph) return about(path.string(), graph.error());
    return graph;
  });
}

Result<Document<GraphProto>> parse_safetensors(const Bytes& bytes, const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::safetensors::read_checkpoint({bytes}, options); });
}

}  // namespace onnxwire
