#include "load/recognize.hpp"

#include <algorithm>

#include "base/blanks.hpp"
#include "base/endian.hpp"
#include "data/data_source.hpp"
#include "decode/decode.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/load.hpp"

namespace onnxwire::detail {
namespace {

using std::string_view_literals::operator""sv;

struct Signature {
  std::size_t offset;
  std::string_view magic;
  const char* what;
  Advice advice = Advice::none;
};

constexpr const char* pickle_words =
    "a Python pickle, such as an old PyTorch checkpoint, not ONNX; export the model with "
    "torch.onnx.export";

constexpr const char* tiff_words = "a TIFF picture, not ONNX";
constexpr const char* gif_words = "a GIF picture, not ONNX";

constexpr Signature signatures[] = {
    {0, "PK\3\4",
     "a zip archive, such as a PyTorch checkpoint or a Keras model, not ONNX; unpack "
     "it, or export the model to ONNX"},
    {0, "PK\5\6", "an empty zip archive, not ONNX"},
    {0, "\x1f\x8b", "compressed with gzip; unpack it first"},
    {0, "BZh", "compressed with bzip2; unpack it first"},
    {0, "\3757zXZ", "compressed with xz; unpack it first"},
    {0, "\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
    {0, "\x04\x22\x4d\x18", "compressed with lz4; unpack it first"},
    {0, "7z\xbc\xaf\x27\x1c", "a 7-Zip archive; unpack it first"},
    {0, "Rar!\x1a\x07", "a RAR archive; unpack it first"},
    {257, "ustar", "a tar archive; unpack it first"},
    {0, "GGUF", "a GGUF model, not ONNX; open it with llama.cpp, or export the original to ONNX"},
    {4, "TFL3", "a TFLite model, not ONNX; convert it, for example with tf2onnx"},
    {4, "ORTM",
     "in ORT format, which only ONNX Runtime reads; use the .onnx file it was made from"},
    {0, "\x89HDF\r\n",
     "an HDF5 file, such as a Keras model, not ONNX; convert it, for example with tf2onnx"},
    {0, "\x93NUMPY", "a NumPy array, not ONNX", Advice::read_as_npy},
    {0, "\x89PNG", "a PNG picture, not ONNX"},
    {0, "\xff\xd8\xff", "a JPEG picture, not ONNX"},
    {0, "GIF87a", gif_words},
    {0, "GIF89a", gif_words},
    {8, "WEBPVP8", "a WebP picture, not ONNX"},
    {0, "II*\0"sv, tiff_words},
    {0, "MM\0*"sv, tiff_words},
    {0, "II+\0"sv, tiff_words},
    {0, "MM\0+"sv, tiff_words},
    {4, "ftypavif", "an AVIF picture, not ONNX"},
    {4, "ftypheic", "a HEIC picture, not ONNX"},
    {0, "\x80\2", pickle_words},
    {0, "\x80\3", pickle_words},
    {0, "\x80\4", pickle_words},
    {0, "\x80\5", pickle_words},
    {0, "\xff\xfe", "UTF-16 text, not binary ONNX; a shell's redirection may have converted it"},
};

/// Two letters alone would be weak evidence, so the size of the second header must be plausible.
bool is_bitmap(std::string_view input) {
  if (input.size() < 18 || !input.starts_with("BM")) return false;
  const auto header_size = load_little<std::uint32_t>(input.data() + 14);
  return header_size >= 12 && header_size <= 124;
}

bool is_plain_text(std::string_view start) {
  return std::none_of(start.begin(), start.end(), [](char c) {
    return static_cast<unsigned char>(c) < 0x20 && c != '\n' && c != '\r' && c != '\t';
  });
}

/// Whether `text` starts with a field's name and what follows one in text format.
bool starts_with_field(std::string_view text) {
  const std::size_t name_size = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789");
  if (name_size == 0 || name_size == std::string_view::npos) return false;
  text = after_blanks_and_comments(text.substr(name_size));
  return text.starts_with(':') || text.starts_with('{');
}

Guess recognize_text(std::string_view text) {
  text = after_blanks_and_comments(after_byte_order_mark(text));
  if (starts_as_onnx_syntax(text)) {
    return {"in ONNX's textual syntax, not binary ONNX", Advice::read_as_onnx_syntax};
  }
  if (text.starts_with('<')) {
    return {"an HTML or XML page, not ONNX; the download may have failed, so check its address"};
  }
  if (text.starts_with('{') || text.starts_with('[')) {
    return {"JSON, perhaps a server's error reply or a configuration", Advice::read_as_json};
  }
  if (starts_with_field(text)) {
    return {"in protobuf text format, not binary", Advice::read_as_text};
  }
  // A few bytes, or any that are not ASCII, could as well be a damaged message.
  const bool ascii = std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; });
  return {ascii && text.size() >= 4 ? "plain text, not ONNX" : nullptr};
}

/// Whether the input is zero from `offset` for a page, or for a few bytes and to its end.
bool is_zero_filled_at(std::string_view input, std::uint64_t offset) {
  const std::string_view rest = input.substr(static_cast<std::size_t>(offset), 4096);
  return rest.size() >= 4 && rest.find_first_not_of("\0"sv) == std::string_view::npos;
}

/// Tensors are often saved to files of their own. So are graphs, but those always decode as models.
bool is_single_tensor(std::string_view input, const DecodeLimits& limits) {
  const auto tensor =
      with_root<TensorProto>(decode(TensorProto::descriptor(), borrow(input), limits));
  return tensor && tensor->root().has_data_type() && !tensor->root().has_unknown_fields();
}

}  // namespace

