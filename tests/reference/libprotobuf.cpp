#include "reference/libprotobuf.hpp"

#include <onnx/onnx-data.pb.h>
#include <onnx/onnx-operators-ml.pb.h>

namespace schema = onnx;
#include "reference/accessor_dump.hpp"
#include "reference/message_types.hpp"

namespace onnxwire::test {

std::optional<ReferenceParse> reference_parse(std::string_view type,
                                              std::initializer_list<std::string_view> inputs,
                                              bool with_values) {
  std::optional<ReferenceParse> result;
  with_message_type(type, [&]<class M>(std::type_identity<M>) {
    M merged;
    for (const std::string_view input : inputs) {
      M message;
      if (!message.ParseFromString(input)) return;
      merged.MergeFrom(message);
    }
    result = {merged.SerializeAsString(), with_values ? AccessorDump(merged).text : ""};
  });
  return result;
}

}  // namespace onnxwire::test
