// Loading and saving, in each format.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/detail/references.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/json.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/onnx_syntax.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/text_format.hpp"
#include "onnxwire/walk.hpp"
#include "snapshots.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

using Loaded = Result<Document<Message>>;

/// A format that is text, by onnx's name for it.
struct TextFormat {
  std::string_view name;
  Loaded (*load)(const Descriptor&, const Path&, const LoadOptions&);
  Loaded (*parse)(const Descriptor&, std::string_view, const LoadOptions&);
  Result<void> (*print)(const Message&, const Sink&, int max_depth);
};

constexpr TextFormat text_formats[] = {
    {"textproto", load_text, parse_text,
     [](const Message& message, const Sink& sink, int max_depth) {
       return print_text(message, sink, {.max_depth = max_depth, .guess_unknown_messages = false});
     }},
    {"json", load_json, parse_json,
     [](const Message& message, const Sink& sink, int max_depth) {
       return print_json(message, sink, {.max_depth = max_depth});
     }},
    {"onnxtxt", load_onnx_syntax, parse_onnx_syntax,
     [](const Message& message, const Sink& sink, int max_depth) {
       return print_onnx_syntax(message, sink, {.max_depth = max_depth});
     }},
};

/// Null for the binary format.
const TextFormat* format_named(std::string_view name) {
  for (const TextFormat& format : text_formats) {
    if (format.name == name) return &format;
  }
  if (name == "protobuf") return nullptr;
  raise(PyExc_ValueError, "the format must be protobuf, textproto, json or onnxtxt");
}

Path path_in(const nb::bytes& name) { return std::string(name.c_str(), name.size()); }

struct Reading {
  LoadOptions options;
  bool inlines_data = false;
  WithoutLease without_lease = WithoutLease::read_if_writable;
};

/// For a load that may open files.
Reading with_snapshots(Reading reading) {
  reading.options.internal.mapped_files = &snapshots(reading.without_lease);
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
  return object_for(take(
      long_call([type = &type_named(type_name), path = path_in(name),
                 format = format_named(format_name), reading = with_snapshots(asked)](const Stop&) {
        return finish(format != nullptr ? format->load(*type, path, reading.options)
                                        : load(*type, path, reading.options),
                      reading);
      })));
}

nb::object parse_buffer(std::string_view type_name, nb::handle buffer, std::string_view format_name,
                        const Reading& asked) {
  const Bytes bytes = copy_of_buffer(buffer);
  const Reading reading =
      asked.options.external_data.base_folder.empty() ? asked : with_snapshots(asked);
  const auto work = [type = &type_named(type_name), format = format_named(format_name), bytes,
                     reading](const Stop& /*stop*/) {
    return finish(format != nullptr ? format->parse(*type, bytes.view(), reading.options)
                                    : parse(*type, bytes, reading.options),
                  reading);
  };
  return object_for(take(call_for_size(bytes.size(), work)));
}

void save_file(MessageObject& source, const nb::bytes& name, std::string_view format_name,
               const SaveOptions& options) {
  const TextFormat* const format = format_named(format_name);
  Lease lease(source.tree(), Lease::To::read);
  take(long_call([lease = std::move(lease), message = &source.read(), path = path_in(name), format,
                  how = options](const Stop& stop) mutable -> Result<void> {
    how.progress = [&](std::uint64_t /*done*/, std::uint64_t /*total*/) { return !stop; };
    if (format == nullptr) return save(*message, path, how);
    ONNXWIRE_TRY(detail::refuse_stale_references(*message));
    const auto print = [&](const Sink& file) {
      const Sink until_stopped = [&](std::string_view piece) { return !stop && file(piece); };
      return format->print(*message, until_stopped, how.max_depth);
    };
    return write_file(path, print, {.force = how.force});
  }));
}

/// `print(message, sink)` writes it.
template <class Print>
nb::object printed(MessageObject& source, Print print) {
  Lease lease(source.tree(), Lease::To::read);
  const Message* const message = &source.read();
  const std::uint64_t size = serialized_size(*message).value_or(smallest_long_work);
  auto write = [lease = std::move(lease), message, print](const Stop& stop) -> Result<std::string> {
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
                      const SaveOptions& options) {
  take(detail::refuse_stale_references(source.read()));
  if (const TextFormat* format = format_named(format_name)) {
    return printed(source,
                   [format, depth = options.max_depth](const Message& message, const Sink& sink) {
                     return format->print(message, sink, depth);
                   });
  }
  Lease lease(source.tree(), Lease::To::read);
  const Message& message = source.read();
  const std::uint64_t size = take(serialized_size(message, options));
  nb::object bytes = own(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
  auto fill = [&, lease = std::move(lease),
               out = PyBytes_AS_STRING(bytes.ptr())](const Stop& stop) {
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

void make_reading(Reading* self, bool inlines_data, const nb::bytes& base_folder,
                  const std::vector<nb::bytes>& allowed_folders, bool read_into_memory,
                  bool always_map, int max_depth, std::optional<std::uint64_t> max_memory) {
  LoadOptions options = {.max_depth = max_depth,
                         .max_memory = max_memory,
                         .read_into_memory = read_into_memory,
                         .external_data = {.base_folder = path_in(base_folder)}};
  for (const nb::bytes& folder : allowed_folders)
    options.external_data.allowed_folders.push_back(path_in(folder));
  new (self) Reading{std::move(options), inlines_data,
                     always_map ? WithoutLease::map : WithoutLease::read_if_writable};
}

void make_writing(SaveOptions* self, bool moves_data_out, bool keep_references,
                  const nb::bytes& data_file, std::uint64_t threshold,
                  std::optional<std::uint64_t> shard_size, std::optional<std::uint64_t> align,
                  bool allow_over_2gib, int max_depth, bool force, bool remove_old_data) {
  new (self) SaveOptions{.placement = moves_data_out    ? DataPlacement::external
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
  module.attr("default_max_depth") = default_max_depth;

  nb::class_<Reading>(module, "Reading")
      .def("__init__", make_reading, nb::kw_only(), "inlines_data"_a = false,
           "base_folder"_a = none, "allowed_folders"_a = nb::tuple(), "read_into_memory"_a = false,
           "always_map"_a = false, "max_depth"_a = default_max_depth, "max_memory"_a = nb::none());
  nb::class_<SaveOptions>(module, "Writing")
      .def("__init__", make_writing, nb::kw_only(), "moves_data_out"_a = false,
           "keep_references"_a = false, "data_file"_a = none, "threshold"_a = usual.threshold,
           "shard_size"_a = nb::none(), "align"_a = nb::none(), "allow_over_2gib"_a = false,
           "max_depth"_a = default_max_depth, "force"_a = false, "remove_old_data"_a = false);

  module.def("load", load_file);
  module.def("parse", parse_buffer);
  module.def("save", save_file);
  module.def("serialize", serialized);
  module.def("serialized_size", [](MessageObject& message) {
    return take(serialized_size(message.read(), {.max_depth = highest_max_depth}));
  });
  module.def(
      "describe",
      [](MessageObject& source, std::optional<std::size_t> shorten_to) {
        return printed(source, [shorten_to](const Message& message, const Sink& sink) {
          return print_text(message, sink, {highest_max_depth, shorten_to});
        });
      },
      nb::arg(), nb::arg().none());
}

}  // namespace onnxwire::python
