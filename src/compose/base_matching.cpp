#include "compose/base_matching.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/endian.hpp"
#include "compose/partial_binding.hpp"
#include "onnxwire/compute_tensors.hpp"
#include "onnxwire/error_text.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/operator_facts.hpp"
#include "onnxwire/tensor_statistics.hpp"
#include "onnxwire/try.hpp"
#include "tensor/work_meter.hpp"

namespace onnxwire::detail {
namespace {

using Dims = std::vector<std::int64_t>;

/// Exporters add and drop axes of size 1 freely.
Dims long_axes_of(const TensorProto& tensor) {
  Dims dims(tensor.dims().begin(), tensor.dims().end());
  std::erase(dims, 1);
  return dims;
}

bool is_real(std::int32_t type) { return element_kind(type) == ElementKind::floating; }

/// The type in which tensors of these two can be compared: the narrower. Zero if there is none.
std::int32_t common_type(std::int32_t weight, std::int32_t stored) {
  if (element_bits(weight) < 8 || element_bits(stored) < 8) return 0;
  if (weight == stored) return element_kind(weight) == ElementKind::complex ? 0 : weight;
  if (!is_real(weight) || !is_real(stored)) return 0;
  return element_bits(stored) < element_bits(weight) ? stored : weight;
}

/// PyTorch keeps one beside each BatchNorm, and exports none.
bool is_step_counter(const TensorProto& tensor) {
  return tensor.name().ends_with("num_batches_tracked");
}

/// Graphs are full of such numbers, so one that equals a tensor may do so by chance.
bool is_plain_number(const TensorProto& tensor) {
  return element_count(tensor).value_or(0) == 1 &&
         (tensor.dims().empty() || !is_real(tensor.data_type()));
}

/// False for an index, a size or a bound.
bool is_read_as_weight(const GraphValue& value) {
  return value.uses.empty() ||
         std::any_of(value.uses.begin(), value.uses.end(), [](const GraphUse& use) {
           const NodeProto& node = *use.user->proto;
           const InputRole role =
               InputRoles(canonical_domain(node.domain()), node.op_type())[use.input];
           return role != InputRole::index && role != InputRole::shape &&
                  role != InputRole::compared && !use.user->is_any("Clip Max Min Where");
         });
}

/// A sum over the elements of a hash of each with its position, so that one reading gives that of
/// the transposed matrix too.
struct Fingerprint {
  std::uint64_t plain = 0, transposed = 0;
  bool is_uniform = true;
};

std::uint64_t hash_at(std::uint64_t position, std::uint64_t bits) {
  const auto stir = [](std::uint64_t x) { return (x ^ x >> 32) * 0xd6e8feb86659fd93; };
  const std::uint64_t stirred = stir(stir(bits + 0x9e3779b97f4a7c15 * (position + 1)) + position);
  return stirred ^ stirred >> 32;
}

template <class Bits>
Result<Fingerprint> fingerprint_as(const TensorView& view, std::int32_t type) {
  const Dims dims = long_axes_of(view.tensor());
  const auto rows = static_cast<std::uint64_t>(dims.size() == 2 ? dims[0] : 1);
  const std::uint64_t columns = view.element_count() / rows;
  Fingerprint print;
  std::uint64_t position = 0, row = 0, column = 0;
  Bits first = 0;
  ONNXWIRE_TRY(read_converted(view, type, [&](std::string_view piece) {
    if (position == 0) first = load_little<Bits>(piece.data());
    Fingerprint sum = print;
    for (std::size_t at = 0; at < piece.size(); at += sizeof(Bits)) {
      const Bits bits = load_little<Bits>(piece.data() + at);
      sum.plain += hash_at(position++, bits);
      sum.transposed += hash_at(column * rows + row, bits);
      sum.is_uniform &= bits == first;
      if (++column == columns) column = 0, ++row;
    }
    print = sum;
  }));
  return print;
}

/// A tensor of the base checkpoint, and how a weight holds it.
struct Origin {
  const TensorProto* tensor;
  bool is_transposed;
};

class BaseMatcher {
 public:
  BaseMatcher(GraphEditor& graph, const BindingOptions& options)
      : graph_(graph), options_(options) {}

