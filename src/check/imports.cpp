#include "check/imports.hpp"

#include "onnxwire/opsets.hpp"
#include "operator/domains.hpp"

namespace onnxwire::detail {
namespace {

std::string domain_name(std::string_view domain) {
  return quoted_name(domain.empty() ? "ai.onnx" : domain);
}

}  // namespace

Imports::Imports(const ModelProto& model, const Place& place, Findings& findings)
    : opsets_(model.opset_import()), place_(place), findings_(findings), of_function_(false) {
  if (opsets_.empty()) {
    findings.error(place.in("opset_import"),
                   {"the model imports no opset; the file may be cut short"});
  }
  read();
}

Imports::Imports(const FunctionProto& function, const Place& place, Findings& findings)
    : opsets_(function.opset_import()), place_(place), findings_(findings), of_function_(true) {
  read();
}

void Imports::read() {
  for (std::size_t i = 0; i < opsets_.size(); ++i) {
    if (domains_.insert_or_assign(key_of(opsets_[i].domain()), Import{i}).second) continue;
    findings_.warning(place_.in("opset_import", i),
                      {"duplicate import of the domain ", domain_name(opsets_[i].domain())});
  }
}

/// In a function, onnx and ONNX Runtime take the two spellings of the default domain for two
/// domains.
std::string_view Imports::key_of(std::string_view domain) const {
  return of_function_ ? domain : canonical_domain(domain);
}

// ONNX Runtime looks at the imports of every function, whether or not it is called.
void Imports::use(std::string_view domain, const Place& node, Severity refused) {
  if (const auto found = domains_.find(key_of(domain)); found != domains_.end()) {
    if (of_function_ || refused == Severity::error) found->second.needed = true;
  } else if (of_function_) {
    const bool misspelt = is_default_domain(domain) &&
                          domains_.contains(domain.empty() ? "ai.onnx" : std::string_view());
    findings_.add_once({"import ", place_.string(), " ", domain}, Severity::error,
                       node.in("domain"),
                       {"the domain ", domain_name(domain),
                        " is not imported: the function has no opset_import for it",
                        misspelt ? " in the same spelling; write '' in both" : ""});
  } else if (!opsets_.empty()) {
    findings_.add_once({"import  ", key_of(domain)},
                       is_built_in_domain(domain) ? Severity::warning : refused, node.in("domain"),
                       {"the domain ", domain_name(domain),
                        " is not imported: the model has no opset_import for it"});
  }
}

void Imports::check_versions() const {
  for (std::size_t i = 0; i < opsets_.size(); ++i) {
    const OperatorSetIdProto& opset = opsets_[i];
    const Import& import = domains_.at(key_of(opset.domain()));
    const Place here = place_.in("opset_import", i);
    if (opset.version() < 1) {
      // ONNX Runtime takes -1 in a function for no import, and otherwise goes by the model's.
      const bool refused =
          of_function_ ? opset.version() == -1 : is_built_in_domain(opset.domain());
      findings_.add(error_if(refused && import.index == i && import.needed), here,
                    {"the opset version is ", opset.version(), ", but versions start at 1"});
    } else if (is_newer_than_known(opset)) {
      findings_.warning(here, {"version ", opset.version(), " of the domain ",
                               domain_name(opset.domain()), " is newer than this release knows"});
    }
  }
}

}  // namespace onnxwire::detail
