// What a .proto file declares.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/result.hpp"

namespace onnxwire::protoc {

struct DeclaredField {
  std::size_t line = 0;
  std::string label;  ///< `optional`, `repeated`, `required` or empty.
  std::string type;   ///< As written.
  std::string name;
  std::int64_t number = 0;
  std::string oneof;
  std::optional<bool> packed;
  bool has_default = false;
};

struct DeclaredMessage {
  std::size_t line = 0;
  std::string name;  ///< Without the package, such as `TypeProto.Tensor`.
  std::vector<DeclaredField> fields;
};

struct DeclaredValue {
  std::size_t line = 0;
  std::string name;
  std::int64_t number = 0;
};

struct DeclaredEnum {
  std::size_t line = 0;
  std::string name;  ///< Without the package.
  std::vector<DeclaredValue> values;
};

struct ProtoFile {
  bool proto3 = false;
  std::string package;  ///< Names joined by dots, or empty.
  std::vector<std::string> imports;
  std::vector<DeclaredMessage> messages;  ///< Nested ones too.
  std::vector<DeclaredEnum> enums;        ///< Likewise.
};

/// Such as "line 12: ...".
std::string at_line(std::size_t line, std::string_view text);

/// Reads the part of the language that declares messages and enums.
Result<ProtoFile> parse_proto(std::string_view text);

}  // namespace onnxwire::protoc
