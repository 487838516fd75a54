#include "shape/inference/call.hpp"

#include <algorithm>

#include "shape/inference/engine.hpp"
#include "shape/rules/elements.hpp"

namespace onnxwire::detail::inference {

std::optional<Numbers> numbers_in(const std::optional<Sizes>& sizes) {
  if (!sizes) return std::nullopt;
  Numbers numbers;
  for (const Size& size : *sizes) {
    if (!size.number()) return std::nullopt;
    numbers.push_back(*size.number());
  }
  return numbers;
}

Call::Call(Engine& its_engine, const GraphNode& its_node, const Place& its_place, Lists& lists)
    : engine(its_engine),
      handle(its_node),
      node(*its_node.proto),
      place(its_place),
      inputs(lists.inputs),
      attributes(lists.attributes),
      outputs(lists.outputs) {
  inputs.clear();
  attributes.clear();
  outputs.clear();
}

Store& Call::store() const { return engine.store; }
std::int64_t Call::version() const { return signature->since_version; }

std::string Call::input_name(std::size_t i) const {
  if (i < input_positions.size()) i = input_positions[i];
  const std::vector<ParameterSignature>& all = signature->inputs;
  if (i >= all.size() || all[i].arity >= ParameterSignature::Arity::variadic)
    return concat({"input ", i});
  return concat({"the input ", quoted_name(all[i].name)});
}

std::optional<Sizes> Call::shape_from(std::size_t i, std::size_t least_rank) {
  if (!shape(i)) return std::nullopt;
  if (shape(i)->size() >= least_rank) return Sizes(shape(i)->begin(), shape(i)->end());
  fail({input_name(i), " has rank ", shape(i)->size(), ", but needs ", least_rank, " or more"});
  return std::nullopt;
}

Sizes Call::dims(std::size_t i, std::size_t rank) {
  if (shape(i) && shape(i)->size() == rank) return {shape(i)->begin(), shape(i)->end()};
  if (shape(i)) fail({input_name(i), " has rank ", shape(i)->size(), ", but needs ", rank});
  return Sizes(rank);
}

SizeSpan Call::followed(std::size_t i) {
  const Value& value = input(i);
  if (value.unread != nullptr && count_of_elements(value) > most_followed) return {};
  const SizeSpan known = engine.constants.elements_of(value);
  return known.size() > most_followed ? SizeSpan() : known;
}

std::optional<Sizes> Call::elements(std::size_t i) {
  const std::optional<std::uint64_t> count = count_of_elements(input(i));
  if (!count || *count > longest_list) return std::nullopt;
  store().steps += *count;
  const SizeSpan known = engine.constants.elements_of(input(i));
  return known.empty() ? Sizes(static_cast<std::size_t>(*count))
                       : Sizes(known.begin(), known.end());
}

std::optional<Sizes> Call::integers(std::size_t i) {
  std::optional<Sizes> all = elements(i);
  if (all && is_floating(input(i).element_type)) {
    for (Size& element : *all)
      element = cast_element(element, input(i).element_type, TensorProto::INT64);
  }
  return all;
}

Size Call::integer(std::size_t i) {
  const std::optional<Sizes> all = integers(i);
  return all && all->size() == 1 ? all->front() : Size();
}

const AttributeProto* Call::attribute(std::string_view name) const {
  for (const Attribute& own : attributes) {
    if (own.name == name) return own.value;
  }
  for (const AttributeSignature& declared : signature->attributes) {
    if (declared.name == name && declared.default_value) return &declared.default_value->root();
  }
  return nullptr;
}

std::int64_t Call::int_attribute(std::string_view name, std::int64_t otherwise) const {
  const AttributeProto* found = attribute(name);
  return found == nullptr ? otherwise : found->i();
}

std::string_view Call::text_attribute(std::string_view name) const {
  const AttributeProto* found = attribute(name);
  return found == nullptr ? "" : found->s();
}

std::optional<Sizes> Call::ints_attribute(std::string_view name) {
  const AttributeProto* found = attribute(name);
  if (found == nullptr || found->ints().size() > longest_list) return std::nullopt;
  store().steps += found->ints().size();
  return Sizes(found->ints().begin(), found->ints().end());
}

bool Call::has_list(std::string_view name, std::size_t i) const {
  return has(i) || attribute(name) != nullptr;
}

std::optional<Sizes> Call::list(std::string_view name, std::size_t i) {
  return has(i) ? integers(i) : ints_attribute(name);
}

void Call::set_shape(std::size_t i, const std::optional<SizeSpan>& shape) {
  if (i >= outputs.size() || !shape) return;
  for (const Size& size : *shape) {
    if (size.number().value_or(0) < 0) fail({"the result would have the size ", *size.number()});
  }
  outputs[i] = tensor_value(outputs[i].is_tensor() ? outputs[i].element_type : 0,
                            keep_shape(*shape, store()));
}

void Call::set_type(std::size_t i, std::int64_t data_type) {
  if (data_type < 0 || data_type > std::numeric_limits<std::int32_t>::max())
    return fail({data_type, " is no element type"});
  output(i) = tensor_value(static_cast<std::int32_t>(data_type), output(i).shape);
}

void Call::set_elements(std::size_t i, SizeSpan elements) {
  const auto is_known = [](const Size& element) { return element.is_known(); };
  if (elements.size() <= most_followed && count_of_elements(output(i)) == elements.size() &&
      std::any_of(elements.begin(), elements.end(), is_known)) {
    output(i).elements = store().keep_all(elements);
  }
}

Size Call::fresh_size() const { return engine.pool.symbol(inner_value); }

void Call::assume_not_negative(const Size& size) const {
  if (engine.is_in_main_graph()) engine.pool.learn_not_negative(size);
}

bool Call::assumes_nothing() const { return engine.pool.assumes_nothing; }

void Call::count(SizeSpan sizes, std::initializer_list<Size> more) {
  if (engine.options.count_totals) engine.count(product_of(sizes) * product_of(more));
}

void Call::fail(Words words) {
  if (!fault) fault = concat(words);
}

Size Call::agree(const Size& a, const Size& b, std::string_view what) {
  if (a.is(b)) return a;
  if (differ(a, b)) {
    fail({what, " disagree: ", size_words(a), " and ", size_words(b)});
  }
  return better_of(a, b);
}

void Call::expect(std::size_t i, std::initializer_list<Size> shape) {
  const Sizes given = dims(i, shape.size());
  if (std::equal(given.begin(), given.end(), shape.begin(), std::not_fn(differ))) return;
  fail({input_name(i), " needs the shape ", shape_words(shape)});
}

std::optional<std::size_t> Call::axis(std::int64_t position, std::size_t rank) {
  const auto count = static_cast<std::int64_t>(rank);
  if (position >= -count && position < count)
    return static_cast<std::size_t>(position < 0 ? position + count : position);
  fail({"the axis ", position, " is out of range for rank ", rank});
  return std::nullopt;
}

std::optional<std::vector<std::size_t>> Call::axes(const std::optional<Sizes>& positions,
                                                   std::size_t rank) {
  if (!positions) return std::nullopt;
  std::vector<std::size_t> all;
  for (const Size& position : *positions) {
    const auto next = position.number() ? axis(*position.number(), rank) : std::nullopt;
    if (!next) return std::nullopt;
    if (std::find(all.begin(), all.end(), *next) != all.end()) {
      fail({"the axis ", *next, " is given twice"});
      return std::nullopt;
    }
    all.push_back(*next);
  }
  return all;
}

}  // namespace onnxwire::detail::inference

namespace onnxwire {

const NodeProto& RuleContext::node() const { return call_->node; }

const AttributeProto* RuleContext::attribute(std::string_view name) const {
  return call_->attribute(name);
}

std::int32_t RuleContext::element_type(std::size_t input) const {
  return call_->input(input).is_tensor() ? call_->input(input).element_type : 0;
}

std::optional<RuleContext::Sizes> RuleContext::shape(std::size_t input) const {
  return call_->shape_from(input, 0);
}

std::optional<RuleContext::Sizes> RuleContext::integers(std::size_t input) const {
  return call_->integers(input);
}

void RuleContext::set_shape(std::size_t output, const Sizes& shape) {
  call_->set_shape(output, shape);
}

void RuleContext::set_element_type(std::size_t output, std::int32_t data_type) {
  call_->set_type(output, data_type);
}

}  // namespace onnxwire
