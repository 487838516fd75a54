// Which extension stands for which format. Those of models are the onnx package's.
#include "onnxwire/file_format.hpp"

#include "os/path.hpp"

namespace onnxwire {
namespace {

struct Extension {
  std::string_view text;
  FileFormat format;
};

constexpr Extension extensions[] = {
    {".textproto", FileFormat::text},      {".txtpb", FileFormat::text},
    {".prototxt", FileFormat::text},       {".pbtxt", FileFormat::text},
    {".json", FileFormat::json},           {".onnxjson", FileFormat::json},
    {".onnxtxt", FileFormat::onnx_syntax}, {".onnxtext", FileFormat::onnx_syntax},
};

bool has_extension(const Path& path, std::string_view extension) {
  return os::without_case(path.string()).ends_with(extension);
}

}  // namespace

FileFormat format_of(const Path& path) {
  for (const auto& [text, format] : extensions) {
    if (has_extension(path, text)) return format;
  }
  return FileFormat::binary;
}

bool is_safetensors_name(const Path& data_file) { return has_extension(data_file, ".safetensors"); }

}  // namespace onnxwire
