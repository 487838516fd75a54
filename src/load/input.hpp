// Getting the bytes of an input to the decoder of its format.
#pragma once

#include "decode/decode.hpp"
#include "onnxwire/load.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire::detail {

struct Input {
  Bytes bytes;
  ModelFile file = {};
};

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
