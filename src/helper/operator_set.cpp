#include "onnxwire/helper/operator_set.hpp"

#include <set>
#include <utility>

#include "base/out_of_memory.hpp"
#include "base/place.hpp"
#include "helper/versions.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

constexpr std::string_view operator_set_magic = "ONNXOPSET";
constexpr Place set_itself;

Error operator_set_fault(const Place& place, std::initializer_list<Word> words) {
  return {ErrorCode::invalid_model, concat(words), std::nullopt, place.string()};
}

Result<void> validate_operator_set_header(const OperatorSetProto& set) {
  if (set.magic() != operator_set_magic) {
    return operator_set_fault(set_itself.in("magic"), {"the magic is ", quoted_name(set.magic()),
                                                       ", not '", operator_set_magic, "'"});
  }
  if (!set.has_ir_version()) {
    return operator_set_fault(set_itself.in("ir_version"), {"the operator set has no IR version"});
  }
  return {};
}

Result<void> validate_operators(const OperatorSetProto& set) {
  std::set<std::pair<std::string_view, std::int64_t>> seen;
  for (const OperatorProto& op : set.operator_()) {
    const Place place = set_itself.in("operator", seen.size());
    if (op.op_type().empty()) return operator_set_fault(place, {"the operator has no op_type"});
    if (op.since_version() > set.opset_version()) {
      return operator_set_fault(place,
                                {"version ", op.since_version(), " of ", quoted_name(op.op_type()),
                                 " is newer than the set's version ", set.opset_version()});
    }
    if (!seen.emplace(op.op_type(), op.since_version()).second) {
      return operator_set_fault(place, {"version ", op.since_version(), " of ",
                                        quoted_name(op.op_type()), " is declared twice"});
    }
  }
  return {};
}

Result<void> validate_operator_set_functions(const OperatorSetProto& set) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const FunctionProto& function : set.functions()) {
    const Place place = set_itself.in("functions", seen.size());
    if (function.name().empty()) return operator_set_fault(place, {"the function has no name"});
    if (!seen.emplace(function.name(), function.overload()).second) {
      return operator_set_fault(place, {quoted_name(function.name()), " is declared twice"});
    }
  }
  return {};
}

}  // namespace
}  // namespace detail

Document<OperatorProto> make_operator(std::string_view op_type, std::int64_t since_version,
                                      OperatorStatus status, std::string_view doc_string) {
  Document<OperatorProto> op;
  op->set_op_type(op_type);
  op->set_since_version(since_version);
  op->set_status(status);
  if (!doc_string.empty()) op->set_doc_string(doc_string);
  return op;
}

Document<OperatorSetProto> make_operator_set(std::string_view domain, std::int64_t opset_version,
                                             const ListOf<OperatorProto>& operators,
                                             const OperatorSetOptions& options) {
  Document<OperatorSetProto> set;
  set->set_magic(detail::operator_set_magic);
  set->set_ir_version(
      options.ir_version.value_or(detail::default_ir_version_for(domain, opset_version)));
  set->set_domain(domain);
  set->set_opset_version(opset_version);
  set->mutable_operator_()->add_all(operators);
  set->mutable_functions()->add_all(options.functions);
  if (!options.doc_string.empty()) set->set_doc_string(options.doc_string);
  return set;
}

const OperatorProto* find_operator(const OperatorSetProto& set, std::string_view op_type,
                                   std::optional<std::int64_t> version) {
  const std::int64_t limit = version.value_or(set.opset_version());
  const OperatorProto* newest = nullptr;
  for (const OperatorProto& op : set.operator_()) {
    if (op.op_type() != op_type || op.since_version() > limit) continue;
    if (newest == nullptr || op.since_version() > newest->since_version()) newest = &op;
  }
  return newest;
}

const FunctionProto* find_function(const OperatorSetProto& set, std::string_view name,
                                   std::string_view overload) {
  for (const FunctionProto& function : set.functions()) {
    if (function.name() == name && function.overload() == overload) return &function;
  }
  return nullptr;
}

Result<void> validate_operator_set(const OperatorSetProto& set) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    ONNXWIRE_TRY(detail::validate_operator_set_header(set));
    ONNXWIRE_TRY(detail::validate_operators(set));
    return detail::validate_operator_set_functions(set);
  });
}

}  // namespace onnxwire
