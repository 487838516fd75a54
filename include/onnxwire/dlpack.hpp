// Lending a tensor as DLPack 1.1, for bindings to other languages.
#pragma once

#include <cstdint>

#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire::dlpack {

// These have the layouts of DLTensor, DLManagedTensor and DLManagedTensorVersioned.

struct Array {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t rank;
  std::uint8_t type_code;
  std::uint8_t type_bits;
  std::uint16_t type_lanes;
  std::int64_t* shape;
  std::int64_t* strides;
  std::uint64_t byte_offset;
};

struct Unversioned {
  Array array;
  void* context;
  void (*deleter)(Unversioned* self);
};

struct Versioned {
  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(Versioned* self);
  std::uint64_t flags;
  Array array;
};

inline constexpr std::int32_t cpu_device = 1;

enum class Copy {
  if_needed,
  never,   ///< Fails if the elements are not an aligned array as they lie.
  always,  ///< The borrower may write to them.
};

/// One allocation in both forms. Hand on one of them; its deleter frees all.
struct Loan {
  Unversioned* unversioned;
  Versioned* versioned;
};

ONNXWIRE_API Result<Loan> lend(const TensorProto& tensor, Copy copy);

}  // namespace onnxwire::dlpack
