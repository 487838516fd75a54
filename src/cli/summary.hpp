// The totals that `info` reports. Gathering them reads no weight.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::cli {

/// Weights count as aligned at a multiple of this, which suits every vector instruction.
inline constexpr std::uint64_t wanted_alignment = 64;

/// Sums stop at the largest number instead of wrapping, as shapes can claim any size.
struct Totals {
  std::uint64_t tensors = 0;
  std::uint64_t elements = 0;
  std::uint64_t bytes = 0;
};

struct FileUse {
  std::uint64_t size = 0;
  std::uint64_t unused = 0;  ///< Bytes that belong to no tensor of this model.
};

struct DataFile {
  Totals totals;
  std::optional<FileUse> use;  ///< Nothing if the file, or a reference to it, is at fault.
};

/// Over the whole model: subgraphs, functions and tensors in attributes too.
struct Summary {
  explicit Summary(const ModelProto& model);

  std::uint64_t nodes = 0;
  /// Outside the default domain, `domain::op`. Operators that would look alike once they are
  /// escaped are told apart by a number, as in `op (2)`.
  std::map<std::string, std::uint64_t> operators;
  Totals parameters;
  std::map<std::int32_t, Totals> parameters_by_type;
  std::map<std::string_view, DataFile> data_files;  ///< By location, as it is written.
  std::uint64_t aligned_bytes = 0;
  std::uint64_t unsized_tensors = 0;  ///< Those with a faulty shape or an unknown type.
};

}  // namespace onnxwire::cli
