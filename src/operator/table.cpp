#include "operator/table.hpp"

#include <algorithm>
#include <charconv>

#include "base/decimal.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::detail::inference {
namespace {

struct StandardDomain {
  const char* name;
  int newest_opset;
};

#include "operator/table.inc"

/// Removes and gives the text up to `separator`, which goes too.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

template <class Integer>
Integer integer_in_table(std::string_view digits) {
  Integer number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::vector<std::string> expand_type_set(std::string_view set) {
  std::vector<std::string> types;
  while (!set.empty()) {
    const std::string_view group = take_until(set, ' ');
    const std::size_t first = group.find_last_of("(,") + 1;
    const std::size_t last = group.find(')');
    std::string start(group.substr(0, first));
    if (start.ends_with(',')) start += ' ';
    for (std::string_view names = group.substr(first, last - first); !names.empty();)
      types.emplace_back(start).append(take_until(names, '|')).append(group.substr(last));
  }
  return types;
}

std::vector<ParameterSignature> read_parameters(std::string_view text) {
  std::vector<ParameterSignature> parameters;
  while (!text.empty()) {
    std::string_view word = take_until(text, ' ');
    if (word.empty()) continue;
    const std::string_view name = take_until(word, ':');
    const std::size_t mark = name.find_first_of("?*+");
    ParameterSignature parameter = {std::string(name.substr(0, mark)), std::string(word)};
    if (name.ends_with('?')) {
      parameter.arity = ParameterSignature::Arity::optional;
    } else if (mark != std::string_view::npos) {
      parameter.arity = name[mark] == '*' ? ParameterSignature::Arity::variadic
                                          : ParameterSignature::Arity::variadic_mixed;
      parameter.least_count = integer_in_table<std::size_t>(name.substr(mark + 1));
    }
    parameters.push_back(std::move(parameter));
  }
  return parameters;
}

AttributeSignature read_attribute(std::string_view word) {
  const std::string_view name = take_until(word, ':');
  const bool has_default = word.find('=') != std::string_view::npos;
  const auto type = *enum_parse<AttributeProto::AttributeType>(take_until(word, '='));
  if (!has_default) return {name.substr(0, name.find('!')), type, name.ends_with('!')};

  Document<AttributeProto> value;
  value->set_name(name);
  value->set_type(type);
  if (type == AttributeProto::INT) value->set_i(integer_in_table<std::int64_t>(word));
  if (type == AttributeProto::STRING) value->set_s(word);
  if (type == AttributeProto::FLOAT)
    value->set_f(static_cast<float>(read_double(std::string(word).c_str())));
  while (type == AttributeProto::INTS && !word.empty())
    value->add_ints(integer_in_table<std::int64_t>(take_until(word, ',')));
  while (type == AttributeProto::STRINGS && !word.empty())
    value->add_strings(take_until(word, ','));
  return value;
}

}  // namespace

std::span<const SignatureRow> signature_rows() { return signature_table; }

std::span<const SignatureRow> versions_of(std::string_view domain, std::string_view name) {
  const auto key_of = [](const SignatureRow& row) {
    return std::pair<std::string_view, std::string_view>(row.domain, row.name);
  };
  const std::pair key(domain, name);
  const SignatureRow* const end = std::end(signature_table);
  const SignatureRow* first = std::partition_point(
      signature_table, end, [&](const SignatureRow& row) { return key_of(row) < key; });
  return {first, std::find_if(first, end, [&](const auto& row) { return key_of(row) != key; })};
}

const SignatureRow* find_row(std::string_view domain, std::string_view name, std::int64_t opset) {
  const SignatureRow* found = nullptr;
  for (const SignatureRow& row : versions_of(domain, name)) {
    if (row.since_version <= opset) found = &row;
  }
  return found;
}

OperatorSignature signature_of(const SignatureRow& row) {
  OperatorSignature signature = {row.domain, row.name, row.since_version};
  signature.deprecated = row.deprecated;
  for (std::string_view rest = row.constraints; !rest.empty();) {
    const std::string_view name = take_until(rest, '=');
    const char* set = type_set_table[integer_in_table<std::size_t>(take_until(rest, ' '))];
    signature.constraints.push_back({std::string(name), expand_type_set(set)});
  }
  const SignatureRow* with_form = &row;
  while (*with_form->form == '\0') --with_form;
  std::string_view form = with_form->form;
  signature.inputs = read_parameters(take_until(form, '>'));
  signature.outputs = read_parameters(take_until(form, '|'));
  while (!form.empty()) {
    const std::string_view word = take_until(form, ' ');
    if (!word.empty()) signature.attributes.push_back(read_attribute(word));
  }
  return signature;
}

std::optional<std::int64_t> newest_opset_of(std::string_view domain) {
  for (const StandardDomain& standard : standard_domain_table) {
    if (domain == standard.name) return standard.newest_opset;
  }
  return std::nullopt;
}

}  // namespace onnxwire::detail::inference
