#include "onnxwire/operators.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/opsets.hpp"
#include "onnxwire/try.hpp"
#include "operator/catalog.hpp"

namespace onnxwire {

AttributeSignature::AttributeSignature(std::string_view attribute_name,
                                       AttributeProto::AttributeType attribute_type,
                                       bool is_required)
    : name(attribute_name), type(attribute_type), required(is_required) {}

AttributeSignature::AttributeSignature(Document<AttributeProto> default_attribute)
    : name(default_attribute->name()),
      type(attribute_type_of(default_attribute)),
      default_value(std::move(default_attribute)) {}

AttributeSignature::AttributeSignature(const AttributeSignature& other)
    : name(other.name), type(other.type), required(other.required) {
  if (other.default_value) default_value = other.default_value->root().clone();
}

const AttributeProto* find_attribute(const NodeProto& node, const OperatorSignature& signature,
                                     std::string_view name) {
  if (const AttributeProto* own = find_attribute(node, name)) return own;
  for (const AttributeSignature& attribute : signature.attributes) {
    if (attribute.name == name && attribute.default_value) return &attribute.default_value->root();
  }
  return nullptr;
}

std::optional<OperatorSignature> Operators::find(std::string_view domain, std::string_view name,
                                                 std::int64_t opset_version) const {
  const auto [added, row] =
      detail::inference::Catalog(*this).source_of(canonical_domain(domain), name, opset_version);
  if (added != nullptr) return added->signature;
  return row == nullptr ? std::nullopt : std::optional(signature_of(*row));
}

std::optional<std::int64_t> Operators::since_version(std::string_view domain, std::string_view name,
                                                     std::int64_t opset_version) const {
  const auto [added, row] =
      detail::inference::Catalog(*this).source_of(canonical_domain(domain), name, opset_version);
  if (added != nullptr) return added->signature.since_version;
  return row == nullptr ? std::nullopt : std::optional<std::int64_t>(row->since_version);
}

Result<OperatorSignature> Operators::find(const NodeProto& node,
                                          const Repeated<OperatorSetIdProto>& imports) const {
  return detail::catch_out_of_memory([&]() -> Result<OperatorSignature> {
    const std::string_view domain = canonical_domain(node.domain());
    const std::optional<std::int64_t> opset = find_opset_version(imports, domain);
    if (auto found = opset ? find(domain, node.op_type(), *opset) : std::nullopt)
      return *std::move(found);
    const std::string cause =
        opset ? detail::inference::Catalog(*this).why_missing(domain, node.op_type(), *opset)
              : concat({"the domain ", quoted_name(domain), " is not imported"});
    return detail::naming_node(node, Error(ErrorCode::not_found, cause));
  });
}

std::vector<OperatorSignature> Operators::all() const {
  std::vector<OperatorSignature> signatures;
  for (const detail::inference::SignatureRow& row : detail::inference::signature_rows()) {
    if (row.domain != detail::inference::unofficial_domain) signatures.push_back(signature_of(row));
  }
  for (const Added& added : added_) signatures.push_back(added.signature);
  return signatures;
}

Result<void> Operators::add(OperatorSignature signature, ShapeRule rule) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    if (is_default_domain(signature.domain)) signature.domain.clear();
    if (signature.name.empty() || signature.since_version < 1) {
      return Error(ErrorCode::invalid_argument,
                   "an operator needs a name, and a version of 1 or more");
    }
    ONNXWIRE_TRY(detail::inference::KnownOperator::from(signature));
    added_.push_back({std::move(signature), std::move(rule)});
    return {};
  });
}

}  // namespace onnxwire
