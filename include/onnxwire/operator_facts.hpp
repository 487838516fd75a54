// What passes need to know about operators, beyond their signatures.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

// Families of the default domain's operators, for `GraphNode::is_any`.

/// Each element of the result comes from that of the first input. Other inputs are scalars.
inline constexpr std::string_view unary_operators =
    "Abs Acos Acosh Asin Asinh Atan Atanh BitCast BitwiseNot Cast CastLike Ceil Celu Clip Cos Cosh "
    "Elu Erf Exp Floor Gelu HardSigmoid HardSwish Identity IsInf IsNaN LeakyRelu Log Mish Neg Not "
    "Reciprocal Relu Round Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Swish Tan Tanh "
    "ThresholdedRelu";

/// Each element of the result comes from those of all the inputs, once they are broadcast.
inline constexpr std::string_view broadcasting_operators =
    "Add And BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less "
    "LessOrEqual Max Mean Min Mod Mul Or Pow PRelu Sub Sum Where Xor";

/// The result has the first input's elements, in their order.
inline constexpr std::string_view reshaping_operators = "Flatten Reshape Squeeze Unsqueeze";

inline constexpr std::string_view reducing_operators =
    "ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd "
    "ReduceSum ReduceSumSquare";

/// The first input has its samples along the first axis and its channels along the second, as has
/// the result.
inline constexpr std::string_view image_operators =
    "AveragePool BatchNormalization Conv ConvInteger ConvTranspose DepthToSpace GlobalAveragePool "
    "GlobalLpPool GlobalMaxPool GroupNormalization InstanceNormalization LpPool LRN MaxPool "
    "QLinearConv SpaceToDepth";

/// Two runs on the same inputs may differ.
inline constexpr std::string_view random_operators =
    "Bernoulli Dropout Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike";

inline constexpr std::string_view quantizing_operators =
    "DequantizeLinear DynamicQuantizeLinear QLinearConv QLinearMatMul QuantizeLinear";

/// What an operator does with the numbers in an input, which decides how exact they must be.
enum class InputRole : std::uint8_t {
  arithmetic,  ///< A small error in it gives a small error in the results. Also if it is unknown.
  copied,      ///< Its elements reach the results unchanged.
  factor,      ///< Of a matrix product or a convolution, which sums many products.
  table,       ///< Rows are looked up in it.
  summed,      ///< Many of its elements are added up.
  absolute,    ///< Its sign is dropped, as by a square.
  magnitude,   ///< The results measure it or are positive, so no error brings them near zero.
  compared,    ///< Only the order of its elements matters.
  shape,       ///< Only its shape or its type is read.
  angle,
  divisor,  ///< Or anything else that is sensitive near zero, as a logarithm is.
  index,    ///< It is cut to a whole number, or says where or how large something is.
};

/// The roles of one operator's inputs.
class ONNXWIRE_API InputRoles {
 public:
  /// The default domain is "".
  InputRoles(std::string_view domain, std::string_view name);

  InputRole operator[](std::size_t input) const {
    return roles_[input < roles_.size() ? input : roles_.size() - 1];
  }

 private:
  std::array<InputRole, 10> roles_ = {};  // The last is that of all further inputs too.
};

/// The number of weights that input `input` of the node stands for, if it holds them packed into
/// the bytes of `stored`. Otherwise nothing.
ONNXWIRE_API std::optional<std::uint64_t> packed_weight_count(const NodeProto& node,
                                                              std::size_t input,
                                                              const TensorProto& stored);

}  // namespace onnxwire
