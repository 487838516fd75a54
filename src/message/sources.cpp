#include "message/sources.hpp"

#include <algorithm>
#include <utility>

#include "message/slots.hpp"

namespace onnxwire::detail {
namespace {

Slot start_of(const Shared* owner) { return slot_for(owner->mapped_bytes().data()); }

/// It leaves mappings in the order of their addresses.
void remove_duplicates(std::vector<const Shared*>& owners) {
  const auto order = [](const Shared* a, const Shared* b) {
    return std::pair(start_of(a), slot_for(a)) < std::pair(start_of(b), slot_for(b));
  };
  // This takes less code than std::sort.
  std::make_heap(owners.begin(), owners.end(), order);
  std::sort_heap(owners.begin(), owners.end(), order);
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
}

const Arena::Kept* first_file_of(const Message& message) {
  return is_default_instance(message) ? nullptr : arena_of(message).kept_files();
}

bool is_mapping(const Shared* owner) { return owner != nullptr && !owner->mapped_bytes().empty(); }

}  // namespace

std::vector<const Shared*> files_kept_by(const Message& message) {
  std::vector<const Shared*> files;
  for (const Arena::Kept* kept = first_file_of(message); kept != nullptr; kept = kept->next)
    files.push_back(kept->shared);
  remove_duplicates(files);
  return files;
}

const Shared* mapped_input_of(const Message& message) noexcept {
  return is_default_instance(message) ? nullptr : arena_of(message).mapped_input;
}

MappedSources::MappedSources(const Message& message) {
  for (const Arena::Kept* kept = first_file_of(message); kept != nullptr; kept = kept->next) {
    if (is_mapping(kept->shared)) mappings_.push_back(kept->shared);
  }
  if (mappings_.size() > 1) remove_duplicates(mappings_);
}

void MappedSources::add(const std::vector<const Shared*>& owners) {
  for (const Shared* owner : owners) {
    if (is_mapping(owner)) mappings_.push_back(owner);
  }
  remove_duplicates(mappings_);
}

Result<void> MappedSources::check_unchanged() const {
  for (const Shared* mapping : mappings_) ONNXWIRE_TRY(mapping->check_unchanged());
  return {};
}

const os::MappedRegion* MappedSources::region_with(const char* address) const noexcept {
  const auto after = std::partition_point(mappings_.begin(), mappings_.end(), [&](auto* mapping) {
    return start_of(mapping) <= slot_for(address);
  });
  if (after == mappings_.begin()) return nullptr;
  const auto* region = static_cast<const os::MappedRegion*>(after[-1]);
  return slot_for(address) - start_of(region) < region->mapped_bytes().size() ? region : nullptr;
}

/// A few sources are checked after each piece, in turns, so that thousands cost no more.
Sink MappedSources::stopping_at_change(const Sink& sink) const {
  return [this, &sink, turn = std::size_t{0}](std::string_view piece) mutable {
    constexpr std::size_t most_at_once = 8;
    bool goes_on = sink(piece);
    for (std::size_t i = 0; goes_on && i < std::min(mappings_.size(), most_at_once); ++i)
      goes_on = mappings_[turn++ % mappings_.size()]->check_unchanged().has_value();
    return goes_on;
  };
}

}  // namespace onnxwire::detail
