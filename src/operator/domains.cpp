#include "operator/domains.hpp"

#include "onnxwire/helper/model.hpp"
#include "onnxwire/word_list.hpp"

namespace onnxwire::detail {
namespace {

bool is_standard_domain(std::string_view domain) {
  return is_default_domain(domain) ||
         has_word("ai.onnx.ml ai.onnx.training ai.onnx.preview.training", domain);
}

/// Each has had only version 1.
bool is_vendor_domain(std::string_view domain) {
  return has_word("com.microsoft com.microsoft.experimental com.microsoft.nchwc org.pytorch.aten",
                  domain);
}

}  // namespace

bool is_built_in_domain(std::string_view domain) {
  return is_standard_domain(domain) || is_vendor_domain(domain) || domain == channels_last_domain;
}

bool is_newer_than_known(const OperatorSetIdProto& opset) {
  if (is_vendor_domain(opset.domain())) return opset.version() > 1;
  return is_standard_domain(opset.domain()) && !find_min_ir_version_for({opset});
}

bool is_experimental_operator(std::string_view domain, std::string_view name) {
  constexpr std::string_view names =
      "ATen Affine ConstantFill Crop DynamicSlice GRUUnit GivenTensorFill ImageScaler "
      "ParametricSoftplus Scale ScaledTanh";
  return is_default_domain(domain) && has_word(names, name);
}

bool checks_sizes_when_run(std::string_view domain, std::string_view name) {
  return is_default_domain(domain) && has_word("Conv GRU LSTM RNN Transpose", name);
}

}  // namespace onnxwire::detail
