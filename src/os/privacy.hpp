// What a copy owes to the files that its bytes come from.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/shared.hpp"
#include "os/file.hpp"

namespace onnxwire {
namespace os {

/// Files that not everyone may read, by path. The path of one that was opened by descriptor is
/// empty.
using PrivateFiles = std::map<std::string, FileInfo>;

}  // namespace os

namespace detail {

/// Collected with `Shared::add_to`.
class Privacy {
 public:
  /// `Arena::content_size` of the document that is written. If that differs from the size at its
  /// load, edits may have put into it what was read from its data files. Nothing means that they
  /// surely have.
  std::optional<std::uint64_t> document_size = {};

  bool lists_files = true;  ///< If not, only `hidden_file` is set.

  os::PrivateFiles loaded_files = {};
  os::PrivateFiles data_files = {};
  std::string hidden_file = {};  ///< A data file that must not be copied at all, if there is one.
};

/// A file that bytes are read from.
struct SourceFile {
  std::string path;
  os::FileInfo info;
  bool is_data = false;
  bool is_hidden = false;

  void add_to(Privacy& privacy) const;

  /// The same bytes. If the file is private or hidden, their owner says so wherever they go.
  Bytes mark(const Bytes& bytes) &&;
};

}  // namespace detail
}  // namespace onnxwire
