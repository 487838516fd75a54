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

/// Copies and edits a few tensors at random, and tells what is seen through references that were
/// taken on the way. They start as `bytes`, which the stand-in parses from `path` if there is one.
using TranscribeCopies = std::string(unsigned seed, const std::string& bytes,
                                     const std::string& path);

TranscribeCopies protobuf_copies_transcript;
TranscribeCopies stand_in_copies_transcript;

}  // namespace onnxwire::test
