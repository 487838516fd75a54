// Cost grows in proportion to the input. Parts of a model are repeated where they stand, more and
// more often, and the work of one operation on the results is compared.
#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "entry.hpp"
#include "fields.hpp"
#include "meter.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support.hpp"

namespace onnxwire::fuzz {
namespace {

/// Enlarges a message by about `size` bytes in one place or two. The seed alone decides where and
/// how, so that all sizes give the same kind of input.
class Grower {
 public:
  Grower(unsigned seed, std::size_t size) : random_(seed), size_(size) {}

  std::string grow(const Descriptor& type, std::string_view bytes, bool twice) {
    std::vector<Field> fields = split(bytes);
    if (fields.empty()) return "";
    std::vector<std::size_t> children;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (child_type(type, fields[i]) != nullptr && !fields[i].payload.empty())
        children.push_back(i);
    }

    const bool descend = !children.empty() && below(4) != 0;
    const bool pass_both_down = descend && twice && below(2) == 0;
    if (descend) {
      Field& child = fields[children[below(children.size())]];
      child.payload = grow(*child_type(type, child), child.payload, pass_both_down);
      // Repeating what has grown would square the input, so only the other fields take part.
      if (twice && !pass_both_down) {
        const std::string grown = join({child});
        fields.erase(fields.begin() + (&child - fields.data()));
        return grown + grow(type, join(fields), false);
      }
      return join(fields);
    }

    const std::size_t first = below(fields.size());
    const std::size_t end = std::min(fields.size(), first + 1 + below(4));
    const auto part = [&](std::size_t from, std::size_t to) {
      return std::vector(fields.data() + from, fields.data() + to);
    };
    const std::string run = repeat_fields(type, part(first, end));
    const std::string rest = join(part(end, fields.size()));
    return join(part(0, first)) + run + (twice ? grow(type, rest, false) : rest);
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  static const Descriptor* child_type(const Descriptor& type, const Field& field) {
    const FieldDescriptor* known = describe(type, field);
    return known != nullptr && (field.tag & 7) == delimited ? known->message_type : nullptr;
  }

  /// Ends each name in `number`, so that copies differ as a real model's nodes do.
  static std::string numbered(const Descriptor& type, std::vector<Field> fields,
                              const std::string& number) {
    for (Field& field : fields) {
      const FieldDescriptor* known = describe(type, field);
      if (const Descriptor* child = child_type(type, field)) {
        if (child != &StringStringEntryProto::descriptor())
          field.payload = numbered(*child, split(field.payload), number);
      } else if (known != nullptr && known->type == FieldType::string &&
                 (field.tag & 7) == delimited) {
        field.payload += number;
      }
    }
    return join(fields);
  }

