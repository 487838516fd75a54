#include "onnxwire/operator_facts.hpp"

#include "onnxwire/word_list.hpp"

namespace onnxwire {
namespace {

struct RoleRow {
  InputRole role;
  std::size_t first_input, last_input;
  std::string_view operators;
  std::string_view domain = {};
};

constexpr std::size_t all_further = ~std::size_t{0};
constexpr std::string_view microsoft = "com.microsoft";

constexpr RoleRow role_table[] = {
    {InputRole::copied, 0, 0,
     "Cast CastLike Expand Flatten Identity Reshape Slice Split Squeeze Tile Transpose Unsqueeze"},
    {InputRole::copied, 0, all_further, "Concat"},

    {InputRole::factor, 0, 1, "Conv ConvTranspose DeformConv Gemm MatMul"},
    {InputRole::factor, 0, all_further, "Einsum"},
    {InputRole::factor, 1, 2, "GRU LSTM RNN"},
    {InputRole::factor, 0, 1, "FusedConv FusedGemm FusedMatMul GemmFastGelu NhwcConv", microsoft},
    {InputRole::factor, 1, 1, "Attention PackedAttention", microsoft},

    {InputRole::table, 0, 0, "Gather"},
    {InputRole::table, 2, 4, "EmbedLayerNormalization", microsoft},

    {InputRole::summed, 0, 0, "AveragePool GlobalAveragePool ReduceMean ReduceSum"},
    {InputRole::absolute, 0, 0, "Abs"},
    {InputRole::magnitude, 0, 0,
     "Exp GlobalLpPool GlobalMaxPool LpPool ReduceL1 ReduceL2 ReduceMax ReduceMin ReduceSumSquare "
     "Sigmoid Softmax Softplus"},

    {InputRole::compared, 0, 0, "ArgMax ArgMin Hardmax IsInf IsNaN"},
    {InputRole::compared, 0, all_further,
     "Equal Greater GreaterOrEqual Less LessOrEqual NonMaxSuppression"},

    {InputRole::shape, 0, 0, "EyeLike RandomNormalLike RandomUniformLike Shape Size"},
    {InputRole::shape, 1, 1, "CastLike"},

    {InputRole::angle, 0, 0, "Cos Sin Tan"},

    {InputRole::divisor, 0, 0, "Log Reciprocal"},
    {InputRole::divisor, 1, 1, "Div DequantizeLinear QuantizeLinear"},
    {InputRole::divisor, 1, 1, "DequantizeLinear QuantizeLinear", microsoft},

    {InputRole::index, 0, all_further, "Ceil ConstantOfShape Floor Mod Range Round"},
    {InputRole::index, 0, 1, "OneHot"},
    {InputRole::index, 1, 1,
     "Gather GatherElements GatherND GridSample MaxRoiPool Pad RoiAlign Scatter ScatterElements "
     "ScatterND TopK"},
    {InputRole::index, 1, all_further, "Expand Reshape Resize Slice Split Tile Upsample"},
};

}  // namespace

InputRoles::InputRoles(std::string_view domain, std::string_view name) {
  for (const RoleRow& row : role_table) {
    if (row.domain != domain || !has_word(row.operators, name)) continue;
    for (std::size_t i = row.first_input; i <= row.last_input && i < roles_.size(); ++i)
      roles_[i] = row.role;
  }
}

}  // namespace onnxwire
