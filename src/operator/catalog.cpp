#include "operator/catalog.hpp"

#include <algorithm>

#include "onnxwire/error_text.hpp"
#include "onnxwire/near_misses.hpp"
#include "onnxwire/opsets.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire::detail::inference {
namespace {

Error bad_signature(const OperatorSignature& signature, std::initializer_list<Word> words) {
  return failure(ErrorCode::invalid_argument,
                 {"the signature of ", quoted_name(signature.name), ": ", concat(words)});
}

Result<void> add_constraint(KnownOperator& known, std::span<const std::string> types) {
  AllowedTypes& allowed = known.constraints.emplace_back();
  for (const std::string& text : types) {
    const std::optional<TypeKey> type = parse_type(text);
    if (!type) {
      return bad_signature(known.signature, {quoted_name(text), " is no constraint's name, and no ",
                                             "type such as 'tensor(float)'"});
    }
    allowed.add(*type);
  }
  return {};
}

Result<void> link_parameters(KnownOperator& known,
                             const std::vector<ParameterSignature>& parameters,
                             std::vector<std::size_t>& positions) {
  const std::vector<TypeConstraint>& named = known.signature.constraints;
  for (const ParameterSignature& parameter : parameters) {
    if (parameter.arity >= ParameterSignature::Arity::variadic &&
        &parameter != &parameters.back()) {
      return bad_signature(known.signature,
                           {quoted_name(parameter.name), " is variadic, but is not the last"});
    }
    const auto found = std::find_if(named.begin(), named.end(), [&](const TypeConstraint& c) {
      return c.name == parameter.type;
    });
    if (found != named.end()) {
      positions.push_back(static_cast<std::size_t>(found - named.begin()));
    } else {
      positions.push_back(known.constraints.size());
      ONNXWIRE_TRY(add_constraint(known, std::span(&parameter.type, 1)));
    }
  }
  return {};
}

}  // namespace

Result<KnownOperator> KnownOperator::from(OperatorSignature signature) {
  KnownOperator known = {std::move(signature)};
  for (const TypeConstraint& constraint : known.signature.constraints)
    ONNXWIRE_TRY(add_constraint(known, constraint.types));
  ONNXWIRE_TRY(link_parameters(known, known.signature.inputs, known.input_constraints));
  ONNXWIRE_TRY(link_parameters(known, known.signature.outputs, known.output_constraints));
  return known;
}

Catalog::Source Catalog::source_of(std::string_view domain, std::string_view name,
                                   std::int64_t opset) const {
  const Operators::Added* best = nullptr;
  for (const Operators::Added& added : operators_.added_) {
    const OperatorSignature& signature = added.signature;
    if (signature.name == name && signature.domain == domain && signature.since_version <= opset &&
        (best == nullptr || signature.since_version >= best->signature.since_version)) {
      best = &added;
    }
  }
  return {best, best == nullptr ? find_row(domain, name, opset) : nullptr};
}

const KnownOperator* Catalog::find(std::string_view domain, std::string_view name,
                                   std::int64_t opset) {
  const auto [added, row] = source_of(domain, name, opset);
  if (added == nullptr && row == nullptr) return nullptr;
  const void* key = added != nullptr ? static_cast<const void*>(added) : row;
  auto found = by_source_.find(key);
  if (found == by_source_.end()) {
    // An added signature was tried when it was added.
    KnownOperator known =
        *KnownOperator::from(added != nullptr ? added->signature : signature_of(*row));
    if (added != nullptr) known.added_rule = &added->rule;
    found = by_source_.emplace(key, std::move(known)).first;
  }
  return &found->second;
}

std::string Catalog::why_missing(std::string_view domain, std::string_view name,
                                 std::int64_t opset) const {
  NearMisses misses(name);
  std::optional<std::int64_t> first_version;
  std::string elsewhere;
  const auto consider = [&](std::string_view its_domain, std::string_view its_name,
                            std::int64_t version) {
    if (its_name != name) {
      if (its_domain == domain) misses.consider(its_name);
    } else if (its_domain == domain) {
      first_version = std::min(version, first_version.value_or(version));
    } else if (its_domain == unofficial_domain) {
      elsewhere = "; ONNX Runtime has one of its own";
    } else if (elsewhere.empty()) {
      elsewhere = concat({"; the domain ", quoted_name(its_domain), " has one"});
    }
  };
  for (const SignatureRow& row : signature_rows())
    consider(row.domain, row.name, row.since_version);
  for (const Operators::Added& added : operators_.added_)
    consider(added.signature.domain, added.signature.name, added.signature.since_version);

  if (first_version)
    return concat({"the operator needs opset ", *first_version, ", but the import is of ", opset});
  return concat({domain.empty() ? "ONNX" : "the domain ", domain.empty() ? "" : quoted_name(domain),
                 " has no such operator", elsewhere.empty() ? misses.advice() : elsewhere});
}

}  // namespace onnxwire::detail::inference
