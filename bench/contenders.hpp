// onnxwire and its peers, behind one interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace onnxwire::bench {

/// A decoded model. Destroying it frees the model and closes its file.
class Loaded {
 public:
  virtual ~Loaded() = default;

  /// Serializes to a new buffer, frees that, and returns its size.
  virtual std::size_t serialize() const = 0;

  /// Gives each node of the main graph one more input and a doc_string.
  virtual void edit_every_node() = 0;

  /// Writes the float16 initializers' bits end to end, and returns their number.
  virtual std::size_t decode_float16(std::span<std::uint16_t> out) const = 0;
};

struct Contender {
  const char* name;
  std::unique_ptr<Loaded> (*load)(const std::string& path);
  /// Decodes a model that may view `bytes`, and frees it.
  void (*parse)(std::string_view bytes);
};

std::unique_ptr<Loaded> load_with_onnxwire(const std::string& path);
std::unique_ptr<Loaded> load_with_protobuf_heap(const std::string& path);
std::unique_ptr<Loaded> load_with_protobuf_arena(const std::string& path);
std::unique_ptr<Loaded> load_with_upb(const std::string& path);

void parse_with_onnxwire(std::string_view bytes);
void parse_with_protobuf_heap(std::string_view bytes);
void parse_with_protobuf_arena(std::string_view bytes);
void parse_with_upb(std::string_view bytes);

void parse_json_with_protobuf(std::string_view text);
/// Milliseconds, without the load.
double time_json_printing_in_protobuf(const std::string& path, bool compact);

/// Ours first.
inline constexpr Contender contenders[] = {
    {"onnxwire", load_with_onnxwire, parse_with_onnxwire},
    {"protobuf heap", load_with_protobuf_heap, parse_with_protobuf_heap},
    {"protobuf arena", load_with_protobuf_arena, parse_with_protobuf_arena},
    {"upb", load_with_upb, parse_with_upb},
};

}  // namespace onnxwire::bench
