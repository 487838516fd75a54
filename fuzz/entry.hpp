// The two ends of the model fuzzer. It needs only onnxwire's public headers.
#pragma once

#include <cstddef>
#include <cstdint>

#include "onnxwire/schema/model.hpp"

namespace onnxwire::fuzz {

/// You define this. entry.cpp calls it with each input that parses; the model has not been checked.
void import_model(const ModelProto& model);

/// Changes one field somewhere in a serialized `type`, keeping the lengths around it right, or now
/// and then changes bytes blindly. Returns the new size.
std::size_t mutate(const Descriptor& type, std::uint8_t* data, std::size_t size,
                   std::size_t max_size, unsigned seed);

}  // namespace onnxwire::fuzz
