#include "shape/edit/size_check.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/out_of_memory.hpp"
#include "onnxwire/describe_node.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/symbolic_size.hpp"
#include "onnxwire/try.hpp"

namespace onnxwire {
namespace detail {
namespace {

using inference::SizeLog;
using LoggedShape = std::vector<std::int64_t>;

constexpr std::size_t most_misfits_shown = 5;

std::string logged_shape_text(const LoggedShape& shape) {
  std::string text;
  for (const std::int64_t size : shape)
    text += concat({text.empty() ? "" : ", ", size < -1 ? "?" : Word(size)});
  return concat({"[", text, "]"});
}

/// Zero unless all are positive numbers.
std::int64_t product_of_sizes(LoggedShape::const_iterator first, LoggedShape::const_iterator end) {
  SymbolicSize product = 1;
  for (; first != end; ++first) product = product * std::max<std::int64_t>(*first, 0);
  return product.number().value_or(0);
}

/// Where a Reshape puts one axis of its data.
enum class AxisPlace {
  elsewhere,     ///< Into its -1, or a size that is computed. Also if that cannot be told.
  in_fixed_one,  ///< The axis has the size 1, and so has a fixed size of the result in its place.
  in_fixed_sizes,
};

/// Goes through the result's first sizes, for as long as the edit has left them the same numbers.
AxisPlace place_from_front(const LoggedShape& data, std::size_t axis, const LoggedShape& wanted,
                           const LoggedShape& wanted_now) {
  const auto own = data.begin() + static_cast<std::ptrdiff_t>(axis);
  const std::int64_t covered = product_of_sizes(data.begin(), own + 1);
  // An axis of size 1 straight before it takes a 1 of the result first.
  auto ones_before = std::find_if(std::reverse_iterator(own), data.rend(),
                                  [](std::int64_t size) { return size != 1; }) -
                     std::reverse_iterator(own);
  for (auto size = wanted.begin(), now = wanted_now.begin(); size != wanted.end(); ++size, ++now) {
    const std::int64_t product = product_of_sizes(wanted.begin(), size + 1);
    if (covered == 0 || product == 0 || *size != *now) break;
    if (product > covered || (product == covered && *own != 1)) return AxisPlace::in_fixed_sizes;
    if (product == covered && *size == 1 && ones_before-- == 0) return AxisPlace::in_fixed_one;
  }
  return AxisPlace::elsewhere;
}

AxisPlace place_of_axis(const SizeLog::Target& old, const SizeLog::Target& now, std::size_t axis) {
  const AxisPlace place = place_from_front(old.given, axis, old.wanted, now.wanted);
  if (place != AxisPlace::elsewhere) return place;
  const auto reversed = [](const LoggedShape& shape) {
    return LoggedShape(shape.rbegin(), shape.rend());
  };
  // A 1 at the end is as a rule a new axis, as in [-1, 1].
  const bool is_fixed =
      place_from_front(reversed(old.given), old.given.size() - 1 - axis, reversed(old.wanted),
                       reversed(now.wanted)) == AxisPlace::in_fixed_sizes;
  return is_fixed ? AxisPlace::in_fixed_sizes : AxisPlace::elsewhere;
}

struct Misfit {
  bool is_wrong;  // The node gives wrong results. Otherwise it may fail, or be right.
  std::string_view effect;
};

std::optional<Misfit> misfit_of_axis(const SizeLog::Target& old, const SizeLog::Target& now,
                                     std::size_t axis) {
  if (now.kind == SizeLog::Target::Kind::resize) {
    const bool holds_batch = axis == 0 && old.given.size() > 2 && old.wanted[0] == old.given[0] &&
                             now.wanted[0] == old.given[0];
    if (!holds_batch) return std::nullopt;
    return Misfit{true, "would resample the batch"};
  }
  const AxisPlace place = place_of_axis(old, now, axis);
  if (place == AxisPlace::elsewhere) return std::nullopt;
  if (std::count(now.wanted.begin(), now.wanted.end(), -1) == 0) {
    if (now.given[axis] != SizeLog::named) return std::nullopt;  // If it fails, that is a fault.
    return Misfit{false, "runs only with that size"};
  }
  // If the -1 stood for 1, it may as well have been meant for this axis.
  LoggedShape fixed = old.wanted;
  std::erase(fixed, -1);
  const std::int64_t count = product_of_sizes(old.given.begin(), old.given.end());
  if (place == AxisPlace::in_fixed_one && count != 0 &&
      count == product_of_sizes(fixed.begin(), fixed.end())) {
    return Misfit{false, "moves the new size into its -1"};
  }
  return Misfit{true, "would mix elements that belong apart, such as the samples of a batch"};
}

std::optional<Finding> compare_targets(const SizeLog::Target& old, const SizeLog::Target& now) {
  if (old.given.size() != now.given.size() || old.wanted.size() != now.wanted.size())
    return std::nullopt;
  std::optional<Finding> found;
  for (std::size_t axis = 0; axis < old.given.size(); ++axis) {
    const std::int64_t size = old.given[axis];
    if (size < 1 || now.given[axis] == size || now.given[axis] == SizeLog::unknown) continue;
    const std::optional<Misfit> misfit = misfit_of_axis(old, now, axis);
    if (!misfit) continue;
    found = {misfit->is_wrong ? Severity::error : Severity::warning, now.field_path,
             concat({describe_node(*now.node), ": its shape ", logged_shape_text(now.wanted),
                     " holds the old size ", size, " of axis ", axis, " of its data, so it ",
                     misfit->effect})};
    if (misfit->is_wrong) break;
  }
  return found;
}

}  // namespace

std::vector<Finding> find_misfits(const SizeLog& before, const SizeLog& after) {
  std::vector<Finding> misfits;
  std::set<const NodeProto*> known;
  for (const SizeLog::Fault& fault : before.faults) known.insert(fault.node);
  for (const SizeLog::Fault& fault : after.faults) {
    if (!known.insert(fault.node).second) continue;
    misfits.push_back({fault.always_runs ? Severity::error : Severity::warning, fault.field_path,
                       concat({describe_node(*fault.node), ": ", fault.message})});
  }

  std::multimap<const NodeProto*, const SizeLog::Target*> old_targets;  // In the order of calls.
  for (const SizeLog::Target& target : before.targets) old_targets.emplace(target.node, &target);
  for (const SizeLog::Target& target : after.targets) {
    const auto old = old_targets.lower_bound(target.node);
    if (old == old_targets.end() || old->first != target.node) continue;
    const std::optional<Finding> misfit = compare_targets(*old->second, target);
    old_targets.erase(old);
    if (misfit && known.insert(target.node).second) misfits.push_back(*misfit);
  }
  return misfits;
}

Result<void> refuse_errors(const std::vector<Finding>& misfits) {
  const auto is_error = [](const Finding& misfit) { return misfit.severity == Severity::error; };
  const auto first = std::find_if(misfits.begin(), misfits.end(), is_error);
  if (first == misfits.end()) return {};
  const auto others = std::count_if(first + 1, misfits.end(), is_error);
  return failure(ErrorCode::invalid_argument,
                 {"the new sizes do not suit ", first->message,
                  others == 0 ? "" : concat({"; nor do they suit ", others, " more"}),
                  Advice::skip_size_check})
      .at(std::nullopt, first->field_path);
}

void warn_of(const std::vector<Finding>& misfits, const SizeOptions& options) {
  for (std::size_t i = 0; options.on_warning && i < misfits.size(); ++i) {
    if (i == most_misfits_shown) {
      return options.on_warning(
          {Severity::warning, "",
           concat({"the new sizes may not suit ", misfits.size() - i, " more"})});
    }
    options.on_warning({Severity::warning, misfits[i].field_path, misfits[i].message});
  }
}

}  // namespace detail

Result<void> check_sizes_after(const ModelProto& model, const std::function<Result<void>()>& edits,
                               const SizeOptions& options) {
  return detail::catch_out_of_memory([&]() -> Result<void> {
    if (!options.check) return edits();
    const auto before = detail::inference::log_sizes(model);
    ONNXWIRE_TRY(edits());
    const auto misfits = detail::find_misfits(before, detail::inference::log_sizes(model));
    ONNXWIRE_TRY(detail::refuse_errors(misfits));
    detail::warn_of(misfits, options);
    return {};
  });
}

}  // namespace onnxwire
