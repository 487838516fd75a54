// Data files that are safetensors files too.
#include "format/safetensors/save_safetensors.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/endian.hpp"
#include "base/out_of_memory.hpp"
#include "compose/weight_names.hpp"
#include "format/json/json_writer.hpp"
#include "format/safetensors/index.hpp"
#include "graph/in_place.hpp"
#include "load/recognize.hpp"
#include "load/safetensors_header.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/fresh_names.hpp"
#include "onnxwire/safetensors.hpp"
#include "onnxwire/try.hpp"
#include "os/path.hpp"
#include "tensor/read_budget.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail::safetensors {
namespace {

/// One tensor of the file, for one or more of the model's that have the same range of a data file.
struct Entry {
  std::vector<Move*> moves;
  std::string_view dtype;
  std::string name = {};

  const TensorView& view() const { return moves[0]->view; }
};

Result<std::string_view> dtype_of(const TensorView& view) {
  const auto* dtype = std::find_if(std::begin(dtypes), std::end(dtypes), [&](const Dtype& one) {
    return one.data_type == view.data_type();
  });
  const bool fills_bytes = element_bits(view.data_type()) >= 8 || view.element_count() % 2 == 0;
  if (dtype != std::end(dtypes) && fills_bytes) return dtype->name;
  return tensor_error(
      view.tensor(),
      {"safetensors cannot hold ", dtype != std::end(dtypes) ? "an odd number of " : "",
       data_type_name(view.data_type()), "; use a plain data file"},
      ErrorCode::invalid_argument);
}

void describe_entry(JsonWriter& json, std::string_view name, std::string_view dtype,
                    std::span<const std::int64_t> dims, std::uint64_t begin, std::uint64_t end) {
  json.key(name);
  json.open('{');
  json.key("dtype");
  json.string(dtype);
  json.key("shape");
  json.open('[');
  for (const std::int64_t size : dims) json.number(size);
  json.close(']');
  json.key("data_offsets");
  json.open('[');
  json.number(begin);
  json.number(end);
  json.close(']');
  json.close('}');
}

/// The entries of one file. Offsets count from the end of its header.
class Shard {
 public:
  explicit Shard(const SaveOptions& options)
      : align_(options.align),
        header_align_(std::max<std::uint64_t>(align_.value_or(usual_align(options)), 8)) {}

  /// No less than the size of the file would be with `entry`.
  std::uint64_t size_with(const Entry& entry) const {
    return rounded_up(header_bound_ + header_bound_of(entry), header_align_) +
           rounded_up(data_bound_, align_.value_or(1)) + entry.view().byte_size();
  }

  void add(const Entry& entry) {
    entries.push_back(&entry);
    header_bound_ += header_bound_of(entry);
    data_bound_ = rounded_up(data_bound_, align_.value_or(1)) + entry.view().byte_size();
  }

  Result<void> lay_out(SavePlan& plan, FreshNames& names) {
    // Sizes with more factors of two go first, which aligns every element without a gap.
    const auto evenness = [](const Entry* entry) {
      return std::countr_zero(entry->view().byte_size() | 64);
    };
    if (!align_)
      std::stable_sort(entries.begin(), entries.end(),
                       [&](const Entry* a, const Entry* b) { return evenness(a) > evenness(b); });

    DataFile& file = plan.data_files.emplace_back();
    JsonWriter json;
    json.open('{');
    json.key(metadata_key);
    json.raw(own_safetensors_metadata);
    for (const Entry* entry : entries) {
      const std::uint64_t begin = rounded_up(file.size, align_.value_or(1));
      if (const auto gap = static_cast<std::int64_t>(begin - file.size); gap > 0) {
        const std::string name = names.make(concat({padding_prefix, file.extents.size(), "__"}));
        describe_entry(json, name, "U8", {&gap, 1}, file.size, begin);
      }
      file.size = begin + entry->view().byte_size();
      describe_entry(json, entry->name, entry->dtype, entry->view().dims(), begin, file.size);
      file.extents.push_back({&entry->view(), {}, entry->view().byte_size(), begin});
    }
    json.close('}');

    const std::uint64_t data_start = rounded_up(size_field + json.text.size(), header_align_);
    if (data_start - size_field > longest_safetensors_header) {
      return failure(ErrorCode::too_large,
                     {"the header of a safetensors file may take ", longest_safetensors_header,
                      " bytes, and this would take ", data_start - size_field});
    }
    file.header = std::string(size_field, '\0') + json.text;
    file.header.resize(static_cast<std::size_t>(data_start), ' ');
    store_little<std::uint64_t>(file.header.data(), data_start - size_field);
    file.size += data_start;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      file.extents[i].offset += data_start;
      for (Move* move : entries[i]->moves) add_reference(plan, *move, file, file.extents[i].offset);
    }
    return {};
  }

  std::vector<const Entry*> entries;

 private:
  static std::uint64_t rounded_up(std::uint64_t size, std::uint64_t step) {
    return (size + step - 1) / step * step;
  }

  /// Data that starts on a page is written, and mapped, faster. A tiny shard has no room for that.
  static std::uint64_t usual_align(const SaveOptions& options) {
    return options.shard_size.value_or(1 << 20) < 1 << 20 ? 64 : 4096;
  }

  std::uint64_t header_bound_of(const Entry& entry) const {
    constexpr std::uint64_t for_padding = 160, longest_offset = ~std::uint64_t{0};
    JsonWriter json;
    describe_entry(json, entry.name, entry.dtype, entry.view().dims(), longest_offset,
                   longest_offset);
    return json.text.size() + 2 + (align_ ? for_padding : 0);
  }

