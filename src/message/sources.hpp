// The files that output is made from, so that none is made from one that has changed.
#pragma once

#include <vector>

#include "base/shared.hpp"
#include "onnxwire/message.hpp"
#include "onnxwire/sink.hpp"
#include "onnxwire/try.hpp"
#include "os/paging.hpp"

namespace onnxwire::detail {

/// What a document keeps that comes from files, each once: its mappings, and its tensors' origins.
std::vector<const Shared*> files_kept_by(const Message& message);

/// `Arena::mapped_input` of the message's document.
const Shared* mapped_input_of(const Message& message) noexcept;

/// A set of file mappings. It keeps none of them alive.
class MappedSources {
 public:
  /// Those that the fields of the message's document view. Data files are not among them.
  explicit MappedSources(const Message& message);

  /// That one, if it is a mapping.
  explicit MappedSources(const Shared* owner) { add({owner}); }

  /// Adds those of `owners` that are mappings. Any may be null.
  void add(const std::vector<const Shared*>& owners);

  Result<void> check_unchanged() const;

  /// The one that has this address, or null.
  const os::MappedRegion* region_with(const char* address) const noexcept;

  /// The Result of `work()`, unless a source has changed before it starts or by the time it ends.
  template <class Work>
  auto read(Work work) const -> decltype(work()) {
    ONNXWIRE_TRY(check_unchanged());
    auto result = work();
    ONNXWIRE_TRY(check_unchanged());
    return result;
  }

  /// The same for `work(sink)`, which is also stopped soon after a change.
  template <class Work>
  Result<void> stream(const Sink& sink, Work work) const {
    if (mappings_.empty() || !sink) return read([&] { return work(sink); });
    return read([&] { return work(stopping_at_change(sink)); });
  }

  /// `sink`, which must outlive the result, but returning false soon after a change.
  Sink stopping_at_change(const Sink& sink) const;

 private:
  std::vector<const Shared*> mappings_;  // By address.
};

}  // namespace onnxwire::detail
