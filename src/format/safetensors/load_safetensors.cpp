// From safetensors files to tensors.
#include <algorithm>
#include <limits>
#include <set>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "base/strings.hpp"
#include "format/json/json_reader.hpp"
#include "format/safetensors/dtypes.hpp"
#include "format/safetensors/index.hpp"
#include "load/input.hpp"
#include "load/recognize.hpp"
#include "onnxwire/safetensors.hpp"
#include "onnxwire/tensor_view.hpp"
#include "os/path.hpp"

namespace onnxwire {
namespace detail::safetensors {
namespace {

Error damaged(std::initializer_list<Word> words) { return failure(ErrorCode::malformed, words); }

/// Adds the tensors of one file after another to a graph.
class CheckpointReader {
 public:
  CheckpointReader(GraphProto& graph, const LoadOptions& options)
      : graph_(graph), options_(options) {}

  /// With a `location` the tensors refer to the file, and otherwise they share its bytes.
  Result<void> add_file(const Bytes& file, std::string_view location) {
    ONNXWIRE_TRY_VALUE(const std::string_view header, header_of(file.view()));
    input_size_ += header.size();
    ranges_.clear();
    JsonReader json(header);
    Result<void> read = json.take_object([&](std::string_view key) {
      return key == metadata_key ? read_metadata(json) : read_entry(json, key);
    });
    if (read) read = json.take_end();
    if (!read) {
      return Error(read.error().code(), concat({"in its header, ", read.error().cause()}),
                   size_field + json.position());
    }
    const std::size_t data_start = size_field + header.size();
    ONNXWIRE_TRY(require_no_gaps(file.size() - data_start));
    for (const Range& range : ranges_) {
      attach(*range.tensor, file, location, data_start + static_cast<std::size_t>(range.begin),
             static_cast<std::size_t>(range.end - range.begin));
    }
    return within_budget();
  }

  bool has(std::string_view name) const { return names_.contains(name); }

 private:
  struct Range {
    std::uint64_t begin = 1, end = 0;
    TensorProto* tensor = nullptr;
  };

  static Result<std::string_view> header_of(std::string_view file) {
    if (!is_safetensors(file)) {
      const char* verdict = recognize_format(file);
      return failure(ErrorCode::malformed,
                     {"it is ", verdict != nullptr ? verdict : "not a safetensors file"});
    }
    const auto size = load_little<std::uint64_t>(file.data());
    if (size > file.size() - size_field)
      return Error(ErrorCode::truncated, "it ends inside its header");
    return file.substr(size_field, static_cast<std::size_t>(size));
  }

  Result<void> within_budget() const {
    const std::uint64_t budget = options_.max_memory.value_or(default_memory_budget(input_size_));
    if (arena_of(graph_).content_size() - shared_size_ <= budget) return {};
    return memory_limit_error(budget);
  }

  Result<void> read_metadata(JsonReader& json) {
    if (json.take_null()) return {};
    return json.take_object([&](std::string_view key) -> Result<void> {
      Document<StringStringEntryProto> entry;
      entry->set_key(key);
      ONNXWIRE_TRY_VALUE(const std::string_view value, json.take_string());
      entry->set_value(value);
      if (keys_.emplace(entry->key()).second) graph_.add_metadata_props(entry);
      return within_budget();
    });
  }

  Result<void> read_entry(JsonReader& json, std::string_view name) {
    TensorProto& tensor = *graph_.add_initializer();
    tensor.set_name(name);
    Range range = {.tensor = &tensor};
    std::set<std::string, std::less<>> keys;
    Result<void> read = json.take_object([&](std::string_view key) -> Result<void> {
      if (key != "dtype" && key != "shape" && key != "data_offsets") return json.skip_value();
      if (!keys.emplace(key).second) return damaged({key, " is given twice"});
      if (key == "dtype") return read_dtype(json, tensor);
      return key == "shape" ? read_shape(json, tensor) : read_offsets(json, range);
    });
    if (read && keys.size() < 3)
      read = damaged({"one of dtype, shape and data_offsets is missing"});
    if (read) read = require_fitting_size(tensor, range);
    if (read && !is_padding(tensor) && !names_.insert(tensor.name()).second)
      read = damaged({"it is there twice"});
    if (!read) return about(quoted_name(tensor.name()), read.error());
    ranges_.push_back(range);
    if (is_padding(tensor)) graph_.mutable_initializer()->RemoveLast();
    return within_budget();
  }

