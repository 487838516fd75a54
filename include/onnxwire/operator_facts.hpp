// What passes need to know about operators, beyond their signatures.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "onnxwire/schema/graph.hpp"

namespace onnxwire {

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

/// Whether each node that is written for the opset `from` does the same under the opset `to`. It is
/// false where that is not known.
ONNXWIRE_API bool keeps_its_meaning(std::string_view domain, std::string_view name,
                                    std::int64_t from, std::int64_t to);

}  // namespace onnxwire