  /// The fields over and over, as they are or numbered, or else the first with a longer payload.
  std::string repeat_fields(const Descriptor& type, std::vector<Field> fields) {
    const std::size_t manner = below(3);
    if (manner == 0 && (fields[0].tag & 7) == delimited && !fields[0].payload.empty()) {
      const std::string once = fields[0].payload;
      while (fields[0].payload.size() < once.size() + size_) fields[0].payload += once;
      return join(fields);
    }
    // Decoders treat a run of one field specially, so each copy may start with one.
    if (below(2) == 0) fields.insert(fields.begin(), below(40), Field(fields[0]));
    const std::string once = join(fields);
    std::string bytes = once;
    for (int copy = 100'000; bytes.size() < once.size() + size_; ++copy)
      bytes += manner == 1 ? numbered(type, fields, std::to_string(copy)) : once;
    return bytes;
  }

  std::mt19937 random_;
  std::size_t size_;
};

template <class Work>
std::uint64_t cost_of(Work work) {
  const std::uint64_t before = work_done();
  static_cast<void>(work());
  return work_done() - before;
}

/// Gives each tensor of integers the shape that its grown data needs.
void fit_shapes(ModelProto& model) {
  walk_mutable<TensorProto>(model, [](TensorProto& tensor) {
    const std::size_t count = tensor.int32_data().size() + tensor.int64_data().size();
    if (count == 0) return;
    tensor.clear_dims();
    tensor.add_dims(static_cast<std::int64_t>(count));
  });
}

void read_in_parts(const TensorProto& tensor) {
  const Result<TensorView> view = view_tensor(tensor);
  if (!view) return;
  std::vector<double> part(16);
  for (std::uint64_t end = view->element_count(); end >= part.size(); end -= part.size()) {
    if (!view->copy_to(part, end - part.size())) return;
  }
}

/// The model's data file, which is the numbers from 0 to `count`, serves every external tensor
/// whole. So the file grows with the model, and tensors share it.
std::uint64_t cost_of_checking(const Bytes& input, std::size_t count) {
  std::vector<std::int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  LoadOptions options;
  options.external_data.resolver = [&](std::string_view location) -> Result<Bytes> {
    if (location == "data") return borrow(numbers);
    return Error(ErrorCode::io, "no such file");
  };
  auto model = parse(input, options);
  if (!model) return 0;
  const auto fit = [&](auto& tensor) {
    tensor.clear_dims();
    tensor.add_dims(static_cast<std::int64_t>(count));
  };
  walk_mutable<TensorProto>(**model, [&](TensorProto& tensor) {
    if (is_external(tensor)) fit(tensor);
  });
  walk_mutable<SparseTensorProto>(**model, [&](SparseTensorProto& tensor) {
    if (is_external(tensor.values())) fit(tensor);
  });
  return cost_of([&] { return check(**model); });
}

/// Besides "load".
constexpr std::string_view operations[] = {"check", "list",      "print", "parse text",
                                           "diff",  "serialize", "align", "read parts"};

std::uint64_t cost_of(std::string_view operation, const Bytes& input, std::size_t growth) {
  if (operation == "load") return cost_of([&] { return parse(input); });
  if (operation == "check") return cost_of_checking(input, 1 + growth / 32);
  auto parsed = parse(input);
  if (!parsed) return 0;
  ModelProto& model = **parsed;
  if (operation == "list") return cost_of([&] { return printable_graph(model.graph()); });
  if (operation == "print") return cost_of([&] { return to_string(model); });
  if (operation == "serialize") return cost_of([&] { return serialize(model); });
  if (operation == "parse text") {
    const std::string text = to_string(model, {.guess_unknown_messages = false});
    return cost_of([&] { return parse_text(text); });
  }
  fit_shapes(model);
  if (operation == "align")
    return cost_of([&] { return serialize(model, {.threshold = 1, .align = 16}); });
  if (operation == "read parts") return cost_of([&] { walk<TensorProto>(model, read_in_parts); });
  auto other = model.clone();
  walk_mutable<NodeProto>(*other, [](NodeProto& node) { node.set_op_type("Other"); });
  return cost_of([&] { return diff(model, *other); });
}

void require_linear_cost(std::string_view operation, std::string_view input, unsigned seed) {
  const auto cost_at = [&](std::size_t growth) {
    const Bytes grown = Grower(seed, growth).grow(ModelProto::descriptor(), input, seed % 2 != 0);
    return cost_of(operation, grown, growth);
  };

  // Four times the growth costs 4 times as much if the work is linear, and 16 if it is quadratic.
  // One steep step may be a buffer that doubles or a change of method, so a finding takes three.
  const std::uint64_t base = cost_at(0);
  const auto extra_cost_at = [&](std::size_t growth) {
    return std::max(cost_at(growth), base) - base + growth;
  };
  std::size_t growth = 4 << 10;
  std::uint64_t costs[4] = {extra_cost_at(growth)};
  for (std::size_t step = 1; step < std::size(costs); ++step) {
    costs[step] = extra_cost_at(growth *= 4);
    if (costs[step] < (4 + step) * costs[step - 1]) return;
  }
  std::fprintf(stderr, "%s: growing by 4, 16, 64 and 256 KiB costs", operation.data());
  for (const std::uint64_t cost : costs) std::fprintf(stderr, " %s", std::to_string(cost).c_str());
  std::fputc('\n', stderr);
  require(false, "cost grows linearly");
}

}  // namespace
}  // namespace onnxwire::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace fuzz = onnxwire::fuzz;
  const std::uint64_t before = fuzz::work_done();
  if (!onnxwire::parse(onnxwire::borrow(data, size))) return 0;
  fuzz::require(fuzz::work_done() != before, "the meter counts");
  const std::string_view input = fuzz::as_text(data, size);
  const auto seed = static_cast<unsigned>(std::hash<std::string_view>()(input));
  fuzz::require_linear_cost("load", input, seed);
  fuzz::require_linear_cost(fuzz::operations[seed / 2 % std::size(fuzz::operations)], input, seed);
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  return onnxwire::fuzz::mutate(onnxwire::ModelProto::descriptor(), data, size, max_size, seed);
}
