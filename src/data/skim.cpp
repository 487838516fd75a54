#include "data/skim.hpp"

#include <algorithm>
#include <optional>

#include "data/skim_text.hpp"
#include "message/schema.hpp"
#include "onnxwire/limits.hpp"
#include "onnxwire/try.hpp"
#include "os/file.hpp"
#include "wire/varint.hpp"

namespace onnxwire::detail {
namespace {

/// A part of the file.
struct Stretch {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

struct SkimmedField {
  const FieldDescriptor* known;  ///< Null if the type lacks it.
  std::uint64_t value;
  Stretch payload;

  bool is(std::string_view name) const { return known != nullptr && known->name == name; }
  const Descriptor* message_type() const {
    return known != nullptr ? known->message_type : nullptr;
  }
};

class Skimmer {
 public:
  /// Anything but a regular file that we may read counts as empty.
  Result<void> open(const std::string& path) {
    // Even opening a pipe or a device has effects.
    ONNXWIRE_TRY_VALUE(const os::FileInfo& info, os::file_info(path));
    if (!info.is_regular()) return {};
    ONNXWIRE_TRY_VALUE(file_, os::File::open_if_readable(path));
    forbidden_ = !file_.is_open();
    if (!forbidden_) whole_.end = info.size;
    return {};
  }

  Result<bool> holds(const Descriptor& type) {
    bool has_version = false;
    bool has_graph = false;
    Stretch rest = whole_;
    while (const std::optional<SkimmedField> field = next_outermost(type, rest)) {
      has_version = has_version || field->is("ir_version");
      has_graph = has_graph || field->is("graph");
      if (field->known == nullptr && &type != &ModelProto::descriptor()) return false;
    }
    ONNXWIRE_TRY(outcome_);
    const bool whole = whole_.end != 0 && rest.start == rest.end && !cut_short_;
    return whole && (&type != &ModelProto::descriptor() || (has_version && has_graph));
  }

  Result<bool> find_locations(const Descriptor& type, const LocationVisitor& visit) {
    visit_ = &visit;
    skim(type, whole_, 0);
    ONNXWIRE_TRY(outcome_);
    if (file_.is_open()) ONNXWIRE_TRY(skim_text(file_, type, visit));
    return !forbidden_;
  }

 private:
  /// Long enough for any location.
  static constexpr std::size_t window_size = 4096;

  void skim(const Descriptor& type, Stretch rest, int depth) {
    if (&type == &TensorProto::descriptor()) return skim_tensor(rest);
    if (&type == &ValueInfoProto::descriptor() || depth > highest_max_depth) return;
    while (const auto field = depth == 0 ? next_outermost(type, rest) : next(type, rest)) {
      if (const Descriptor* inner = field->message_type()) skim(*inner, field->payload, depth + 1);
    }
  }

  void skim_tensor(Stretch rest) {
    bool external = false;
    Stretch location;
    while (const auto field = next(TensorProto::descriptor(), rest)) {
      if (field->is("data_location")) external = field->value == TensorProto::EXTERNAL;
      if (!field->is("external_data")) continue;
      Stretch key;
      Stretch value;
      for (Stretch entry = field->payload; const auto part = next(*field->message_type(), entry);) {
        if (part->known != nullptr) (part->is("key") ? key : value) = part->payload;
      }
      if (text_at(key) == "location") location = value;
    }
    if (!external) return;
    const std::string_view text = text_at(location);
    if (!outcome_ || text == previous_) return;
    previous_ = text;
    outcome_ = (*visit_)(previous_);
  }

  /// Weights can pass for an endless row of small fields, which no real message starts with.
  std::optional<SkimmedField> next_outermost(const Descriptor& type, Stretch& rest) {
    constexpr int most_plain_fields = 10'000;
    const std::optional<SkimmedField> field = next(type, rest);
    if (field && field->message_type() == nullptr && ++plain_fields_ > most_plain_fields) return {};
    return field;
  }

  /// Takes the first field off `rest`. Nothing at its end, or after any fault.
  std::optional<SkimmedField> next(const Descriptor& type, Stretch& rest) {
    constexpr std::uint64_t longest_header = wire::max_tag_size + wire::max_varint_size;
    const std::string_view header =
        text_at({rest.start, std::min(rest.end, rest.start + longest_header)});
    if (header.empty()) return {};
    const wire::Token token =
        wire::read_token(header.data(), header.data() + header.size(), wire::max_varint_size);
    const bool delimited =
        token.type == wire::WireType::delimited && token.payload.data() != nullptr;
    if (token.fault != wire::Fault::none && !delimited) return {};

    const std::uint64_t start =
        rest.start + static_cast<std::size_t>(token.payload.data() - header.data());
    const std::uint64_t size = delimited ? token.value : token.payload.size();
    cut_short_ = cut_short_ || size > rest.end - start;
    rest.start = start + std::min(size, rest.end - start);

    const FieldDescriptor* known = type.find_field(static_cast<int>(token.number));
    const bool packed = known != nullptr && known->repeated && delimited;
    if (known != nullptr && !packed && wire_type_of(known->type) != token.type) known = nullptr;
    return SkimmedField{known, token.value, {start, rest.start}};
  }

  /// Valid until the next call. Empty if it is too long, and after an error.
  std::string_view text_at(Stretch part) {
    if (!outcome_ || part.start == part.end || part.end - part.start > window_size) return {};
    if (part.start < window_.start || part.end > window_.end) {
      const Result<std::size_t> got = file_.read(buffer_, window_size, part.start);
      if (!got) outcome_ = got.error();
      window_ = {part.start, part.start + got.value_or(0)};
      if (part.end > window_.end) return {};
    }
    return {buffer_ + (part.start - window_.start),
            static_cast<std::size_t>(part.end - part.start)};
  }

  os::File file_;
  Stretch whole_;
  bool forbidden_ = false;
  bool cut_short_ = false;
  int plain_fields_ = 0;
  Result<void> outcome_;
  const LocationVisitor* visit_ = nullptr;
  std::string previous_;  // The last location that was visited.
  Stretch window_;
  char buffer_[window_size];
};

}  // namespace

Result<bool> holds_message(const std::string& path, const Descriptor& type) {
  Skimmer skimmer;
  ONNXWIRE_TRY(skimmer.open(path));
  return skimmer.holds(type);
}

Result<bool> skim_locations(const std::string& path, const Descriptor& type,
                            const LocationVisitor& visit) {
  Skimmer skimmer;
  ONNXWIRE_TRY(skimmer.open(path));
  return skimmer.find_locations(type, visit);
}

}  // namespace onnxwire::detail