bool is_safetensors(std::string_view input) {
  if (input.size() <= 9 || load_little<std::uint64_t>(input.data()) > longest_safetensors_header)
    return false;
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t brace = input.find_first_not_of(blanks, 8);
  if (brace == std::string_view::npos || input[brace] != '{') return false;
  const std::size_t next = input.find_first_not_of(blanks, brace + 1);
  return next == std::string_view::npos || input[next] == '"' || input[next] == '}';
}

Guess recognize_format(std::string_view input) {
  if (is_git_lfs_pointer(input)) {
    return {"a Git LFS pointer, not the model itself; fetch that with `git lfs pull`"};
  }
  if (is_safetensors(input)) {
    return {"a safetensors file, which has weights but no graph", Advice::read_as_safetensors};
  }
  if (is_bitmap(input)) return {"a BMP picture, not ONNX"};
  for (const Signature& signature : signatures) {
    if (input.size() > signature.offset &&
        input.substr(signature.offset).starts_with(signature.magic)) {
      return {signature.what, signature.advice};
    }
  }
  const std::string_view start = input.substr(0, 4096);
  return is_plain_text(start) ? recognize_text(start) : Guess();
}

bool starts_as_onnx_syntax(std::string_view text) {
  if (text.starts_with('<')) return starts_with_field(after_blanks_and_comments(text.substr(1)));
  const std::size_t arrow = text.find(") =>");
  return arrow != std::string_view::npos && text.find_first_of("{:;=") > arrow;
}

Error explain_failure(const Descriptor& type, std::string_view input, const DecodeLimits& limits,
                      const Error& error) {
  if (error.code() != ErrorCode::malformed && error.code() != ErrorCode::truncated) return error;
  Guess guess = recognize_format(input);
  if (!guess && &type == &ModelProto::descriptor() && is_single_tensor(input, limits)) {
    guess = {"a single tensor, not a model", Advice::read_as_tensor};
  }
  if (guess) return guess.error();
  if (is_zero_filled_at(input, error.offset().value_or(0))) {
    return {ErrorCode::truncated,
            "it is zero-filled where data should be, like a partial download; download it again",
            error.offset(), error.field_path()};
  }
  if (error.code() != ErrorCode::truncated) return error;
  return failure(error.code(), {error, "; copy or download it again"})
      .at(error.offset(), error.field_path());
}

}  // namespace onnxwire::detail
