// The operators whose weights are bytes that hold several narrow numbers each.
#include <limits>

#include "onnxwire/helper/attribute_value.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire {
namespace {

struct PackedInput {
  std::string_view op_type;
  std::size_t input;
  std::string_view bits_attribute = "bits";  ///< Without it, a weight has 4 bits.
  /// If there is one, the weights number that times 'K', and any further bytes are padding.
  std::string_view columns_attribute = {};
};

constexpr PackedInput packed_inputs[] = {
    {"GatherBlockQuantized", 0},          {"MatMulBlockQuantizedFp4Weight", 1},
    {"MatMulBnb4", 1, "bits", "N"},       {"MatMulNBits", 1, "bits", "N"},
    {"MatMulNBitsMlp", 3, "bits", "N"},   {"MatMulNBitsMlp", 6, "bits", "N"},
    {"MatMulNBitsQkv", 3, "bits", "Nq"},  {"MatMulNBitsQkv", 6, "bits", "Nkv"},
    {"MatMulNBitsQkv", 9, "bits", "Nkv"}, {"QMoE", 2, "expert_weight_bits"},
    {"QMoE", 5, "expert_weight_bits"},    {"QMoE", 8, "expert_weight_bits"},
};

}  // namespace

std::optional<std::uint64_t> packed_weight_count(const NodeProto& node, std::size_t input,
                                                 const TensorProto& stored) {
  if (node.domain() != "com.microsoft" || stored.data_type() != TensorProto::UINT8)
    return std::nullopt;
  for (const PackedInput& packed : packed_inputs) {
    if (packed.op_type != node.op_type() || packed.input != input) continue;
    const auto number = [&](std::string_view name, std::uint64_t otherwise) {
      return get_node_attr_value<std::uint64_t>(node, name).value_or(otherwise);
    };
    const std::uint64_t bits = number(packed.bits_attribute, 4),
                        bytes = element_count(stored).value_or(0);
    if (bits == 0 || bits > 8 || bytes > std::numeric_limits<std::uint64_t>::max() / 8) break;
    const std::uint64_t room = bytes * 8 / bits;
    const std::uint64_t rows = number("K", 0), columns = number(packed.columns_attribute, 0);
    return rows != 0 && columns != 0 && rows <= room / columns ? rows * columns : room;
  }
  return std::nullopt;
}

}  // namespace onnxwire
