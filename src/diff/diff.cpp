#include "onnxwire/diff.hpp"

#include <algorithm>

#include "base/float_text.hpp"
#include "base/limits.hpp"
#include "base/out_of_memory.hpp"
#include "base/place.hpp"
#include "diff/describe.hpp"
#include "diff/elements.hpp"
#include "diff/pairing.hpp"
#include "message/values.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/try.hpp"
#include "tensor/external_data.hpp"
#include "tensor/shape.hpp"

namespace onnxwire {
namespace detail {
namespace {

enum class Compared { all_fields, all_but_storage };

class Differ {
 public:
  explicit Differ(const DiffOptions& options) : options_(options), elements_(options.by_name) {}

  void compare(const Message& a, const Message& b, const Place& place, int depth) {
    if (depth < 0 && outcome) outcome = too_deep_error(options_.max_depth);
    if (!outcome) return;
    if (&type_of(a) == &TensorProto::descriptor()) {
      compare_tensors(static_cast<const TensorProto&>(a), static_cast<const TensorProto&>(b), place,
                      depth);
    } else {
      compare_fields(a, b, place, depth, Compared::all_fields);
    }
  }

  DiffReport report;
  Result<void> outcome;

 private:
  static Place place_of(const FieldDescriptor& field, std::size_t index, const Place& parent) {
    return field.repeated ? parent.in(field.name, index) : parent.in(field.name);
  }

  template <class Describe>
  void note(const Place& place, Describe describe) {
    if (report.difference_count++ >= options_.max_differences) return;
    report.differences.push_back({place.string(), describe()});
  }

  void compare_fields(const Message& a, const Message& b, const Place& place, int depth,
                      Compared compared) {
    for (const FieldDescriptor& field : type_of(a).fields) {
      if (!is_present(a, field) && !is_present(b, field)) continue;
      if (compared == Compared::all_but_storage && is_storage_field(field)) continue;
      if (options_.by_name && is_paired_by_name(field)) {
        compare_by_name(values_in(a, field), values_in(b, field), field, place, depth - 1);
        continue;
      }
      compare_values(a, b, field, place);
      if (field.type != FieldType::message) continue;
      const std::span<const Slot> left = values_in(a, field);
      const std::span<const Slot> right = values_in(b, field);
      for (std::size_t i = 0; i < left.size() && i < right.size(); ++i) {
        compare(message_in(left[i]), message_in(right[i]), place_of(field, i, place), depth - 1);
      }
    }
    compare_unknown_fields(a, b, place);
  }

  ONNXWIRE_NEVER_INLINE void compare_by_name(std::span<const Slot> left,
                                             std::span<const Slot> right,
                                             const FieldDescriptor& field, const Place& place,
                                             int depth) {
    const std::vector<ElementPair> pairs = pair_by_name(left, right);
    const auto either = [&](const ElementPair& pair) -> const Message& {
      return message_in(pair.left ? left[*pair.left] : right[pair.right.value_or(0)]);
    };
    const bool are_nodes = field.message_type == &NodeProto::descriptor();
    for (const ElementPair& pair : pairs) {
      if (are_nodes && !(pair.left && pair.right))
        bridged_.bridge(static_cast<const NodeProto&>(either(pair)));
    }
    // A subgraph gets its inputs, and gives its outputs, by position.
    if (nodes_around_ > 0 && (field.name == "input" || field.name == "output") &&
        std::any_of(pairs.begin(), pairs.end(), [](const ElementPair& pair) {
          return pair.left && pair.right && pair.left != pair.right;
        })) {
      note(place.in(field.name), [] { return "the order differs"; });
    }
    nodes_around_ += are_nodes ? 1 : 0;
    for (const ElementPair& pair : pairs) {
      const std::string label = label_of(either(pair));
      const std::string step = concat({field.name, "[", quoted_name(label), "]"});
      if (pair.left && pair.right) {
        compare(message_in(left[*pair.left]), message_in(right[*pair.right]), place.in(step),
                depth);
      } else if (field.name != "value_info" || !bridged_.contains(label)) {
        note(place.in(step),
             [&] { return describe_unpaired(either(pair), pair.left.has_value()); });
      }
    }
    nodes_around_ -= are_nodes ? 1 : 0;
  }

