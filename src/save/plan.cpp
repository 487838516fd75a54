#include "save/plan.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "base/limits.hpp"
#include "base/strings.hpp"
#include "message/slots.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/walk.hpp"
#include "tensor/data_source.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {
namespace {

constexpr std::uint64_t default_file_alignment = 4096;

Result<void> check_options(const SaveOptions& options, const Destination* destination) {
  if (options.align && (!std::has_single_bit(*options.align) || *options.align > highest_align)) {
    return failure(ErrorCode::invalid_argument,
                   {"align must be a power of two up to 1 GiB, not ", *options.align});
  }
  if (options.shard_size == 0U)
    return Error(ErrorCode::invalid_argument, "shard_size must not be 0");
  if (options.placement == DataPlacement::external && destination == nullptr) {
    return Error(ErrorCode::invalid_argument,
                 "external data needs a model that is saved to a path");
  }
  return check_depth_option(options.max_depth);
}

/// A tensor that cannot be sized stays as it is, since nothing is lost that way.
bool is_large_and_numeric(const TensorProto& tensor, std::uint64_t threshold) {
  if (!element_type(tensor.data_type()).is_numeric() || tensor.has_segment()) return false;
  const Result<std::uint64_t> size = byte_size(tensor);
  return size && *size != 0 && *size >= threshold;
}

bool has_inline_numbers(const TensorProto& tensor) {
  const FieldDescriptor* typed = typed_field_of(element_type(tensor.data_type()));
  return !tensor.raw_data().empty() || (typed != nullptr && is_present(tensor, *typed));
}

bool external_data_is_aligned(const Message& root, std::uint64_t align) {
  return walk<TensorProto>(root, [&](const TensorProto& tensor) {
    if (!is_external(tensor)) return true;
    const Result<ExternalData> data = external_data_of(tensor);
    return !data || data->offset % align == 0;
  });
}

/// A location cannot have every character that a file name can.
std::string default_data_file(std::string name) {
  for (char& c : name) c = c == ':' || c == '\\' ? '_' : c;
  return name += ".data";
}

std::string shard_name(const std::string& name, std::size_t number, std::size_t count) {
  if (count == 1) return name;
  const auto padded = [](std::size_t n) {
    const std::string digits = concat({n});
    return std::string(5 - std::min<std::size_t>(5, digits.size()), '0') + digits;
  };
  const std::size_t dot = name.find_last_of("./");
  const bool has_extension = dot != std::string::npos && name[dot] == '.';
  const std::size_t stem = has_extension ? dot : name.size();
  return concat(
      {name.substr(0, stem), "-", padded(number), "-of-", padded(count), name.substr(stem)});
}

class Planner {
 public:
  Planner(const SaveOptions& options, bool data_goes_along)
      : options_(options), data_goes_along_(data_goes_along) {}

  Result<void> consider(const TensorProto& tensor, const FieldPath& path) {
    const DataPlacement placement = options_.placement;
    const bool large = is_large_and_numeric(tensor, options_.threshold);
    const bool to_file =
        placement == DataPlacement::external ? large : data_goes_along_ && has_reference(tensor);
    const bool to_inline =
        placement == DataPlacement::all_inline || placement == DataPlacement::external;
    if (!to_file && !(is_external(tensor) ? to_inline : large && options_.align)) return {};

    if (is_external(tensor) && has_inline_numbers(tensor)) {
      const Error error =
          tensor_error(tensor, {"it is external but also has inline data, which would be lost; to "
                                "keep that, call clear_data_location() and clear_external_data()"});
      return Error(error.code(), error.cause(), std::nullopt, path.string());
    }
    const Result<TensorView> view = view_tensor(tensor);
    if (!view) {
      const bool unasked = to_file && placement == DataPlacement::automatic;
      return Error(
          view.error().code(),
          concat({view.error().cause(), unasked ? "; to save without the data, keep the references "
                                                  "with DataPlacement::keep_references"
                                                : ""}),
          std::nullopt, path.string());
    }
    Move& move = plan_.moves.emplace(&tensor, Move{*view}).first->second;
    move.aligned = !to_file && large && options_.align;
    if (to_file) place(move);
    for (const FieldPath::Step& step : path.steps()) plan_.enclosing[step.parent] |= move.aligned;
    return {};
  }

  /// The files get their names only now that their number is known.
  SavePlan finish(const std::string& data_file) {
    for (std::size_t i = 0; i < plan_.data_files.size(); ++i) {
      DataFile& file = plan_.data_files[i];
      file.location = shard_name(data_file, i + 1, plan_.data_files.size());
      for (const Move* placed : file.contents) {
        Move& move = plan_.moves.find(&placed->view.tensor())->second;
        move.reference = &make_reference(move, file.location);
      }
    }
    return std::move(plan_);
  }

 private:
  void place(Move& move) {
    const std::uint64_t align = options_.align.value_or(default_file_alignment);
    std::vector<DataFile>& files = plan_.data_files;
    move.offset = files.empty() ? 0 : (files.back().size + align - 1) / align * align;
    const std::uint64_t end = move.offset + move.view.byte_size();
    if (files.empty() || end > options_.shard_size.value_or(end)) {
      files.emplace_back();
      move.offset = 0;
    }
    files.back().contents.push_back(&move);
    files.back().size = move.offset + move.view.byte_size();
  }

  const TensorProto& make_reference(const Move& move, std::string_view location) {
    TensorProto& reference = *plan_.references->add_tensor_values();
    const auto add = [&](std::string_view key, std::string_view value) {
      StringStringEntryProto& entry = *reference.add_external_data();
      entry.set_key(key);
      entry.set_value(value);
    };
    add("location", location);
    add("offset", concat({move.offset}));
    add("length", concat({move.view.byte_size()}));
    // A checksum was that of the old file.
    for (const StringStringEntryProto& entry : move.view.tensor().external_data()) {
      const std::string_view key = entry.key();
      if (key != "location" && key != "offset" && key != "length" && key != "checksum") {
        add(key, entry.value());
      }
    }
    reference.set_data_location(TensorProto::EXTERNAL);
    return reference;
  }

  const SaveOptions& options_;
  bool data_goes_along_;
  SavePlan plan_;
};

}  // namespace

Result<SavePlan> plan_save(const Message& root, const SaveOptions& options,
                           const Destination* destination) {
  ONNXWIRE_TRY(check_options(options, destination));

  std::string data_file;
  bool data_goes_along = false;
  if (destination != nullptr) {
    const std::string wanted =
        options.data_file.empty() ? default_data_file(destination->name) : options.data_file;
    Result<std::string> name = normalize_location(wanted);
    if (!name) {
      return failure(ErrorCode::invalid_argument,
                     {"data file ", quoted_name(wanted), ": ", name.error().cause()});
    }
    data_file = *std::move(name);
    data_goes_along = options.placement == DataPlacement::automatic &&
                      (!references_survive(root, *destination) ||
                       (options.align && !external_data_is_aligned(root, *options.align)));
  }

  Planner planner(options, data_goes_along);
  const bool moves_data = options.placement == DataPlacement::all_inline ||
                          options.placement == DataPlacement::external;
  if (moves_data || data_goes_along || options.align) {
    const Result<void> planned =
        walk<TensorProto>(root, [&](const TensorProto& tensor, const FieldPath& path) {
          const bool too_deep = path.steps().size() > static_cast<std::size_t>(options.max_depth);
          return too_deep ? too_deep_error(options.max_depth) : planner.consider(tensor, path);
        });
    if (!planned) return planned.error();
  }
  return planner.finish(data_file);
}

}  // namespace onnxwire::detail
