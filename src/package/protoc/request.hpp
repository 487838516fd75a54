// protoc's command line, as far as builds use it to generate C++.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "onnxwire/result.hpp"

namespace onnxwire::protoc {

struct Input {
  std::filesystem::path path;
  std::string name;  ///< Its path below an import folder, which its outputs have too.
};

struct Request {
  bool help = false;
  bool version = false;
  std::vector<Input> inputs;
  std::filesystem::path output_folder;
  std::filesystem::path dependency_file;  ///< Empty if none is wanted.
};

Result<Request> parse_request(const std::vector<std::string>& words);

}  // namespace onnxwire::protoc
