// Reading a model, or any other message, from a file or from memory.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>
#include <utility>

#include "onnxwire/bytes.hpp"
#include "onnxwire/document.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

class MappedFiles;

struct LoadOptions {
  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Bytes that decoding may allocate. By default, the lesser of 2 GiB and 16 MiB plus 32 times the
  /// input. The input itself does not count.
  std::optional<std::uint64_t> max_memory = {};

  /// Bytes that may be read from a pipe or stream, which has to be held in memory and may never
  /// end.
  std::uint64_t max_pipe_size = std::uint64_t{8} << 30;

  /// Copies the file and its data files into memory instead of mapping them. The document then
  /// stays usable if someone rewrites them.
  bool read_into_memory = false;

  ExternalDataOptions external_data = {};

  /// For a host that guards mappings against changes to their files: see mapped_files.hpp.
  MappedFiles* mapped_files = nullptr;
};

/// A C file descriptor, or a range of one. It stays the caller's, and may be closed after the load.
struct OpenFile {
  int fd = -1;
  std::optional<std::uint64_t> offset = {};  ///< By default the current position. Not for pipes.
  std::optional<std::uint64_t> size = {};    ///< By default all that follows.
};

// For a root whose type is known only at run time.
ONNXWIRE_API Result<Document<Message>> load(const Descriptor& type, const Path& path,
                                            const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load(const Descriptor& type, const OpenFile& file,
                                            const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> load(const Descriptor& type, std::istream& stream,
                                            const LoadOptions& options = {});
ONNXWIRE_API Result<Document<Message>> parse(const Descriptor& type, const Bytes& bytes,
                                             const LoadOptions& options = {});

namespace detail {

template <class Root>
Result<Document<Root>> with_root(Result<Document<Message>> document) {
  if (!document) return document.error();
  return Document<Root>(*std::move(document));
}

}  // namespace detail

/// Maps the file and decodes it. Strings and weights are views into the mapping, which the document
/// owns; a small file is read instead. An empty file is not a model. A pipe is read to its end, and
/// has no folder for data files; nor have `/dev/stdin` and `/dev/fd/N`.
template <class Root = ModelProto>
Result<Document<Root>> load(const Path& path, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load(Root::descriptor(), path, options));
}

template <class Root = ModelProto>
Result<Document<Root>> load(const OpenFile& file, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load(Root::descriptor(), file, options));
}

/// Reads the stream into memory, from where it is to its end, like a pipe. It must be in binary
/// mode. Its `exceptions()` do not apply: a stream that fails is an error.
template <class Root = ModelProto>
Result<Document<Root>> load(std::istream& stream, const LoadOptions& options = {}) {
  return detail::with_root<Root>(load(Root::descriptor(), stream, options));
}

/// Decodes bytes in memory: `parse(buffer)` copies them, `parse(std::move(buffer))` takes them
/// over, and `parse(borrow(buffer))` views them where they are.
template <class Root = ModelProto>
Result<Document<Root>> parse(const Bytes& bytes, const LoadOptions& options = {}) {
  return detail::with_root<Root>(parse(Root::descriptor(), bytes, options));
}

/// Fails if the bytes view a mapped file that has since been written to. A file that was renamed,
/// removed, or replaced by renaming has not changed. It touches none of the file's pages.
ONNXWIRE_API Result<void> check_unchanged(const Bytes& bytes);

/// The same for every file that the message's document views, and the data files that it has
/// opened. Saving, printing and `view_tensor` check by themselves. Accessors cannot.
ONNXWIRE_API Result<void> check_unchanged(const Message& message);

}  // namespace onnxwire
