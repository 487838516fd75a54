#include "check/checkpoints.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "load/recognize.hpp"
#include "load/safetensors_header.hpp"
#include "onnxwire/constant_node.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/walk.hpp"
#include "tensor/element_types.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire::detail {
namespace {

using safetensors::HeaderEntry;

/// The name of its initializer, or of its Constant's output.
std::string_view name_in_checkpoint(const TensorProto& tensor, const FieldPath& path) {
  const auto steps = path.steps();
  const Message* holder = steps.size() < 2 ? nullptr : steps[steps.size() - 2].parent;
  if (holder == nullptr || &holder->descriptor() != &NodeProto::descriptor()) return tensor.name();
  const auto& node = static_cast<const NodeProto&>(*holder);
  return constant_attribute(node) != nullptr ? node.output(0) : tensor.name();
}

/// Other writers give elements of under 8 bits as plain bytes, so only their range can be compared.
bool has_form_of(const HeaderEntry& entry, const TensorProto& tensor) {
  if (element_type(tensor.data_type()).bits < 8 && entry.data_type == TensorProto::UINT8)
    return true;
  return entry.data_type == tensor.data_type() &&
         std::equal(entry.dims.begin(), entry.dims.end(), tensor.dims().begin(),
                    tensor.dims().end());
}

/// A weight may have been renamed, be tied to another, or share its name. So a difference counts
/// only if no other weight explains it, and all references are read before any is judged.
class CheckpointChecker {
 public:
  void note(const TensorProto& tensor, std::string_view name) {
    const std::optional<Bytes> contents = checkpoint_of(tensor);
    const Result<ExternalData> data = external_data_of(tensor);
    if (!contents || !data || data->length == 0 || !view_tensor(tensor)) return;
    const auto [known, is_new] = files_.try_emplace(contents->data());
    File& file = known->second;
    if (is_new) file.read(contents->view());
    if (data->offset == 0 && (!file.damage.empty() || data->length == contents->size()))
      file.is_plain_data = true;

    const auto found = file.by_range.find({data->offset, data->length});
    const HeaderEntry* entry = found == file.by_range.end() ? nullptr : found->second;
    uses_.emplace(&tensor, Use{name, data->location, &file, entry});
    is_in_place_[name] |= entry != nullptr && entry->name == name;
    if (entry != nullptr && has_form_of(*entry, tensor)) fitted_.insert(entry);
  }

  void judge(const TensorProto& tensor, const FieldPath& path, Findings& findings) const {
    const auto found = uses_.find(&tensor);
    if (found == uses_.end() || found->second.file->is_plain_data) return;
    const Use& use = found->second;
    const std::string fault = use.file->damage.empty() ? mismatch_of(use) : use.file->damage;
    if (fault.empty()) return;
    const char* advice = use.file->damage.empty()
                             ? "; if the checkpoint was written again, bind its weights again"
                             : "";
    const Place root;
    findings.add_once({"header ", use.location}, Severity::error, root.in(path.string()),
                      {data_file_error(tensor, use.location, fault), advice});
  }

 private:
  struct File {
    void read(std::string_view contents) {
      Result<safetensors::Header> outcome = safetensors::read_header(contents, std::nullopt);
      if (!outcome) {
        damage = outcome.error().cause();
        return;
      }
      header = *std::move(outcome);
      for (const HeaderEntry& entry : header.entries) {
        by_range.emplace(std::pair(header.data_start + entry.begin, entry.end - entry.begin),
                         &entry);
        names.insert(entry.name);
      }
    }

    safetensors::Header header;
    std::string damage;
    std::map<std::pair<std::uint64_t, std::uint64_t>, const HeaderEntry*> by_range;
    std::set<std::string_view> names;
    bool is_plain_data = false;  // What looks like a header is a tensor's data.
  };

  struct Use {
    std::string_view name;
    std::string_view location;
    const File* file;
    const HeaderEntry* entry;  // That which has exactly its range, or null.
  };

  std::string mismatch_of(const Use& use) const {
    if (use.entry == nullptr) return "its safetensors header has no entry with the tensor's range";
    std::string there = concat(
        {"its safetensors header gives the tensor's range to ", quoted_name(use.entry->name)});
    const bool has_moved = use.file->names.contains(use.name) && is_misplaced(use.name);
    if (has_moved || is_misplaced(use.entry->name)) return there;
    return fitted_.contains(use.entry) ? "" : there + ", with another type or shape";
  }

  /// Whether there are weights of this name, and none lies at an entry of that name.
  bool is_misplaced(std::string_view name) const {
    const auto found = is_in_place_.find(name);
    return found != is_in_place_.end() && !found->second;
  }

  std::map<const char*, File> files_;  // By the address of the contents.
  std::map<const TensorProto*, Use> uses_;
  std::map<std::string_view, bool> is_in_place_;
  std::set<const HeaderEntry*> fitted_;  // Those whose type and shape are of a weight there.
};

}  // namespace

std::optional<Bytes> checkpoint_of(const TensorProto& tensor) {
  DataSource* source = is_external(tensor) ? DataSource::of(tensor) : nullptr;
  const std::optional<std::string_view> location = external_entry(tensor, "location");
  if (source == nullptr || !location) return std::nullopt;
  const Result<DataRange> start = source->open_range(*location, 0, 8192);
  if (!start || !is_safetensors(start->bytes.view())) return std::nullopt;
  const Result<Bytes> file = source->open(*location);
  return file ? std::optional(*file) : std::nullopt;
}

void check_against_checkpoints(const ModelProto& model, Findings& findings) {
  CheckpointChecker checker;
  walk<TensorProto>(model, [&](const TensorProto& tensor, const FieldPath& path) {
    checker.note(tensor, name_in_checkpoint(tensor, path));
  });
  walk<TensorProto>(model, [&](const TensorProto& tensor, const FieldPath& path) {
    checker.judge(tensor, path, findings);
  });
}

}  // namespace onnxwire::detail
