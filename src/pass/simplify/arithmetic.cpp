// Recipes for elementwise arithmetic. They give up where runtimes may differ, as on overflow.
#include <algorithm>
#include <cmath>

#include "pass/simplify/round.hpp"

namespace onnxwire::simplification {
namespace {

/// It is unknown after an overflow.
using Integer = SymbolicSize;

/// An operator with one input ignores `b`, and one with many takes them in turn.
struct Operation {
  std::string_view op_type;
  double (*on_reals)(double a, double b);
  Integer (*on_integers)(std::int64_t a, std::int64_t b) = nullptr;
};

Integer truncated(std::int64_t a, std::int64_t b) {
  return b == 0 ? Integer() : b == -1 ? 0 - Integer(a) : a / b;
}

template <class Compare>
constexpr Operation comparison(std::string_view op_type) {
  return {op_type, [](double a, double b) { return Compare()(a, b) ? 1.0 : 0.0; },
          [](std::int64_t a, std::int64_t b) { return Integer(Compare()(a, b) ? 1 : 0); }};
}

// NOLINTBEGIN(misc-unused-parameters, readability-named-parameter)
using Whole = std::int64_t;
constexpr Operation operations[] = {
    {"Add", [](double a, double b) { return a + b; },
     [](Whole a, Whole b) { return Integer(a) + b; }},
    {"Sum", [](double a, double b) { return a + b; }},
    {"Sub", [](double a, double b) { return a - b; },
     [](Whole a, Whole b) { return Integer(a) - b; }},
    {"Mul", [](double a, double b) { return a * b; },
     [](Whole a, Whole b) { return Integer(a) * b; }},
    {"Div", [](double a, double b) { return a / b; }, truncated},
    {"Pow", [](double a, double b) { return std::pow(a, b); }},
    {"Min", [](double a, double b) { return std::isnan(a) || a < b ? a : b; },
     [](Whole a, Whole b) { return Integer(std::min(a, b)); }},
    {"Max", [](double a, double b) { return std::isnan(a) || a > b ? a : b; },
     [](Whole a, Whole b) { return Integer(std::max(a, b)); }},
    {"Neg", [](double a, double) { return -a; }, [](Whole a, Whole) { return 0 - Integer(a); }},
    {"Abs", [](double a, double) { return std::abs(a); },
     [](Whole a, Whole) { return a < 0 ? 0 - Integer(a) : a; }},
    {"Relu", [](double a, double) { return a < 0 ? 0 : a; },
     [](Whole a, Whole) { return Integer(a < 0 ? 0 : a); }},
    {"Reciprocal", [](double a, double) { return 1 / a; }},
    {"Sqrt", [](double a, double) { return std::sqrt(a); }},
    {"Floor", [](double a, double) { return std::floor(a); }},
    {"Ceil", [](double a, double) { return std::ceil(a); }},
    {"Round", [](double a, double) { return a - std::remainder(a, 1); }},
    {"Exp", [](double a, double) { return std::exp(a); }},
    {"Log", [](double a, double) { return std::log(a); }},
    {"Sin", [](double a, double) { return std::sin(a); }},
    {"Cos", [](double a, double) { return std::cos(a); }},
    {"Tan", [](double a, double) { return std::tan(a); }},
    {"Sign", [](double a, double) { return a > 0   ? 1
                                           : a < 0 ? -1
                                                   : a; },
     [](Whole a, Whole) {
       return Integer(a > 0 ? 1 : a < 0 ? -1 : 0);
     }},
    {"Tanh", [](double a, double) { return std::tanh(a); }},
    {"Erf", [](double a, double) { return std::erf(a); }},
    {"Sigmoid", [](double a, double) { return 1 / (1 + std::exp(-a)); }},
    {"Not", nullptr, [](Whole a, Whole) { return Integer(a == 0 ? 1 : 0); }},
    {"And", nullptr, [](Whole a, Whole b) { return Integer(a != 0 && b != 0 ? 1 : 0); }},
    {"Or", nullptr, [](Whole a, Whole b) { return Integer(a != 0 || b != 0 ? 1 : 0); }},
    {"Xor", nullptr, [](Whole a, Whole b) { return Integer((a != 0) != (b != 0) ? 1 : 0); }},
    comparison<std::equal_to<>>("Equal"),
    comparison<std::less<>>("Less"),
    comparison<std::less_equal<>>("LessOrEqual"),
    comparison<std::greater<>>("Greater"),
    comparison<std::greater_equal<>>("GreaterOrEqual"),
};
// NOLINTEND(misc-unused-parameters, readability-named-parameter)

bool is_real(std::int32_t type) { return element_kind(type) == ElementKind::floating; }

/// Narrower types have rules of their own for rounding and saturating.
bool is_ordinary(std::int32_t type) {
  return element_bits(type) >= (is_real(type) ? 16 : 8) &&
         element_kind(type) != ElementKind::complex;
}

bool apply_to_reals(const Operation& operation, std::span<const Column> sources, Column& result) {
  const std::size_t count = sources[0].reals.size();
  for (std::size_t i = 0; i < count; ++i) {
    double real = sources[0].reals[i];
    if (sources.size() == 1) real = operation.on_reals(real, 0);
    for (const Column& next : sources.subspan(1)) {
      real = operation.on_reals(
          real, next.reals.empty() ? static_cast<double>(next.integers[i]) : next.reals[i]);
    }
    if (std::isnan(real)) return false;
    if (result.reals.empty()) {
      result.integers[i] = real != 0 ? 1 : 0;
    } else {
      result.reals[i] = real;
    }
  }
  return true;
}

bool apply_to_integers(const Operation& operation, std::span<const Column> sources,
                       Column& result) {
  for (std::size_t i = 0; i < result.integers.size(); ++i) {
    std::optional<std::int64_t> integer = sources[0].integers[i];
    if (sources.size() == 1) integer = operation.on_integers(*integer, 0).number();
    for (const Column& next : sources.subspan(1)) {
      if (integer) integer = operation.on_integers(*integer, next.integers[i]).number();
    }
    if (!integer) return false;
    result.integers[i] = *integer;
  }
  return true;
}

bool choose(std::span<const Column> sources, Column& result) {
  for (std::size_t i = 0; i < sources[0].integers.size(); ++i) {
    const Column& chosen = sources[sources[0].integers[i] != 0 ? 1 : 2];
    if (result.reals.empty()) {
      result.integers[i] = chosen.integers[i];
    } else {
      result.reals[i] = chosen.reals[i];
    }
  }
  return true;
}

bool cast_column(const Column& given, Column& result, bool to_truth) {
  if (!given.reals.empty() && !result.reals.empty()) result.reals = given.reals;
  for (std::size_t i = 0; i < given.reals.size() && result.reals.empty(); ++i) {
    const double real = given.reals[i];
    if (!(std::abs(real) < 0x1p63)) return false;
    result.integers[i] = to_truth ? real != 0 : static_cast<std::int64_t>(real);
  }
  for (std::size_t i = 0; i < given.integers.size(); ++i) {
    const std::int64_t integer = given.integers[i];
    if (result.reals.empty()) {
      result.integers[i] = to_truth ? integer != 0 : integer;
    } else if (std::abs(result.reals[i] = static_cast<double>(integer)) >= 0x1p53) {
      return false;  // It would be rounded twice.
    }
  }
  return true;
}

/// Its elements are computed in order, and only if they are whole: runtimes add fractions up in
/// different ways.
bool plan_range(Round& round, const GraphNode& node, TensorRecipe& result) {
  const auto start = round.reals_of(node.inputs[0], 1), step = round.reals_of(node.inputs[2], 1);
  const std::optional<TensorView> any = round.view_of(node.inputs[0]);
  if (!start || !step || !any || start->empty() || step->empty()) return false;
  result.parts = {{result.dims, {{*any, {0, {0}}}}, strides_in_order(result.dims)}};
  const double limit = element_bits(result.data_type) > 16 ? 0x1p24 : 0x1p8;
  result.combine = [next = start->front(), step = step->front(), limit](
                       std::span<const Column> /*start*/, Column& column) mutable {
    for (std::size_t i = 0; i < column.reals.size() + column.integers.size(); ++i, next += step) {
      if (next != std::trunc(next) || std::abs(next) > limit) return false;
      if (column.reals.empty()) {
        column.integers[i] = static_cast<std::int64_t>(next);
      } else {
        column.reals[i] = next;
      }
    }
    return true;
  };
  return true;
}

/// Likewise in order.
bool plan_triangle(Round& round, const GraphNode& node, TensorRecipe& result) {
  const std::optional<TensorView> data = round.view_of(node.inputs[0]);
  const auto first =
      input_of(node, 1) != nullptr ? round.facts.integers_of(node.inputs[1]) : Integers{0};
  if (!data || !first || first->size() != 1 || result.dims.size() < 2) return false;
  const Integers count = {static_cast<std::int64_t>(data->element_count())};
  result.parts = {{count, {{*data, {0, {1}}}}, {0, {1}}}};
  result.combine = [rows = result.dims.end()[-2], columns = result.dims.back(),
                    first = first->front(), is_upper = int_attribute(node, "upper", 1) != 0,
                    next = std::int64_t{0}](std::span<const Column> given, Column& column) mutable {
    column = given[0];
    for (std::size_t i = 0; i < column.reals.size() + column.integers.size(); ++i, ++next) {
      const std::int64_t diagonal = next % columns - next / columns % rows;
      if (is_upper ? diagonal >= first : diagonal <= first) continue;
      if (column.reals.empty()) {
        column.integers[i] = 0;
      } else {
        column.reals[i] = 0;
      }
    }
    return true;
  };
  return true;
}

const Operation* operation_named(std::string_view op_type) {
  const auto* found = std::find_if(std::begin(operations), std::end(operations),
                                   [&](const Operation& one) { return one.op_type == op_type; });
  return found != std::end(operations) ? found : nullptr;
}

decltype(TensorRecipe::combine) combiner_for(const GraphNode& node, std::int32_t from,
                                             std::int32_t to) {
  using Sources = std::span<const Column>;
  if (node.is("Where")) return choose;
  if (node.is("Cast")) {
    return [to](Sources sources, Column& result) {
      return cast_column(sources[0], result, to == TensorProto::BOOL);
    };
  }
  const auto apply = is_real(from) ? apply_to_reals : apply_to_integers;
  if (node.is("Clip")) {
    if (input_of(node, 1) == nullptr && input_of(node, 2) == nullptr) return nullptr;
    return [apply, first = operation_named(node.inputs[1] != nullptr ? "Max" : "Min")](
               Sources sources, Column& result) {
      if (!apply(*first, sources.first(2), result)) return false;
      return sources.size() == 2 ||
             apply(*operation_named("Min"), std::vector{result, sources[2]}, result);
    };
  }
  const Operation* operation = operation_named(node.proto->op_type());
  if (operation == nullptr || (node.inputs.size() == 1 && node.is_any("Max Min")) ||
      (is_real(from) ? operation->on_reals == nullptr : operation->on_integers == nullptr))
    return nullptr;
  return [operation, apply](Sources sources, Column& result) {
    return apply(*operation, sources, result);
  };
}

}  // namespace

bool plan_arithmetic(Round& round, const GraphNode& node, TensorRecipe& result) {
  if (!is_ordinary(result.data_type)) return false;
  if (node.is("Range")) return plan_range(round, node, result);
  if (node.is("Trilu")) return plan_triangle(round, node, result);
  result.combine = combiner_for(node, node.inputs[0]->constant->data_type(), result.data_type);
  if (!result.combine) return false;
  TensorRecipe::Part part = {result.dims, {}, strides_in_order(result.dims)};
  for (const GraphValue* input : node.inputs) {
    if (input == nullptr && node.is("Clip")) continue;
    const std::optional<TensorView> view = round.view_of(input);
    const auto source = view ? stretched_to(*view, result.dims) : std::nullopt;
    if (!source || !is_ordinary(view->data_type())) return false;
    part.sources.push_back(*source);
  }
  result.parts = {std::move(part)};
  return true;
}

}  // namespace onnxwire::simplification
