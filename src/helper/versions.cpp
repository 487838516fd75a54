#include "helper/versions.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/model.hpp"

namespace onnxwire {
namespace detail {
namespace {

/// The first to have operator sets.
constexpr std::int64_t lowest_ir_version = 3;

/// An IR version, and the last version of a domain that came out under it.
struct IrEra {
  std::int64_t ir_version;
  std::int64_t last_opset;
};

constexpr IrEra standard_eras[] = {{3, 8},  {4, 9},   {5, 10},  {6, 11},  {7, 14}, {8, 18},
                                   {9, 20}, {10, 22}, {11, 23}, {12, 24}, {13, 28}};
constexpr IrEra ml_eras[] = {{3, 1}, {6, 2}, {8, 3}, {9, 4}, {10, 5}};
constexpr IrEra training_eras[] = {{7, 1}};

std::span<const IrEra> eras_of(std::string_view domain) {
  if (is_default_domain(domain) || domain == "ai.onnx.preview") return standard_eras;
  if (domain == "ai.onnx.ml") return ml_eras;
  if (domain == "ai.onnx.training" || domain == "ai.onnx.preview.training") return training_eras;
  return {};
}

std::optional<std::int64_t> known_ir_version_for(std::string_view domain, std::int64_t version) {
  for (const IrEra& era : eras_of(domain)) {
    if (version >= 1 && version <= era.last_opset) return era.ir_version;
  }
  return std::nullopt;
}

}  // namespace

std::int64_t default_ir_version_for(std::string_view domain, std::int64_t version) {
  if (eras_of(domain).empty() || version < 1) return lowest_ir_version;
  return known_ir_version_for(domain, version).value_or(IR_VERSION);
}

}  // namespace detail

Result<std::int64_t> find_min_ir_version_for(const ListOf<OperatorSetIdProto>& opsets,
                                             bool ignore_unknown) {
  return detail::catch_out_of_memory([&]() -> Result<std::int64_t> {
    std::int64_t needed = detail::lowest_ir_version;
    for (const OperatorSetIdProto& opset : opsets) {
      if (const auto known = detail::known_ir_version_for(opset.domain(), opset.version())) {
        needed = std::max(needed, *known);
      } else if (!ignore_unknown) {
        return failure(ErrorCode::invalid_argument, {"version ", opset.version(), " of the domain ",
                                                     quoted_name(opset.domain()), " is unknown"});
      }
    }
    return needed;
  });
}

}  // namespace onnxwire
