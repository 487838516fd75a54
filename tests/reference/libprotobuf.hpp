// What libprotobuf makes of some bytes. Its headers stay out of every other file.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onnxwire::test {

struct ReferenceParse {
  std::string serialized;
  std::string values;  ///< An AccessorDump, if asked for.
};

/// Nothing if it refuses them. `type` is a name such as "TypeProto.Tensor". Later `inputs` are
/// parsed alone and then merged in.
std::optional<ReferenceParse> reference_parse(std::string_view type,
                                              std::initializer_list<std::string_view> inputs,
                                              bool with_values = false);

}  // namespace onnxwire::test
