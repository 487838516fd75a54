// Placing tensors in data files, and writing the references that lead to them.
#include <algorithm>

#include "onnxwire/try.hpp"
#include "save/plan.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire::detail {
namespace {

/// Where one outgoing tensor goes, relative to the one that starts its extent.
struct Member {
  Move* move;
  Member* leader;
  std::uint64_t shift = 0;

  // For a leader.
  std::uint64_t extent_size = 0;
  std::size_t file = 0;
  std::optional<std::uint64_t> offset = {};
};

std::uint64_t address_of(const Member& member) {
  return reinterpret_cast<std::uintptr_t>(member.move->view.bytes()->data());
}

/// Joins tensors whose ranges overlap, as long as they start a multiple of `step` apart. A data
/// file is in memory once, so ranges overlap exactly if their addresses do.
void join_shared_ranges(std::vector<Member>& members, std::uint64_t step) {
  std::vector<Member*> external;
  for (Member& member : members) {
    const TensorView& view = member.move->view;
    if (view.storage() == TensorStorage::external && view.byte_size() != 0)
      external.push_back(&member);
  }
  const auto rank = [&](const Member* m) {
    return std::pair(address_of(*m) % step, address_of(*m));
  };
  std::sort(external.begin(), external.end(), [&](auto* a, auto* b) { return rank(a) < rank(b); });

  Member* leader = nullptr;
  for (Member* member : external) {
    const std::uint64_t shift = leader == nullptr ? 0 : address_of(*member) - address_of(*leader);
    if (leader == nullptr || shift >= leader->extent_size || shift % step != 0) {
      leader = member;
      continue;
    }
    member->leader = leader;
    member->shift = shift;
    leader->extent_size = std::max(leader->extent_size, shift + member->move->view.byte_size());
  }
}

Result<void> place_extent(Member& leader, std::vector<DataFile>& files,
                          const SaveOptions& options) {
  const std::uint64_t align = options.align.value_or(default_align);
  std::uint64_t offset = files.empty() ? 0 : (files.back().size + align - 1) / align * align;
  const std::uint64_t end = offset + leader.extent_size;
  if (files.empty() || end > options.shard_size.value_or(end)) {
    files.emplace_back();
    offset = 0;
  }
  Extent extent = {&leader.move->view, {}, leader.extent_size, offset};
  if (extent.size > extent.first->byte_size()) {
    ONNXWIRE_TRY_VALUE(extent.source, read_external_data(extent.first->tensor()));
  }
  files.back().extents.push_back(std::move(extent));
  files.back().size = offset + leader.extent_size;
  leader.file = files.size() - 1;
  leader.offset = offset;
  return {};
}

/// ONNX Runtime's `prepacked_N` keys name further ranges of the file, and it trusts them.
bool describes_old_file(std::string_view key) {
  return key == "location" || key == "offset" || key == "length" || key == "checksum" ||
         key == "basepath" || key.starts_with("prepacked");
}

}  // namespace

void add_reference(SavePlan& plan, Move& move, DataFile& file, std::uint64_t offset) {
  if (!plan.references) plan.references.emplace();
  TensorProto& reference = *(*plan.references)->add_tensor_values();
  refer_to(reference, "", offset, move.view.byte_size());
  const TensorProto& tensor = move.view.tensor();
  for (const StringStringEntryProto& entry : tensor.external_data()) {
    if (is_external(tensor) && !describes_old_file(entry.key()))
      add_external_entry(reference, entry.key(), entry.value());
  }
  move.reference = &reference;
  file.references.push_back(&reference);
}

Result<void> lay_out_data_files(SavePlan& plan, std::span<Move* const> outgoing,
                                const SaveOptions& options) {
  std::vector<Member> members(outgoing.size());
  for (std::size_t i = 0; i < members.size(); ++i)
    members[i] = {outgoing[i], &members[i], 0, outgoing[i]->view.byte_size()};
  join_shared_ranges(members, options.align.value_or(1));

  for (const Member& member : members) {
    Member& leader = *member.leader;
    if (!leader.offset) ONNXWIRE_TRY(place_extent(leader, plan.data_files, options));
    add_reference(plan, *member.move, plan.data_files[leader.file], *leader.offset + member.shift);
  }
  return {};
}

void set_location(const DataFile& file, std::string_view location) {
  for (TensorProto* reference : file.references)
    reference->mutable_external_data(0)->set_value(location);
}

}  // namespace onnxwire::detail
