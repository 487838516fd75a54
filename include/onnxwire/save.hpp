// Writing a model, or any other message. None of this changes the message.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "onnxwire/bytes.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/message.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/sink.hpp"

namespace onnxwire {

/// Where the saved model's tensors keep their data.
enum class DataPlacement {
  /// Inline data stays inline, and external data external. Data files are left alone if the saved
  /// model will find them; otherwise their data goes along, into `data_file`. External weights that
  /// `set_tensor_bytes` has replaced go to a new data file. Output to a buffer or sink has no
  /// folder, and keeps the references as they are.
  automatic,
  /// References are written as they are, even if they will lead nowhere.
  keep_references,
  /// External data moves into the model.
  all_inline,
  /// Numeric tensors of at least `threshold` bytes go to `data_file`, if ONNX Runtime can read them
  /// from there, and the rest inline.
  external,
};

/// What offsets in data files are multiples of, unless `SaveOptions::align` is set.
inline constexpr std::uint64_t default_align = 4096;

/// The largest `SaveOptions::align`: 1 GiB.
inline constexpr std::uint64_t highest_align = std::uint64_t{1} << 30;

struct SaveOptions {
  DataPlacement placement = DataPlacement::automatic;

  /// For `external`, and for data that goes along; it moves nothing by itself, nor does
  /// `shard_size`. Relative to the saved model's folder. By default, the model's file name plus
  /// ".data", with a number added if another model uses that.
  std::string data_file = {};

  /// Smaller tensors are neither moved out nor aligned, so that shapes and scalars stay as they
  /// are.
  std::uint64_t threshold = 1024;

  /// The most bytes in one data file; a larger tensor gets a file to itself. If there are several,
  /// `w.data` becomes `w-00001-of-00003.data` and so on.
  std::optional<std::uint64_t> shard_size = {};

  /// A power of two. Offsets in data files are multiples of it, or else of `default_align`.
  /// If it is set, inline numeric tensors of at least `threshold` bytes are also written as
  /// `raw_data` at such an offset: still ordinary ONNX, but not the bytes that libprotobuf writes.
  std::optional<std::uint64_t> align = {};

  /// Allows one file or buffer of 2 GiB or more, which readers built on libprotobuf cannot open.
  bool allow_over_2gib = false;

  /// Levels of nesting below the root, at most `highest_max_depth`.
  int max_depth = default_max_depth;

  /// Called every few megabytes with the bytes written and to be written, over all files.
  /// Returning false cancels. Both are zero while the save waits for another in the same folder.
  /// In `save` they are equal only in the last call, when all is on disk and no name has changed.
  std::function<bool(std::uint64_t done, std::uint64_t total)> progress = {};

  /// Overwrites the files that you named even if they are read-only, or if other models use them,
  /// which breaks those models. A file that cannot be replaced in one step is written in place.
  bool force = false;

  /// Afterwards removes the data files that the replaced model used and no model uses any more.
  bool remove_old_data = false;

  /// Takes the place of `align` for inline tensors. With 1 they are not aligned.
  std::optional<std::uint64_t> inline_align = {};
};

/// Streams the message to a file, and its data files beside it. At every moment `path` opens to the
/// old weights or to the new ones, so saving over the files that the message was loaded from is
/// safe. Replaced files keep their permissions. It refuses to overwrite a file that another model
/// uses. If `path` is a symbolic link, the file that it leads to is replaced.
///
/// Like all that follow, it fails if a mapped file of the message has been written to.
ONNXWIRE_API Result<void> save(const Message& message, const Path& path,
                               const SaveOptions& options = {});

/// Returns the bytes. By default they are exactly what libprotobuf would write, and may start at
/// any address. With `align`, they start at one that suits every element type.
ONNXWIRE_API Result<Bytes> serialize(const Message& message, const SaveOptions& options = {});

/// Streams the same bytes to `sink`. All refusals come before the first byte, unless a mapped file
/// changes meanwhile.
ONNXWIRE_API Result<void> serialize_to(const Message& message, const Sink& sink,
                                       const SaveOptions& options = {});

/// How many bytes `serialize` would return, however many that is.
ONNXWIRE_API Result<std::uint64_t> serialized_size(const Message& message,
                                                   const SaveOptions& options = {});

struct WriteFileOptions {
  /// What the contents are taken from, such as a tensor's model. Its own files are then protected
  /// wherever they are, no model is replaced, and nothing is if those files have changed.
  const Message* source = nullptr;

  /// As `SaveOptions::force`.
  bool force = false;

  /// As `SaveOptions::progress`, but `total` is zero until the last call.
  std::function<bool(std::uint64_t done, std::uint64_t total)> progress = {};
};

/// Replaces a file as safely as `save` does, with whatever `produce` gives its sink.
ONNXWIRE_API Result<void> write_file(const Path& path,
                                     const std::function<Result<void>(const Sink&)>& produce,
                                     const WriteFileOptions& options = {});

}  // namespace onnxwire
