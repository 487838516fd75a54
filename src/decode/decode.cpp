#include "decode/decode.hpp"

#include <algorithm>
#include <memory>

#include "decode/decoder.hpp"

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

Error no_memory_error(const Arena& arena, std::uint64_t budget) {
  return arena.exceeded_budget() ? memory_limit_error(budget) : out_of_memory_error();
}

Result<Document<Message>> start_document(const Descriptor& type, std::size_t input_size,
                                         std::uint64_t budget, Shared* origin) {
  Arena* arena = Arena::create(first_block_size(input_size), budget);
  if (arena == nullptr) return out_of_memory_error();
  std::unique_ptr<Arena, void (*)(Arena*)> holder(arena, [](Arena* held) { held->destroy(); });
  Message* root = try_new_message(*arena, type);
  if (root == nullptr || !arena->try_keep(origin)) return no_memory_error(*arena, budget);
  arena->root = root;
  holder.release()->origin = origin;
  return Document<Message>(AdoptRoot(), root);
}

Result<Document<Message>> decode(const Descriptor& type, const Bytes& input,
                                 const DecodeLimits& limits, Shared* origin) {
  return read_document(
      type, input.size(), limits, origin, [&](Message& root, std::uint64_t budget) {
        Result<void> read =
            Decoder(arena_of(root), input, limits.max_depth, budget).merge_into(root);
        arena_of(root).count_as_input(input.size());
        arena_of(root).input = input.view();
        return read;
      });
}

}  // namespace onnxwire::detail