  std::optional<std::uint64_t> align_;
  std::uint64_t header_align_;
  std::uint64_t header_bound_ =
      size_field + metadata_key.size() + own_safetensors_metadata.size() + 6;
  std::uint64_t data_bound_ = 0;
};

class Format final : public DataFormat {
 public:
  Format(const Message& root, const SaveOptions& options) : root_(root), options_(options) {}

  Result<void> lay_out(SavePlan& plan, std::span<Move* const> outgoing) override {
    ONNXWIRE_TRY(collect_entries(outgoing));
    name_entries();
    for (const Entry& entry : entries_) {
      if (shards_.empty() ||
          (options_.shard_size && shards_.back().size_with(entry) > *options_.shard_size)) {
        shards_.emplace_back(options_);
      }
      shards_.back().add(entry);
    }
    for (Shard& shard : shards_) ONNXWIRE_TRY(shard.lay_out(plan, names_));
    return {};
  }

  Result<bool> claim_index(std::span<const DataName> names, const std::string& model) override {
    if (names.empty()) return false;
    const std::string path = index_path_for(names);
    Result<bool> is_there = check_old_index(path, model);
    if (!is_there.has_value()) return about_data_file(os::file_name_of(path), is_there.error());
    // One file needs no index, but an old one must not go on leading to the old weights.
    if (*is_there || names.size() > 1) index_path_ = path;
    return *is_there && names.size() > 1;
  }

  Result<void> write_index(std::span<const DataName> names, const std::string& like,
                           Transaction& transaction) override {
    if (index_path_.empty()) return {};
    const std::string index = index_of(names);
    const Result<void> written = transaction.write(index_path_, like, [&](const Sink& sink) {
      return sink(index) ? Result<void>() : Error(ErrorCode::cancelled, "cancelled");
    });
    return written ? written : about_data_file(os::file_name_of(index_path_), written.error());
  }

 private:
  /// The first file's path, without the number that a shard has.
  static std::string index_path_for(std::span<const DataName> names) {
    std::string path = names[0].path;
    if (names.size() > 1) {
      const std::size_t number = path.rfind("-00001-of-");
      path.erase(number, path.find('.', number) - number);
    }
    return path += ".index.json";
  }

  /// Whether there is one. Fails if it must stay.
  Result<bool> check_old_index(const std::string& path, const std::string& model) const {
    if (os::without_case(path) == os::without_case(model))
      return Error(ErrorCode::invalid_argument, "that is the model's own name");
    ONNXWIRE_TRY_VALUE(const os::FileInfo& old, os::file_info(path));
    if (!old.is_regular() || options_.force) return old.is_regular();
    ONNXWIRE_TRY_VALUE(const bool is_ours, is_own_index(path));
    if (is_ours) return true;
    return overwrite_refusal("it is the index of a checkpoint that another program wrote");
  }

  Result<void> collect_entries(std::span<Move* const> outgoing) {
    std::map<std::pair<std::uintptr_t, std::uint64_t>, std::size_t> by_range;
    ReadBudget budget;
    for (Move* move : outgoing) {
      const TensorView& view = move->view;
      ONNXWIRE_TRY_VALUE(const std::string_view dtype, dtype_of(view));
      if (view.storage() == TensorStorage::external && view.byte_size() > 0) {
        const auto [known, is_new] =
            by_range.try_emplace({address_of_range(view), view.byte_size()}, entries_.size());
        if (!is_new) {
          entries_[known->second].moves.push_back(move);
          continue;
        }
        if (!budget.spend({&view})) return ReadBudget::exhausted(view.tensor(), "separating");
      }
      entries_.push_back({{move}, dtype});
    }
    return {};
  }

  void name_entries() {
    std::map<const Message*, std::string> known;
    for (auto& [holder, name] : name_weights(root_, names_)) {
      const auto* constant = if_is<AttributeProto>(*holder);
      known[constant != nullptr ? &constant->t() : holder] = std::move(name);
    }
    for (Entry& entry : entries_) {
      const TensorProto& tensor = entry.view().tensor();
      entry.name = known.contains(&tensor) ? known[&tensor]
                                           : names_.make(escape_for_terminal(tensor.name()));
    }
  }

  std::string index_of(std::span<const DataName> names) const {
    std::uint64_t total = 0;
    for (const Entry& entry : entries_) total += entry.view().byte_size();
    std::vector<std::pair<std::string_view, std::string_view>> files;
    for (std::size_t i = 0; i < shards_.size(); ++i) {
      for (const Entry* entry : shards_[i].entries)
        files.emplace_back(entry->name, os::file_name_of(names[i].location));
    }
    return index_text(files, total);
  }

  const Message& root_;
  const SaveOptions& options_;
  FreshNames names_;
  std::vector<Entry> entries_;
  std::vector<Shard> shards_;
  std::string index_path_;  // Empty if there is to be no index.
};

}  // namespace

Result<void> save_to(const Message& message, const Path& path, const SaveOptions& options,
                     const PlannedPrinter& print) {
  Format format(message, options);
  return detail::save_to(message, path, options, &format, print);
}

}  // namespace detail::safetensors

Result<void> save_with_safetensors(const Message& message, const Path& path,
                                   const SaveOptions& options) {
  return detail::catch_out_of_memory([&] {
    SaveOptions external = options;
    external.placement = DataPlacement::external;
    if (options.data_file.empty()) {
      external.data_file = concat({os::file_name_of(path.string()), ".safetensors"});
    }
    return detail::naming_output(path, detail::safetensors::save_to(message, path, external, {}));
  });
}

}  // namespace onnxwire