  static std::string describe_unpaired(const Message& element, bool is_left) {
    const char* side = is_left ? "only in the first" : "only in the second";
    if (&type_of(element) != &NodeProto::descriptor()) return side;
    return concat({side, ": ", describe_node(static_cast<const NodeProto&>(element))});
  }

  bool is_rewiring(const Message& holder, const FieldDescriptor& field, Slot a, Slot b) {
    return &type_of(holder) == &NodeProto::descriptor() && field.repeated && is_text(field.type) &&
           bridged_.are_bridged(text_in(a), text_in(b));
  }

  /// Of submessages, only whether they are there.
  ONNXWIRE_NEVER_INLINE void compare_values(const Message& a, const Message& b,
                                            const FieldDescriptor& field, const Place& place) {
    ValueReader left(a, field);
    ValueReader right(b, field);
    const auto next = [](ValueReader& values) {
      return values.left() == 0 ? std::optional<Slot>() : values.next();
    };
    for (std::size_t i = 0; left.left() != 0 || right.left() != 0; ++i) {
      const std::optional<Slot> x = next(left);
      const std::optional<Slot> y = next(right);
      if (x && y &&
          (is_text(field.type) ? text_in(*x) == text_in(*y) : x == y || !is_number(field.type)))
        continue;
      if (x && y && is_rewiring(a, field, *x, *y)) continue;
      note(place_of(field, i, place), [&] { return describe_difference(field, x, y); });
    }
  }

  ONNXWIRE_NEVER_INLINE void compare_unknown_fields(const Message& a, const Message& b,
                                                    const Place& place) {
    if (a.unknown_fields() != b.unknown_fields())
      note(place, [] { return "the unknown fields differ"; });
  }

  /// Tensors without numbers that can be read are compared as they are stored.
  ONNXWIRE_NEVER_INLINE void compare_tensors(const TensorProto& a, const TensorProto& b,
                                             const Place& place, int depth) {
    const std::optional<TensorView> left = numbers_of(a, place);
    const std::optional<TensorView> right = numbers_of(b, place);
    if (!outcome) return;
    if (!left || !right) return compare_fields(a, b, place, depth, Compared::all_fields);
    // The elements come last, so that evicting them also drops the pages that the names mapped.
    compare_fields(a, b, place, depth, Compared::all_but_storage);
    if (a.data_type() != b.data_type() || left->element_count() != right->element_count()) return;
    const Result<Mismatch> mismatch = elements_.compare(*left, *right);
    if (!mismatch) return fail(mismatch.error(), place);
    if (mismatch->count == 0) return;
    note(place, [&] {
      return concat({"tensor ", quoted_name(a.name()), " differs in ", mismatch->count, " of ",
                     left->element_count(), " elements, first at ", mismatch->first,
                     options_.by_name ? "; the largest absolute difference is " +
                                            shortest_text(mismatch->largest)
                                      : ""});
    });
  }

  std::optional<TensorView> numbers_of(const TensorProto& tensor, const Place& place) {
    if (!element_type(tensor.data_type()).is_numeric()) return std::nullopt;
    const Result<TensorView> view = view_tensor(tensor);
    if (view) return *view;
    if (has_reference(tensor) || view.error().code() == ErrorCode::out_of_memory) {
      fail(view.error(), place);
    }
    return std::nullopt;
  }

  void fail(const Error& error, const Place& place) {
    if (outcome) outcome = error.at(std::nullopt, place.string());
  }

  const DiffOptions& options_;
  ElementComparer elements_;
  BridgedValues bridged_;
  int nodes_around_ = 0;
};

}  // namespace
}  // namespace detail

Result<DiffReport> diff(const Message& a, const Message& b, const DiffOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<DiffReport> {
    ONNXWIRE_TRY(detail::check_depth_option(options.max_depth));
    if (&a.descriptor() != &b.descriptor()) {
      return failure(ErrorCode::invalid_argument,
                     {"cannot compare a ", a.descriptor().name, " with a ", b.descriptor().name});
    }
    detail::Differ differ(options);
    differ.compare(a, b, detail::Place(), options.max_depth);
    ONNXWIRE_TRY(differ.outcome);
    return std::move(differ.report);
  });
}

}  // namespace onnxwire
