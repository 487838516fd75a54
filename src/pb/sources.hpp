// The files that a message depends on after a parse by path, and whether they still hold its data.
#pragma once

#include <set>
#include <string_view>
#include <utility>

#include "onnxwire/result.hpp"
#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// Where a tensor's external_data entries lead.
struct Reference {
  Shared* origin;             ///< The DataSource that the location came from, or null.
  std::string_view location;  ///< Empty unless the tensor is external.
};

Reference reference_of(const MessageLite& tensor);

/// Gathers them, each once. It must not outlive an edit of the message.
class Sources {
 public:
  /// For weights that are in a file. `owner` may be null.
  void add_mapping(const Shared* owner) {
    if (owner != nullptr) mappings_.insert(owner);
  }
  void add_reference(const MessageLite& tensor);

  /// Notes which data files the references lead to now, so that these still count as the model's
  /// after its own file has been rewritten.
  void note_data_files() const;

  /// Fails if a mapped file has been written to, or a reference would now lead to other weights.
  Result<void> check_unchanged() const;

 private:
  std::set<const Shared*> mappings_;
  std::set<std::pair<Shared*, std::string_view>> references_;
};

}  // namespace onnxwire::detail::pb
