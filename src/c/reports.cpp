// Checking, and inferring shapes.
#include <memory>
#include <span>
#include <string>

#include "base/limits.hpp"
#include "c/call.hpp"
#include "onnxwire/check.hpp"
#include "onnxwire/shapes.hpp"

struct onnxwire_report {
  /// Words the advice for C.
  explicit onnxwire_report(onnxwire::CheckReport report) : contents(std::move(report)) {
    for (onnxwire::Finding& finding : contents.findings)
      finding.message = finding.message_with(onnxwire::c::advice_in_c(finding.advice).words);
  }

  onnxwire::CheckReport contents;
};

namespace onnxwire::c {
namespace {

Result<void> first_error_of(const CheckReport& report) {
  for (const Finding& finding : report.findings) {
    if (finding.severity == Severity::error)
      return Error(ErrorCode::invalid_model, finding.message_with(""), {}, finding.field_path,
                   finding.advice);
  }
  return {};
}

Result<CheckOptions> check_options_from(const onnxwire_check_options* chosen) {
  ONNXWIRE_TRY_VALUE(const onnxwire_check_options given, options_from(chosen));
  CheckOptions options = {.skip_data_files = given.skip_data_files,
                          .verify_checksums = given.verify_checksums};
  if (given.max_depth != 0) options.max_depth = given.max_depth;
  ONNXWIRE_TRY(detail::check_depth_option(options.max_depth));
  return options;
}

Result<ShapeOptions> shape_options_from(const onnxwire_shape_options* chosen) {
  ONNXWIRE_TRY_VALUE(const onnxwire_shape_options given, options_from(chosen));
  ONNXWIRE_TRY(view_of(given.dims, given.dim_count));
  ShapeOptions options = {.ignore_declared_shapes = given.ignore_declared_shapes,
                          .skip_data_files = given.skip_data_files};
  for (const onnxwire_dim& dim : std::span(given.dims, given.dim_count)) {
    ONNXWIRE_TRY_VALUE(const std::string_view name, view_of(dim.name));
    options.dimensions[std::string(name)] = dim.size;
  }
  return options;
}

}  // namespace

extern "C" {

ONNXWIRE_API onnxwire_status onnxwire_check(const onnxwire_message* model,
                                            const onnxwire_check_options* options,
                                            onnxwire_report** report, onnxwire_error* error) {
  if (report != nullptr) *report = nullptr;
  return call({}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(const ModelProto* message, as<ModelProto>(model));
    ONNXWIRE_TRY_VALUE(const CheckOptions how, check_options_from(options));
    CheckReport found = check(*message, how);
    Result<void> verdict = first_error_of(found);
    if (!found.passed() && verdict) return detail::out_of_memory_error();  // None could be listed.
    if (report != nullptr) *report = new onnxwire_report(std::move(found));
    return verdict;
  });
}

ONNXWIRE_API onnxwire_status onnxwire_infer_shapes(onnxwire_message* model,
                                                   const onnxwire_shape_options* options,
                                                   onnxwire_report** report,
                                                   onnxwire_error* error) {
  if (report != nullptr) *report = nullptr;
  return call({}, error, [&]() -> Result<void> {
    ONNXWIRE_TRY_VALUE(ModelProto * message, as_mutable<ModelProto>(model));
    ONNXWIRE_TRY_VALUE(const ShapeOptions& how, shape_options_from(options));
    ONNXWIRE_TRY_VALUE(const InferredShapes& shapes, infer_shapes(*message, how));
    auto found = std::make_unique<onnxwire_report>(shapes.report());
    ONNXWIRE_TRY(write_shapes(*message, shapes));
    if (report != nullptr) *report = found.release();
    return {};
  });
}

ONNXWIRE_API size_t onnxwire_report_size(const onnxwire_report* report) {
  return report == nullptr ? 0 : report->contents.findings.size();
}

ONNXWIRE_API onnxwire_status onnxwire_report_finding(const onnxwire_report* report, size_t index,
                                                     onnxwire_finding* finding,
                                                     onnxwire_error* error) {
  return give({report}, finding, error, [&]() -> Result<onnxwire_finding> {
    if (index >= report->contents.findings.size())
      return wrong_argument("the report has no finding " + std::to_string(index));
    const Finding& found = report->contents.findings[index];
    return onnxwire_finding{found.severity == Severity::error, string_of(found.field_path),
                            string_of(found.message)};
  });
}

ONNXWIRE_API onnxwire_advice onnxwire_report_advice(const onnxwire_report* report, size_t index) {
  if (index >= onnxwire_report_size(report)) return ONNXWIRE_ADVICE_NONE;
  return advice_in_c(report->contents.findings[index].advice).value;
}

ONNXWIRE_API void onnxwire_report_free(onnxwire_report* report) { delete report; }

}  // extern "C"
}  // namespace onnxwire::c
