// Loading and saving, in each format.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/file_format.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/references.hpp"
#include "onnxwire/safetensors.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "snapshots.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

using Loaded = Result<Document<Message>>;

/// By onnx's name for it. An empty one leaves it to the extension.
FileFormat format_named(std::string_view name) {
  if (name.empty()) return FileFormat::by_extension;
  if (name == "protobuf") return FileFormat::binary;
  if (name == "textproto") return FileFormat::text;
  if (name == "json") return FileFormat::json;
  if (name == "onnxtxt") return FileFormat::onnx_syntax;
  raise(PyExc_ValueError, "the format must be protobuf, textproto, json or onnxtxt");
}

Path path_in(const nb::bytes& name) { return std::string(name.c_str(), name.size()); }

/// For a file object, whose `name` is empty if it has none.
FileFormat format_for(std::string_view format_name, const nb::bytes& name) {
  return format_name.empty() ? format_of(path_in(name)) : format_named(format_name);
}

struct Reading {
  LoadOptions options;
  bool inlines_data = false;
  MappedKinds mapped = MappedKinds::large_and_safe;
};

/// For a load that may open files.
Reading with_snapshots(Reading reading) {
  reading.options.mapped_files = &snapshots(reading.mapped);
  return reading;
}

/// As onnx does, but the tensors view their data files instead of copying them.
Result<void> inline_external_data(Message& root) {
  return walk_mutable<TensorProto>(root, [](TensorProto& tensor) -> Result<void> {
    if (!is_external(tensor)) return {};
    ONNXWIRE_TRY_VALUE(const TensorView& view, view_tensor(tensor));
    ONNXWIRE_TRY_VALUE(const Bytes& bytes, view.share_bytes());
    ONNXWIRE_TRY(set_tensor_bytes(tensor, bytes));
    tensor.clear_external_data();
    tensor.set_data_location(TensorProto::DEFAULT);
    return {};
  });
}

Loaded finish(Loaded document, const Reading& reading) {
  if (document && reading.inlines_data) ONNXWIRE_TRY(inline_external_data(**document));
  return document;
}

nb::object load_file(std::string_view type_name, const nb::bytes& name,
                     std::string_view format_name, const Reading& asked) {
  const auto work = [type = &type_named(type_name), path = path_in(name),
                     format = format_named(format_name),
                     reading = with_snapshots(asked)](const Stop& /*stop*/) {
    return finish(load_as(format, *type, path, reading.options), reading);
  };
  return object_for(take(long_call(work), raise_from_decoding));
}

nb::object load_checkpoint(const nb::bytes& name) {
  const auto work = [path = path_in(name),
                     reading = with_snapshots({})](const Stop& /*stop*/) -> Loaded {
    ONNXWIRE_TRY_VALUE(Document<GraphProto> graph, load_safetensors(path, reading.options));
    return Document<Message>(std::move(graph));
  };
  return object_for(take(long_call(work), raise_from_decoding));
}

nb::object parse_buffer(std::string_view type_name, nb::handle buffer, std::string_view format_name,
                        const Reading& asked, const nb::bytes& name) {
  const Bytes bytes = copy_of_buffer(buffer);
  const bool has_folder = !asked.options.external_data.base_folder.empty();
  const auto work = [type = &type_named(type_name), format = format_for(format_name, name), bytes,
                     reading = has_folder ? with_snapshots(asked) : asked](const Stop& /*stop*/) {
    return finish(parse_as(format, *type, bytes, reading.options), reading);
  };
  return object_for(take(call_for_size(bytes.size(), work), raise_from_decoding));
}

void save_file(MessageObject& source, const nb::bytes& name, std::string_view format_name,
               const SaveOptions& options) {
  const FileFormat format = format_named(format_name);
  Hold hold(source.tree(), Hold::To::read);
  const auto is_saved = std::make_shared<std::atomic<bool>>(false);
  auto work = [hold = std::move(hold), message = &source.read(), path = path_in(name), format,
               how = options, is_saved](Stop& stop) mutable {
    // They are equal only in the last call, after which files are replaced.
    how.progress = [&](std::uint64_t done, std::uint64_t total) {
      return done == total && total != 0 ? stop.begin_last_step() : !stop;
    };
    Result<void> outcome = save_as(format, *message, path, how);
    *is_saved = outcome.has_value();
    return outcome;
  };
  try {
    take(long_call(std::move(work)));
  } catch (nb::python_error& interruption) {
    if (*is_saved)
      raise_with_note(interruption, "It came too late to stop the save, which is complete.");
    throw;
  }
}

/// Whether references would be parted from their data in a file object. Those of a message that was
/// built or parsed have no data that we know of, and are the caller's to place.
bool would_lose_data(MessageObject& source, const nb::bytes& name) {
  const Message& message = source.read();
  bool has_data = false;
  walk<TensorProto>(message, [&](const TensorProto& tensor) {
    has_data = has_data || (is_external(tensor) && !data_folder_of(tensor).empty());
  });
  return has_data && (name.size() == 0 || !take(references_survive(message, path_in(name))));
}

/// `print(message, sink)` writes it.
template <class Print>
nb::object printed(MessageObject& source, Print print) {
  Hold hold(source.tree(), Hold::To::read);
  const Message* const message = &source.read();
  const std::uint64_t size = serialized_size(*message).value_or(smallest_long_work);
  auto write = [hold = std::move(hold), message, print](const Stop& stop) -> Result<std::string> {
    std::string text;
    ONNXWIRE_TRY(print(*message, [&](std::string_view piece) {
      text += piece;
      return !stop;
    }));
    return text;
  };
  return bytes_object(take(call_for_size(size, std::move(write))));
}

