// The JSON file that says which shard of a checkpoint has each tensor.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/result.hpp"

namespace onnxwire::detail::safetensors {

/// From each tensor's name to its file.
Result<std::map<std::string, std::string>> read_index(std::string_view text);

/// `files` has the name and the file of each tensor, and `total_size` is the sum of their bytes.
std::string index_text(const std::vector<std::pair<std::string_view, std::string_view>>& files,
                       std::uint64_t total_size);

/// Whether we wrote the index at `path`.
Result<bool> is_own_index(const std::string& path);

}  // namespace onnxwire::detail::safetensors