  Result<BindingReport> run(const Repeated<TensorProto>& tuned, const Repeated<TensorProto>& base,
                            std::vector<const GraphValue*>& changed) {
    std::uint64_t total = 0;
    for (const TensorProto& tensor : base) {
      base_.emplace(tensor.name(), &tensor);
      if (element_count(tensor).value_or(0) == 0) continue;
      Dims dims = long_axes_of(tensor);
      if (dims.size() == 2) std::sort(dims.begin(), dims.end());
      groups_[dims][tensor.data_type()].tensors.push_back(&tensor);
      total += 3 * byte_size(tensor).value_or(0);  // With its twins in the model and in `tuned`.
    }
    progress_.emplace(options_.conversion, total);
    for (const TensorProto& tensor : tuned) tuned_.emplace(tensor.name(), &tensor);

    for (const GraphValue& weight : graph_.values()) {
      if (weight.constant != nullptr) ONNXWIRE_TRY(match(weight));
    }
    ONNXWIRE_TRY(find_left_over(tuned, base));
    ONNXWIRE_TRY(replace_weights());
    for (const auto& [weight, origin] : replacements_) changed.push_back(weight);
    return report_;
  }

 private:
  /// The base's tensors of one type whose shapes are equal but for their order.
  struct Group {
    std::vector<const TensorProto*> tensors;

    /// By the type that they were compared in, their first long axis, and their fingerprint.
    std::map<std::int32_t, std::map<std::pair<std::int64_t, std::uint64_t>, std::vector<Origin>>>
        indexes;
  };

  Result<Fingerprint> fingerprint_of(const TensorProto& tensor, std::int32_t type) {
    const auto known = prints_.find({&tensor, type});
    if (known != prints_.end()) return known->second;
    ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(tensor));
    const int bits = element_bits(type);
    ONNXWIRE_TRY_VALUE(const Fingerprint print,
                       bits == 8    ? fingerprint_as<std::uint8_t>(view, type)
                       : bits == 16 ? fingerprint_as<std::uint16_t>(view, type)
                       : bits == 32 ? fingerprint_as<std::uint32_t>(view, type)
                                    : fingerprint_as<std::uint64_t>(view, type));
    ONNXWIRE_TRY(progress_->advance(view.byte_size()));
    return prints_[{&tensor, type}] = print;
  }

  Result<void> build_index(Group& group, std::int32_t type) {
    const auto [index, is_new] = group.indexes.try_emplace(type);
    for (std::size_t i = 0; is_new && i < group.tensors.size(); ++i) {
      const TensorProto* tensor = group.tensors[i];
      const Dims dims = long_axes_of(*tensor);
      ONNXWIRE_TRY_VALUE(const Fingerprint print, fingerprint_of(*tensor, type));
      index->second[{dims.empty() ? 1 : dims[0], print.plain}].push_back({tensor, false});
      if (dims.size() == 2) index->second[{dims[1], print.transposed}].push_back({tensor, true});
    }
    return {};
  }

  /// Whether the first, in the type of the second and transposed if that is asked, is the second.
  Result<bool> are_alike(const TensorProto& a, bool is_transposed, const TensorProto& b) {
    if (common_type(a.data_type(), b.data_type()) == 0) return &a == &b;
    ONNXWIRE_TRY_VALUE(const Fingerprint first, fingerprint_of(a, b.data_type()));
    ONNXWIRE_TRY_VALUE(const Fingerprint second, fingerprint_of(b, b.data_type()));
    return (is_transposed ? first.transposed : first.plain) == second.plain;
  }

  /// The tuned tensor of the same name, or the base's own if there is none.
  Result<const TensorProto*> counterpart_of(const TensorProto& stored) {
    const auto found = tuned_.find(stored.name());
    if (found == tuned_.end()) return &stored;
    const TensorProto& tuned = *found->second;
    if (std::equal(stored.dims().begin(), stored.dims().end(), tuned.dims().begin(),
                   tuned.dims().end()) &&
        (tuned.data_type() == stored.data_type() ||
         common_type(stored.data_type(), tuned.data_type()) != 0))
      return &tuned;
    return failure(ErrorCode::invalid_argument,
                   {quoted_name(stored.name()), " is ", typed_dims(stored),
                    " in the base checkpoint, but ", typed_dims(tuned), " now"});
  }

  /// A tuned tensor that is only stored in another type has not changed.
  Result<bool> has_changed(const TensorProto& stored) {
    ONNXWIRE_TRY_VALUE(const TensorProto* tuned, counterpart_of(stored));
    if (tuned == &stored) return false;
    ONNXWIRE_TRY_VALUE(const bool is_alike, are_alike(stored, false, *tuned));
    return !is_alike;
  }