  static bool is_padding(const TensorProto& tensor) {
    return tensor.name().starts_with(padding_prefix) && tensor.name().ends_with("__") &&
           tensor.data_type() == TensorProto::UINT8;
  }

  static Result<void> read_dtype(JsonReader& json, TensorProto& tensor) {
    ONNXWIRE_TRY_VALUE(const std::string_view name, json.take_string());
    const auto* dtype = std::find_if(std::begin(dtypes), std::end(dtypes),
                                     [&](const Dtype& one) { return one.name == name; });
    if (dtype == std::end(dtypes)) {
      return failure(ErrorCode::invalid_tensor, {"ONNX has no type for ", quoted_name(name)});
    }
    tensor.set_data_type(dtype->data_type);
    return {};
  }

  Result<void> read_shape(JsonReader& json, TensorProto& tensor) const {
    return json.take_list([&]() -> Result<void> {
      ONNXWIRE_TRY_VALUE(const std::uint64_t size,
                         json.take_integer(0, std::numeric_limits<std::int64_t>::max()));
      tensor.add_dims(static_cast<std::int64_t>(size));
      return within_budget();
    });
  }

  static Result<void> read_offsets(JsonReader& json, Range& range) {
    constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
    if (!json.take('[')) return json.expected("'['");
    ONNXWIRE_TRY_VALUE(range.begin, json.take_integer(0, most));
    if (!json.take(',')) return json.expected("','");
    ONNXWIRE_TRY_VALUE(range.end, json.take_integer(0, most));
    return json.take(']') ? Result<void>() : json.expected("']'");
  }

  static Result<void> require_fitting_size(const TensorProto& tensor, const Range& range) {
    ONNXWIRE_TRY_VALUE(const std::uint64_t size, byte_size(tensor));
    if (range.begin <= range.end && range.end - range.begin == size) return {};
    return damaged({"its shape needs ", size, " bytes, but its data runs from ", range.begin,
                    " to ", range.end});
  }

  /// The format demands it, so that no byte has two meanings or none.
  Result<void> require_no_gaps(std::uint64_t data_size) {
    std::sort(ranges_.begin(), ranges_.end(), [](const Range& a, const Range& b) {
      return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
    });
    std::uint64_t covered = 0;
    for (const Range& range : ranges_) {
      if (range.begin != covered) {
        return damaged({"the data of ", quoted_name(range.tensor->name()), " starts at ",
                        range.begin, ", but that before it ends at ", covered});
      }
      covered = range.end;
    }
    if (covered == data_size) return {};
    return failure(covered > data_size ? ErrorCode::truncated : ErrorCode::malformed,
                   {"its header announces ", covered, " bytes of data, but ", data_size, " follow",
                    covered > data_size ? "; copy or download it again" : ""});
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
  std::vector<Range> ranges_;   // Of the file that is being read.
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
      outcome = damaged({"it lacks ", quoted_name(name), ", which the index puts there"});
    if (!outcome) return about("the shard " + quoted_name(location), outcome.error());
  }
  return {};
}

Result<Document<GraphProto>> read_checkpoint(const Input& input, const LoadOptions& options) {
  const Descriptor& type = GraphProto::descriptor();
  ONNXWIRE_TRY_VALUE(const Ref<DataSource>& source,
                     DataSource::create(type, input.file, options.external_data,
                                        options.read_into_memory, options.internal.mapped_files));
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
    if (!graph) return detail::about(path.string(), graph.error());
    return graph;
  });
}

Result<Document<GraphProto>> parse_safetensors(const Bytes& bytes, const LoadOptions& options) {
  return detail::catch_out_of_memory(
      [&] { return detail::safetensors::read_checkpoint({bytes}, options); });
}

}  // namespace onnxwire
