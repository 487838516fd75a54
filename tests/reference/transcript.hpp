// What the classes of onnx.pb.h make of some bytes, as text that must be the same from libprotobuf
// and from the stand-in. transcript.cpp is compiled against each.
#pragma once

#include <string>
#include <string_view>

namespace onnxwire::test {

struct Trial {
  std::string_view type;  ///< Such as "TypeProto.Tensor".
  std::string_view input;
  std::string_view second_input = {};  ///< To merge in.
  int piece_size = 1;                  ///< For streams.
};

/// It starts with "accepted" or "refused".
using Transcribe = std::string(const Trial& trial);

Transcribe protobuf_transcript;
Transcribe protobuf_proto3_transcript;
Transcribe stand_in_transcript;
Transcribe stand_in_proto3_transcript;

}  // namespace onnxwire::test
