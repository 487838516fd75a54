// Operators that make a tensor from attributes, or from the shape of another.
#include <algorithm>
#include <cmath>

#include "shape/inference/engine.hpp"
#include "shape/rules/elements.hpp"
#include "shape/rules/rules.hpp"

namespace onnxwire::detail::inference {
namespace {

template <class List, class Convert>
void set_constant_list(Call& call, TensorProto::DataType type, const List& list, Convert convert) {
  call.set_type(0, type);
  call.set_dims(0, {size_of(list.size())});
  if (list.size() > longest_list) return;
  Sizes elements;
  for (const auto& item : list) elements.push_back(convert(item));
  call.output(0).elements = call.store().keep_all<Size>(elements);
}

void set_constant_scalar(Call& call, TensorProto::DataType type, const Size& element) {
  call.set_type(0, type);
  call.set_dims(0, {});
  call.set_elements(0, SizeSpan(&element, 1));
}

void infer_constant(Call& call) {
  const auto is_value = [](const Call::Attribute& own) { return !own.name.starts_with("__"); };
  const auto count = std::count_if(call.attributes.begin(), call.attributes.end(), is_value);
  if (count > 1) call.fail({"it has ", count, " values, but may have only one"});
  if (count != 1) return;  // The structural check reports that it has none.
  const auto [name, value] =
      *std::find_if(call.attributes.begin(), call.attributes.end(), is_value);
  if (name == "value") {
    call.output(0) = call.engine.constants.value_of(value->t());
  } else if (name == "sparse_value") {
    call.output(0) = call.engine.constants.value_of(value->sparse_tensor());
  } else if (name == "value_int") {
    set_constant_scalar(call, TensorProto::INT64, value->i());
  } else if (name == "value_float") {
    set_constant_scalar(call, TensorProto::FLOAT, element_of_real(value->f()));
  } else if (name == "value_string") {
    set_constant_scalar(call, TensorProto::STRING, {});
  } else if (name == "value_ints") {
    set_constant_list(call, TensorProto::INT64, value->ints(), [](std::int64_t i) { return i; });
  } else if (name == "value_floats") {
    set_constant_list(call, TensorProto::FLOAT, value->floats(), element_of_real);
  } else if (name == "value_strings") {
    call.set_type(0, TensorProto::STRING);
    call.set_dims(0, {size_of(value->strings().size())});
  }
}

void infer_constant_of_shape(Call& call) {
  const AttributeProto* given = call.attribute("value");
  call.set_type(0, given == nullptr ? TensorProto::FLOAT : given->t().data_type());
  call.dims(0, 1);
  call.set_shape(0, call.integers(0));
  const std::uint64_t count = count_of_elements(call.output(0)).value_or(0);
  if (count == 0 || count > most_followed) return;
  Size element = element_of_real(0);
  if (given != nullptr) {
    const Value value = call.engine.constants.value_of(given->t());
    const SizeSpan elements = call.engine.constants.elements_of(value);
    element = elements.size() == 1 ? elements[0] : Size();
  }
  call.set_elements(0, Sizes(static_cast<std::size_t>(count), element));
}

void infer_shape(Call& call) {
  if (!call.shape(0)) return call.set_dims(0, {Size()});
  const std::int64_t rank = std::ssize(*call.shape(0));
  const auto bound = [&](std::int64_t axis) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(axis < 0 ? axis + rank : axis, 0, rank));
  };
  const std::size_t first = bound(call.int_attribute("start"));
  const std::size_t count = std::max(first, bound(call.int_attribute("end", rank))) - first;
  call.set_dims(0, {size_of(count)});
  call.set_elements(0, call.shape(0)->subspan(first, count));
}

void infer_size(Call& call) {
  set_constant_scalar(call, TensorProto::INT64,
                      call.shape(0) ? product_of(*call.shape(0)) : Size());
}

/// Runtimes divide in the elements' type or in doubles, so the count is known only if they agree.
Size count_of_real_range(const Size& start, const Size& limit, const Size& delta,
                         std::int32_t type) {
  const auto count_in = [&](std::int32_t precision) {
    const Size span = combine_elements(Operation::subtract, limit, start, precision);
    const Size count =
        round_element(combine_elements(Operation::divide, span, delta, precision), true);
    return larger_of(cast_element(count, TensorProto::DOUBLE, TensorProto::INT64), 0);
  };
  const Size count = count_in(TensorProto::DOUBLE);
  return type == TensorProto::DOUBLE || count.is(count_in(TensorProto::FLOAT)) ? count : Size();
}

void infer_range(Call& call) {
  const auto scalar = [&](std::size_t i) {
    if (count_of_elements(call.input(i)).value_or(1) != 1)
      call.fail({call.input_name(i), " must be a scalar"});
    return call.followed(i).size() == 1 ? call.followed(i)[0] : Size();
  };
  const Size start = scalar(0);
  const Size limit = scalar(1);
  const std::int32_t type = call.input(0).element_type;
  const Size delta = call.has(2) ? scalar(2) : cast_element(1, TensorProto::INT64, type);
  if (delta.is(0)) call.fail({"the step is 0"});
  if (is_floating(type)) return call.set_dims(0, {count_of_real_range(start, limit, delta, type)});

  // Without a start, it is the limit itself, which may be known to be a length.
  const Size count = larger_of(ceil_divide(start.is(0) ? limit : limit - start, delta), 0);
  call.set_dims(0, {count});
  if (interval_of(count).high > std::int64_t{most_followed}) return;
  Sizes elements = first_integers(static_cast<std::size_t>(count.number().value_or(0)));
  for (Size& element : elements) element = start + element * delta;
  call.set_elements(0, elements);
}

void infer_like(Call& call) {
  call.set_type(0, call.int_attribute("dtype", call.input(0).element_type));
  keep_first_shape(call);
}

void infer_eye_like(Call& call) {
  infer_like(call);
  call.set_shape(0, call.dims(0, 2));
}

void infer_random(Call& call) {
  call.set_type(0, call.int_attribute("dtype"));
  call.set_shape(0, call.ints_attribute("shape"));
}

void infer_multinomial(Call& call) {
  call.set_type(0, call.int_attribute("dtype"));
  call.set_dims(0, {call.dims(0, 2)[0], call.int_attribute("sample_size")});
}

void infer_one_hot(Call& call) {
  std::optional<Sizes> shape = call.shape_from(0, 0);
  const auto axis = shape ? call.axis(call.int_attribute("axis"), shape->size() + 1) : std::nullopt;
  if (!axis) return;
  shape->insert(shape->begin() + static_cast<std::ptrdiff_t>(*axis), call.integer(1));
  call.set_shape(0, shape);
}

constexpr RuleRow generator_table[] = {
    {"Constant", infer_constant},
    {"ConstantOfShape", infer_constant_of_shape},
    {"Shape", infer_shape},
    {"Size", infer_size},
    {"Range", infer_range},
    {"Range", infer_range, microsoft_domain},
    {"Bernoulli RandomNormalLike RandomUniformLike", infer_like},
    {"EyeLike", infer_eye_like},
    {"RandomNormal RandomUniform", infer_random},
    {"Multinomial", infer_multinomial},
    {"OneHot", infer_one_hot},
};

}  // namespace

std::span<const RuleRow> generator_rules() { return generator_table; }

}  // namespace onnxwire::detail::inference
