#include "decode/decode.hpp"

#include <algorithm>

#include "decode/rules.hpp"
#include "onnxwire/detail/try.hpp"

namespace onnxwire::detail {
namespace {

/// Small models stay within malloc's cached memory, and large ones soon outgrow any first block.
std::size_t first_block_size(std::size_t input_size) {
  constexpr std::size_t largest = 64 << 10;
  return Arena::round_up(std::min(512 + 3 * std::min(input_size, largest), largest));
}

}  // namespace

std::uint64_t default_memory_budget(std::uint64_t input_size) noexcept {
  constexpr std::uint64_t ceiling = std::uint64_t{2} << 30;
  return std::min(ceiling, (std::uint64_t{16} << 20) + 32 * std::min(input_size, ceiling));
}

Result<Document<Message>> decode(const Descriptor& type, const Bytes& input,
                                 const DecodeLimits& limits, Shared* origin) {
  ONNXWIRE_TRY(check_depth_option(limits.max_depth));
  const std::uint64_t budget = limits.max_memory.value_or(default_memory_budget(input.size()));
  const auto no_memory = [&](bool exceeded_budget) {
    return exceeded_budget ? memory_limit_error(budget) : out_of_memory_error();
  };

  Arena* arena = Arena::create(first_block_size(input.size()), budget);
  if (arena == nullptr) return no_memory(false);
  Message* root = try_new_message(*arena, type);
  if (root == nullptr || !arena->try_keep(Access::owner_of(input)) || !arena->try_keep(origin)) {
    const bool exceeded_budget = arena->exceeded_budget();
    arena->destroy();
    return no_memory(exceeded_budget);
  }
  arena->origin = origin;

  Document<Message> document(AdoptRoot(), root);
  ONNXWIRE_TRY(Decoder(*arena, input, limits.max_depth, budget).merge_into(*root));
  arena->lift_budget();
  return document;
}

}  // namespace onnxwire::detail
