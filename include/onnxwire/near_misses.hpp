// Suggestions for a name that was not found.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/result.hpp"

namespace onnxwire {

/// Collects the few names that are most like the wanted one: in another letter case, a typing slip
/// or two away, or with more at one end. All the names must outlive it.
class ONNXWIRE_API NearMisses {
 public:
  explicit NearMisses(std::string_view wanted) : wanted_(wanted) {}

  /// Takes time in proportion to the size of `name`.
  void consider(std::string_view name);

  /// Such as "; did you mean 'a' or 'b'?", to end a message. If nothing is near, `otherwise`.
  std::string advice(std::string_view otherwise = {}) const;

 private:
  enum class Likeness { other_case, one_slip, more_at_one_end, two_slips, none };
  Likeness likeness_of(std::string_view name) const;

  std::string_view wanted_;
  std::vector<std::pair<Likeness, std::string_view>> nearest_;  // The best first.
};

/// The error for a name that `names` lacks, with the nearest of them or else the first few. `kind`
/// is such as "output".
ONNXWIRE_API Error not_among(const std::vector<std::string_view>& names, std::string_view kind,
                             std::string_view name);

}  // namespace onnxwire