/// Straight into the `bytes`, so that it is in memory once.
nb::object serialized(MessageObject& source, std::string_view format_name,
                      const SaveOptions& options, const nb::bytes& name) {
  if (const FileFormat format = format_for(format_name, name); format != FileFormat::binary) {
    return printed(source, [format, options](const Message& message, const Sink& sink) {
      return serialize_as(format, message, sink, options);
    });
  }
  Hold hold(source.tree(), Hold::To::read);
  const Message& message = source.read();
  const std::uint64_t size = take(serialized_size(message, options));
  nb::object bytes = own(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
  auto fill = [&, hold = std::move(hold), out = PyBytes_AS_STRING(bytes.ptr())](const Stop& stop) {
    std::size_t written = 0;
    const Sink copy = [&](std::string_view piece) {
      written += piece.copy(out + written, size - written);
      return !stop;
    };
    return serialize_to(message, copy, options);
  };
  take(call_for_size(size, std::move(fill), OnInterrupt::wait));
  return bytes;
}

/// Text that has a limit is for people, and so may show references that have gone stale.
nb::object described(MessageObject& source, std::optional<std::size_t> shorten_to) {
  const TextOptions options = {highest_max_depth,
                               shorten_to.value_or(std::numeric_limits<std::size_t>::max())};
  return printed(source, [options](const Message& message, const Sink& sink) {
    return print_text(message, sink, options);
  });
}

void make_reading(Reading* self, bool inlines_data, const nb::bytes& base_folder,
                  bool folder_is_implied, const std::vector<nb::bytes>& allowed_folders,
                  bool allow_hard_links, bool read_into_memory, bool always_map,
                  bool for_one_tensor, int max_depth, std::optional<std::uint64_t> max_memory) {
  LoadOptions options = {.max_depth = max_depth,
                         .max_memory = max_memory,
                         .read_into_memory = read_into_memory,
                         .external_data = {.base_folder = path_in(base_folder),
                                           .refuse_hard_links = !allow_hard_links}};
  options.external_data.base_folder_is_implied = folder_is_implied;
  for (const nb::bytes& folder : allowed_folders)
    options.external_data.allowed_folders.push_back(path_in(folder));
  new (self) Reading{std::move(options), inlines_data,
                     always_map       ? MappedKinds::large
                     : for_one_tensor ? MappedKinds::safe
                                      : MappedKinds::large_and_safe};
}

void make_writing(SaveOptions* self, bool moves_data_out, bool moves_data_in, bool keep_references,
                  const nb::bytes& data_file, std::uint64_t threshold,
                  std::optional<std::uint64_t> shard_size, std::optional<std::uint64_t> align,
                  bool allow_over_2gib, int max_depth, bool force, bool remove_old_data) {
  new (self) SaveOptions{.placement = moves_data_out    ? DataPlacement::external
                                      : moves_data_in   ? DataPlacement::all_inline
                                      : keep_references ? DataPlacement::keep_references
                                                        : DataPlacement::automatic,
                         .data_file = path_in(data_file).string(),
                         .threshold = threshold,
                         .shard_size = shard_size,
                         .align = align,
                         .allow_over_2gib = allow_over_2gib,
                         .max_depth = max_depth,
                         .force = force,
                         .remove_old_data = remove_old_data};
}

}  // namespace

void bind_files(nb::module_& module) {
  using namespace nb::literals;
  const SaveOptions usual;
  const nb::bytes none("");
  module.attr("default_align") = default_align;
  module.attr("default_max_depth") = default_max_depth;

  nb::class_<Reading>(module, "Reading")
      .def("__init__", make_reading, nb::kw_only(), "inlines_data"_a = false,
           "base_folder"_a = none, "folder_is_implied"_a = false, "allowed_folders"_a = nb::tuple(),
           "allow_hard_links"_a = false, "read_into_memory"_a = false, "always_map"_a = false,
           "for_one_tensor"_a = false, "max_depth"_a = default_max_depth,
           "max_memory"_a = nb::none());
  nb::class_<SaveOptions>(module, "Writing")
      .def("__init__", make_writing, nb::kw_only(), "moves_data_out"_a = false,
           "moves_data_in"_a = false, "keep_references"_a = false, "data_file"_a = none,
           "threshold"_a = usual.threshold, "shard_size"_a = nb::none(), "align"_a = nb::none(),
           "allow_over_2gib"_a = false, "max_depth"_a = default_max_depth, "force"_a = false,
           "remove_old_data"_a = false);

  module.def("load", load_file);
  module.def("load_checkpoint", load_checkpoint);
  module.def("parse", parse_buffer, nb::arg(), nb::arg(), nb::arg(), nb::arg(), "name"_a = none);
  module.def("save", save_file);
  module.def("would_lose_data", would_lose_data);
  module.def("serialize", serialized, nb::arg(), nb::arg(), nb::arg(), "name"_a = none);
  module.def("serialized_size", [](MessageObject& message) {
    return take(serialized_size(message.read(), {.max_depth = highest_max_depth}));
  });
  module.def("describe", described, nb::arg(), nb::arg().none());
}

}  // namespace onnxwire::python