  /// The base's tensor of the same name, if it holds the same number.
  Result<std::vector<Origin>> namesake_of(const GraphValue& number) {
    std::vector<Origin> origins;
    const auto found = base_.find(number.name);
    if (found == base_.end() || element_count(*found->second).value_or(0) != 1) return origins;
    const TensorProto& stored = *found->second;
    const std::int32_t type = common_type(number.constant->data_type(), stored.data_type());
    if (type == 0) return origins;
    ONNXWIRE_TRY_VALUE(const Fingerprint ours, fingerprint_of(*number.constant, type));
    ONNXWIRE_TRY_VALUE(const Fingerprint theirs, fingerprint_of(stored, type));
    if (ours.plain == theirs.plain) origins.push_back({&stored, false});
    return origins;
  }

  /// Tensors that are equal are given in full once. From then on the first stands for them all.
  Result<std::vector<Origin>> origins_of(const GraphValue& value, bool& is_uniform) {
    const TensorProto& weight = *value.constant;
    if (is_plain_number(weight)) return namesake_of(value);
    std::vector<Origin> origins;
    Dims dims = long_axes_of(weight);
    const std::int64_t first_size = dims.empty() ? 1 : dims[0];
    if (dims.size() == 2) std::sort(dims.begin(), dims.end());
    const auto groups = groups_.find(dims);
    if (groups == groups_.end()) return origins;
    for (auto& [stored_type, group] : groups->second) {
      const std::int32_t type = common_type(weight.data_type(), stored_type);
      if (type == 0) continue;
      ONNXWIRE_TRY(build_index(group, type));
      ONNXWIRE_TRY_VALUE(const Fingerprint print, fingerprint_of(weight, type));
      const auto equal = group.indexes[type].find({first_size, print.plain});
      if (equal == group.indexes[type].end() || (print.is_uniform && !is_read_as_weight(value)))
        continue;
      is_uniform = is_uniform || print.is_uniform;
      origins.insert(origins.end(), equal->second.begin(), equal->second.end());
      equal->second.resize(1);
    }
    return origins;
  }

  static Error ambiguity(std::initializer_list<Word> words) {
    return failure(ErrorCode::invalid_argument,
                   {concat(words), ", so its contents cannot tell which is meant"});
  }

  Result<void> match(const GraphValue& weight) {
    bool is_uniform = false;
    ONNXWIRE_TRY_VALUE(const std::vector<Origin>& origins, origins_of(weight, is_uniform));
    if (origins.empty()) {
      if (byte_size(*weight.constant).value_or(0) >= 1024)
        report_.missing.emplace_back(weight.name);
      return {};
    }
    const Origin& first = origins[0];
    ONNXWIRE_TRY_VALUE(const TensorProto* tuned, counterpart_of(*first.tensor));
    for (const Origin& other : origins) {
      found_.insert(other.tensor);
      ONNXWIRE_TRY_VALUE(const TensorProto* its_tuned, counterpart_of(*other.tensor));
      ONNXWIRE_TRY_VALUE(const bool is_alike,
                         are_alike(*tuned, first.is_transposed != other.is_transposed, *its_tuned));
      if (is_alike) continue;
      return ambiguity(
          {"the weight ", quoted_name(weight.name), " equals both ",
           quoted_name(first.tensor->name()), " and ",
           other.tensor == first.tensor ? "its transpose" : quoted_name(other.tensor->name()),
           " of the base checkpoint, which now differ"});
    }
    ++report_.bound;
    ONNXWIRE_TRY_VALUE(const bool changes, has_changed(*first.tensor));
    if (!changes) return {};
    // Tied weights are copies of one tensor, but a row of zeros may be anything.
    std::vector<const GraphValue*>& takers = takers_[first.tensor];
    takers.push_back(&weight);
    if (is_uniform && takers.size() > 1) {
      return ambiguity({quoted_name(first.tensor->name()), " of the base checkpoint equals both ",
                        quoted_name(takers[0]->name), " and ", quoted_name(weight.name)});
    }
    replacements_.push_back({&weight, {tuned, first.is_transposed}});
    return {};
  }

