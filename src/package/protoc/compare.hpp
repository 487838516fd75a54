// Whether a .proto file is a part of the schema that the library has.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "proto_file.hpp"

namespace onnxwire::protoc {

struct Comparison {
  std::vector<std::string> faults;         ///< Why the stand-in cannot serve for the file.
  std::vector<std::string> left_out;       ///< What it declares that ONNX has since withdrawn.
  std::optional<std::int64_t> ir_version;  ///< Its `IR_VERSION`, which grows with each release.
};

/// The file may lack anything, as older releases of ONNX do.
Comparison compare_with_schema(const ProtoFile& file);

}  // namespace onnxwire::protoc
