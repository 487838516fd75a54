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
using LoggedShape = SizeLog::Shape;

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

/// Whether a Reshape puts an axis of its data into the first sizes of its result, as far as the
/// edit has left those the same numbers. With `ones_count`, an axis of size 1 goes into a 1 of the
/// result.
bool is_held_at_front(const LoggedShape& data, std::size_t axis, const LoggedShape& wanted,
                      const LoggedShape& wanted_now, bool ones_count) {
  const auto own = data.begin() + static_cast<std::ptrdiff_t>(axis);
  const std::int64_t covered = product_of_sizes(data.begin(), own + 1);
  // An axis of size 1 straight before it takes a 1 of the result first.
  auto ones_before = std::find_if(std::reverse_iterator(own), data.rend(),
                                  [](std::int64_t size) { return size != 1; }) -
                     std::reverse_iterator(own);
  for (auto size = wanted.begin(), now = wanted_now.begin(); size != wanted.end(); ++size, ++now) {
    const std::int64_t product = product_of_sizes(wanted.begin(), size + 1);
    if (covered == 0 || product == 0 || *size != *now) break;
    if (product > covered || (product == covered && *own != 1)) return true;
    if (ones_count && product == covered && *size == 1 && ones_before-- == 0) return true;
  }
  return false;
}

/// Whether an axis whose size has changed goes into fixed sizes, and not into the -1.
bool holds_a_changed_axis(const SizeLog::Target& old, const SizeLog::Target& now) {
  const auto reversed = [](const LoggedShape& shape) {
    return LoggedShape(shape.rbegin(), shape.rend());
  };
  for (std::size_t axis = 0; axis < old.given.size(); ++axis) {
    if (old.given[axis] < 1 || now.given[axis] == old.given[axis] ||
        now.given[axis] == SizeLog::unknown)
      continue;
    // A 1 at the end is as a rule a new axis, as in [-1, 1].
    if (is_held_at_front(old.given, axis, old.wanted, now.wanted, true) ||
        is_held_at_front(reversed(old.given), old.given.size() - 1 - axis, reversed(old.wanted),
                         reversed(now.wanted), false))
      return true;
  }
  return false;
}

/// Whether a Reshape that used to part its result between two axes of its data now parts it
/// elsewhere.
bool cuts_through_an_axis(const SizeLog::Target& old, const SizeLog::Target& now) {
  if (old.wanted != now.wanted) return false;
  std::set<std::int64_t> cuts;
  for (std::size_t i = 1; i < old.wanted.size(); ++i)
    cuts.insert(
        product_of_sizes(old.wanted.begin(), old.wanted.begin() + static_cast<std::ptrdiff_t>(i)));
  for (std::ptrdiff_t i = 1; i < std::ssize(old.given); ++i) {
    const std::int64_t was = product_of_sizes(old.given.begin(), old.given.begin() + i);
    const std::int64_t is = product_of_sizes(now.given.begin(), now.given.begin() + i);
    if (was != 0 && is != 0 && was != is && cuts.contains(was)) return true;
  }
  return false;
}

/// The old size of the inputs' first axis, if no other size has changed.
std::optional<std::int64_t> find_old_batch(const SizeLog& before, const SizeLog& after) {
  std::optional<std::int64_t> batch;
  for (std::size_t i = 0; i < std::min(before.inputs.size(), after.inputs.size()); ++i) {
    const LoggedShape &was = before.inputs[i], &is = after.inputs[i];
    if (was == is) continue;
    if (was.size() < 2 || is.empty() ||
        !std::equal(was.begin() + 1, was.end(), is.begin() + 1, is.end()))
      return std::nullopt;
    batch = was[0];
  }
  return batch;
}