  Result<void> find_left_over(const Repeated<TensorProto>& tuned,
                              const Repeated<TensorProto>& base) {
    for (const TensorProto& stored : base) {
      if (found_.contains(&stored) || element_count(stored).value_or(0) == 0 ||
          element_bits(stored.data_type()) == 0 || is_step_counter(stored))
        continue;
      ONNXWIRE_TRY_VALUE(const bool changes, has_changed(stored));
      if (changes) report_.left_over.emplace_back(stored.name());
    }
    for (const TensorProto& tensor : tuned) {
      if (!base_.contains(tensor.name()) && !is_step_counter(tensor))
        report_.left_over.emplace_back(tensor.name());
    }
    if (report_.bound == 0) {
      return failure(ErrorCode::not_found, {"no weight of the model is in the base checkpoint; "
                                            "was the model exported from it?"});
    }
    const auto is_absent = [&](const TensorProto* one) { return !tuned_.contains(one->name()); };
    std::vector<std::string_view> absent;
    for (const TensorProto& stored : base) {
      if (found_.contains(&stored) && is_absent(&stored)) absent.push_back(stored.name());
    }
    if (options_.allow_partial || (report_.left_over.empty() && absent.empty())) return {};
    const std::size_t count = absent.empty() ? report_.left_over.size() : absent.size();
    return failure(
        ErrorCode::invalid_argument,
        {absent.empty() ? "the model has no weight for the changed tensor "
                        : "the new checkpoint lacks the tensor ",
         quoted_name(absent.empty() ? report_.left_over[0] : absent[0]),
         count > 1 ? concat({", nor ", absent.empty() ? "for " : "has it ", count - 1, " more"})
                   : "",
         ", so old and new weights would be mixed", Advice::allow_partial});
  }

  /// Each new tensor is transposed and converted in one pass.
  Result<void> replace_weights() {
    std::vector<TensorRecipe> recipes;
    std::vector<const GraphValue*> computed;
    for (const auto& [weight, origin] : replacements_) {
      ONNXWIRE_TRY_VALUE(const TensorView view, view_tensor(*origin.tensor));
      const std::int32_t type = weight->constant->data_type();
      if (!origin.is_transposed && view.data_type() == type) {
        ONNXWIRE_TRY_VALUE(const Bytes& bytes, view.share_bytes());
        ONNXWIRE_TRY(fill(*weight, bytes));
        continue;
      }
      const Dims dims = long_axes_of(*weight->constant);
      const Strides in_order = strides_in_order(dims);
      const Strides read = origin.is_transposed ? Strides{0, {1, dims[0]}} : in_order;
      recipes.push_back({type, dims, {{dims, {{view, read}}, in_order}}});
      if (view.data_type() != type) recipes.back().combine = converting_to(type);
      computed.push_back(weight);
    }
    ONNXWIRE_TRY_VALUE(const auto& results, compute_tensors(recipes, options_.conversion));
    for (std::size_t i = 0; i < computed.size(); ++i) {
      if (!results[i]) {
        return failure(ErrorCode::invalid_argument,
                       {"the new values of ", quoted_name(computed[i]->name), " would overflow ",
                        data_type_name(recipes[i].data_type)});
      }
      ONNXWIRE_TRY(fill(*computed[i], *results[i]));
    }
    return {};
  }

  static decltype(TensorRecipe::combine) converting_to(std::int32_t type) {
    return [limit = largest_float(type)](std::span<const Column> given, Column& result) {
      result.reals = given[0].reals;
      return std::none_of(result.reals.begin(), result.reals.end(), [&](double real) {
        return std::abs(real) > limit && std::isfinite(real);
      });
    };
  }

  Result<void> fill(const GraphValue& weight, const Bytes& bytes) {
    Document<TensorProto> tensor = weight.constant->clone();
    ONNXWIRE_TRY(set_tensor_bytes(tensor, bytes));
    graph_.set_constant(weight, tensor);
    return {};
  }

  GraphEditor& graph_;
  const BindingOptions& options_;
  std::optional<WorkMeter> progress_;
  std::map<Dims, std::map<std::int32_t, Group>> groups_;
  std::map<std::string_view, const TensorProto*> base_, tuned_;
  std::map<std::pair<const TensorProto*, std::int32_t>, Fingerprint> prints_;
  std::set<const TensorProto*> found_;
  std::map<const TensorProto*, std::vector<const GraphValue*>> takers_;
  std::vector<std::pair<const GraphValue*, Origin>> replacements_;  // Each with its tuned tensor.
  BindingReport report_;
};

}  // namespace

Result<BindingReport> bind_through_base(GraphEditor& graph, const Repeated<TensorProto>& tuned,
                                        const Repeated<TensorProto>& base,
                                        const BindingOptions& options,
                                        std::vector<const GraphValue*>& changed) {
  return BaseMatcher(graph, options).run(tuned, base, changed);
}

}  // namespace onnxwire::detail
