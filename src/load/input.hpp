// Getting the bytes of an input to the decoder of its format.
#pragma once

#include "data/data_source.hpp"
#include "decode/decode.hpp"
#include "onnxwire/load.hpp"

namespace onnxwire::detail {

struct Input {
  Bytes bytes;
  ModelFile file = {};
  std::optional<std::uint64_t> offset = {};  ///< Of the bytes, in a regular file.
};

/// Something that can be read only once, and may never end.
struct ByteSource {
  const char* noun;  ///< For errors.
  /// Reads until `size` bytes or the end, and returns the count.
  Result<std::size_t> (*read)(void* object, char* out, std::size_t size);
  void* object;
};

/// Reads `size` bytes, or else all. Fails if there are more than `limit`.
Result<Bytes> read_to_end(const ByteSource& source, std::optional<std::uint64_t> size,
                          std::uint64_t limit);

/// An empty file is no model, though it is a valid message.
Result<void> check_not_empty(const Descriptor& type, const Bytes& bytes);

/// Maps or reads the file. Errors do not name it.
Result<Input> read_path(const Descriptor& type, const Path& path, const LoadOptions& options);

/// The decoder of one format. `origin` is where the tensors will look for external data.
using Decode = Result<Document<Message>> (*)(const Descriptor& type, const Bytes& input,
                                             const DecodeLimits& limits, Shared* origin);

// Errors name the path, if there is one. An empty file is an error if `type` is ModelProto's.
Result<Document<Message>> decode_input(const Descriptor& type, const Path& path,
                                       const LoadOptions& options, Decode decode);
Result<Document<Message>> decode_input(const Descriptor& type, const OpenFile& file,
                                       const LoadOptions& options, Decode decode);
Result<Document<Message>> decode_input(const Descriptor& type, const Bytes& bytes,
                                       const LoadOptions& options, Decode decode);

/// Fails for a name that the system would cut short or misread.
Result<void> check_path(const Path& path);

}  // namespace onnxwire::detail
