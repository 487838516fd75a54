// Encoding a message as a SavePlan says. Only the moved tensors and the messages around them are
// handled here; all else goes to the plain encoder.
#pragma once

#include <cstdint>
#include <vector>

#include "encode/rules.hpp"
#include "save/plan.hpp"

namespace onnxwire::detail {

/// Writes a numeric tensor's elements as `raw_data` has them.
char* write_elements(Output& output, char* at, const TensorView& view);

class PlannedEncoder {
 public:
  PlannedEncoder(const Message& root, const SavePlan& plan, const SaveOptions& options)
      : root_(root),
        plan_(plan),
        align_(inline_alignment(options).value_or(1)),
        max_depth_(options.max_depth) {}

  /// Returns the size of the output.
  Result<std::uint64_t> measure();

  /// After `measure`. Returns the position after the last byte, which is not yet flushed.
  char* write(Output& output);

 private:
  enum class Treatment { plain, moved, moved_below };

  Treatment treatment_of(const Message& message) const;
  Ancestor standing_of(const Message& message) const;

  // These take the position in the output, which padding depends on, and return the one after.
  std::uint64_t measure_fields(const Message& message, std::uint64_t position, int depth);
  std::uint64_t measure_child(const Message& child, std::uint64_t position, int depth);
  std::uint64_t measure_moved(const Move& move, std::uint64_t position, int depth);

  char* write_fields(Writer& writer, char* at, const Message& message);
  char* write_child(Writer& writer, char* at, const Message& child);
  char* write_moved(Writer& writer, char* at, const Move& move);

  const Message& root_;
  const SavePlan& plan_;
  std::uint64_t align_;
  int max_depth_;
  std::size_t fixed_length_size_ = wire::protobuf_length_size;
  Measurer measurer_;
};

}  // namespace onnxwire::detail