/// An error if the node now gives wrong results, and a warning if it may.
std::optional<Severity> compare_targets(const SizeLog::Target& old, const SizeLog::Target& now,
                                        std::optional<std::int64_t> old_batch) {
  if (old.given.size() != now.given.size() || old.wanted.size() != now.wanted.size() ||
      old.given == now.given || old.wanted.empty())
    return std::nullopt;
  const bool starts_alike = old.wanted[0] > 0 && old.wanted[0] == now.wanted[0];
  const auto error_if = [](bool is_wrong) {
    return is_wrong ? std::optional(Severity::error) : std::nullopt;
  };
  if (now.kind == SizeLog::Target::Kind::resize)
    return error_if(old.given.size() > 2 && starts_alike && old.wanted[0] == old.given[0] &&
                    now.given[0] > 0 && now.given[0] != old.given[0]);

  LoggedShape fixed = old.wanted;
  if (std::erase(fixed, -1) == 0) return error_if(cuts_through_an_axis(old, now));
  const std::int64_t fixed_count = product_of_sizes(fixed.begin(), fixed.end());
  // An exporter that is told to leave the batch open may still write the 1 that it saw.
  if (old.given.size() > 1 && old.given[0] == SizeLog::unknown && now.given[0] > 1 &&
      starts_alike && old.wanted[0] == 1 &&
      fixed_count != product_of_sizes(now.given.begin() + 1, now.given.end()))
    return Severity::warning;
  if (!holds_a_changed_axis(old, now) && !(starts_alike && old.wanted[0] == old_batch))
    return std::nullopt;
  // If the -1 stood for 1, it may as well have been meant for the new size.
  const bool stood_for_one =
      fixed_count != 0 && fixed_count == product_of_sizes(old.given.begin(), old.given.end());
  return stood_for_one ? Severity::warning : Severity::error;
}

/// For each size that was a number and is now open, another number. Nothing if there is none.
std::optional<SizeLog> trial_with_other_sizes(const SizeLog& before, const SizeLog& after) {
  SizeLog trial = {after.only_input, after.inputs};
  for (std::size_t i = 0; i < std::min(before.inputs.size(), after.inputs.size()); ++i) {
    const LoggedShape& was = before.inputs[i];
    for (std::size_t axis = 0; was.size() == after.inputs[i].size() && axis < was.size(); ++axis) {
      if (was[axis] > 0 && after.inputs[i][axis] == SizeLog::unknown)
        trial.inputs[i][axis] = (SymbolicSize(was[axis]) * 2).number().value_or(SizeLog::unknown);
    }
  }
  return trial.inputs != after.inputs ? std::optional(trial) : std::nullopt;
}

}  // namespace

std::vector<Finding> find_misfits(const ModelProto& model, const SizeLog& before) {
  std::vector<Finding> misfits;
  std::set<const NodeProto*> known;
  const auto add = [&](const SizeLog::Entry& entry, Severity severity,
                       std::initializer_list<Word> words) {
    if (known.insert(entry.node).second)
      misfits.push_back(
          {severity, entry.field_path, describe_node(*entry.node) + ": " + concat(words)});
  };
  for (const SizeLog::Fault& fault : before.faults) known.insert(fault.node);
  SizeLog after = inference::log_sizes(model, {before.only_input});
  for (const SizeLog::Fault& fault : after.faults)
    add(fault, fault.always_runs ? Severity::error : Severity::warning, {fault.message});
  if (const auto trial = trial_with_other_sizes(before, after)) {
    after = inference::log_sizes(model, *trial);
    for (const SizeLog::Fault& fault : after.faults)
      add(fault, Severity::warning,
          {"it may run only with the old size, since with twice that, ", fault.message});
  }

  std::multimap<const NodeProto*, const SizeLog::Target*> old_targets;  // In the order of calls.
  for (const SizeLog::Target& target : before.targets) old_targets.emplace(target.node, &target);
  const std::optional<std::int64_t> old_batch = find_old_batch(before, after);
  for (const SizeLog::Target& target : after.targets) {
    const auto old = old_targets.lower_bound(target.node);
    if (old == old_targets.end() || old->first != target.node) continue;
    if (const auto severity = compare_targets(*old->second, target, old_batch)) {
      add(target, *severity,
          {"its shape ", logged_shape_text(target.wanted), " was written for data of the shape ",
           logged_shape_text(old->second->given),
           *severity == Severity::error ? ", so it would" : ", so it may",
           " mix elements that belong apart, such as the samples of a batch"});
    }
    old_targets.erase(old);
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
    const auto misfits = detail::find_misfits(model, before);
    ONNXWIRE_TRY(detail::refuse_errors(misfits));
    detail::warn_of(misfits, options);
    return {};
  });
}

}  // namespace onnxwire
