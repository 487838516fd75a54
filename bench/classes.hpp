// The classes of onnx.pb.h, from libprotobuf and from the stand-in, behind one interface.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

namespace onnxwire::bench {

/// A ModelProto on the heap.
using Held = std::shared_ptr<const void>;

struct Classes {
  Held (*parse_memory)(std::string_view bytes);
  Held (*parse_stream)(const std::string& path);
  /// To a new string, whose size it returns.
  std::size_t (*serialize)(const Held& model);
};

extern const Classes protobuf_classes;
extern const Classes stand_in_classes;

/// Parses by path with the stand-in, reads every cache line of every initializer through its view,
/// and returns their total size.
std::size_t read_through_views(const std::string& path);

}  // namespace onnxwire::bench
