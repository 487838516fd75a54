// What each operator does with the numbers in its inputs, which decides how exact they must be.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace onnxwire::detail {

enum class InputRole : std::uint8_t {
  arithmetic,  ///< A small error in it gives a small error in the results. Also if it is unknown.
  copied,      ///< Its elements reach the results unchanged.
  factor,      ///< Of a matrix product or a convolution, which sums many products.
  table,       ///< Rows are looked up in it.
  magnitude,   ///< The results measure it or are positive, so no error brings them near zero.
  compared,    ///< Only the order of its elements matters.
  shape,       ///< Only its shape or its type is read.
  angle,
  divisor,
  index,  ///< It is cut to a whole number, or says where or how large something is.
};

/// The roles of one operator's inputs.
class InputRoles {
 public:
  /// The default domain is "".
  InputRoles(std::string_view domain, std::string_view name);

  InputRole operator[](std::size_t input) const {
    return roles_[input < roles_.size() ? input : roles_.size() - 1];
  }

 private:
  std::array<InputRole, 10> roles_ = {};  // The last is that of all further inputs too.
};

}  // namespace onnxwire::detail
