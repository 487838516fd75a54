#include "narrowing.hpp"

#include <algorithm>
#include <map>

#include "format.hpp"

namespace onnxwire::cli {
namespace {

using KeptWeights = std::vector<KeptWeight>;

std::string amount_of(const KeptWeights& weights) {
  std::uint64_t bytes = 0;
  for (const KeptWeight& weight : weights) bytes += weight.bytes;
  return count_of(weights.size(), "weight") + " (" + byte_count(bytes) + ")";
}

std::string largest_of(KeptWeights& weights) {
  constexpr std::size_t most_named = 3;
  std::stable_sort(weights.begin(), weights.end(),
                   [](const KeptWeight& a, const KeptWeight& b) { return a.bytes > b.bytes; });
  std::string names;
  for (std::size_t i = 0; i < std::min(weights.size(), most_named); ++i)
    names += (i == 0 ? "" : ", ") + quote(weights[i].name);
  return weights.size() > most_named ? names + " and more" : names;
}

}  // namespace

std::string describe_narrowing(const NarrowingReport& report, std::int32_t data_type) {
  if (report.kept.empty())
    return report.narrowed > 0 ? "" : "onnxwire: the model has no FLOAT weights to narrow\n";
  const std::string narrowed = report.narrowed == 0 ? "nothing"
                                                    : count_of(report.narrowed, "weight") + " (" +
                                                          byte_count(report.narrowed_bytes) + ")";
  std::string text = "onnxwire: stored " + narrowed + " as " + data_type_name(data_type) +
                     ", and left " + amount_of(report.kept) + " as FLOAT:\n";
  std::map<KeepReason, KeptWeights> by_reason;
  for (const KeptWeight& weight : report.kept) by_reason[weight.reason].push_back(weight);
  for (auto& [reason, weights] : by_reason) {
    text += "  " + amount_of(weights) + " because " + std::string(describe(reason)) + ": ";
    text += largest_of(weights) + "\n";
  }
  return text;
}

}  // namespace onnxwire::cli
