// Keeping a mapped model as it was loaded, whoever writes to its files.
//
// Each such file has a read lease. When a writer comes, a thread moves the file's mappings onto a
// private copy, and then lets the writer go on. The thread lives only while there are leases.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "onnxwire/mapped_files.hpp"
#include "onnxwire/tensor_view.hpp"

namespace onnxwire::python {

/// Which files a load maps. It reads the others.
enum class MappedKinds {
  large_and_safe,  ///< Those that are leased, or that this user cannot write.
  safe,            ///< Small ones too, for a load that needs only a part of them.
  large,           ///< With or without a lease.
};

/// For the options of a load. It needs the GIL. The first call registers handlers for `fork`.
MappedFiles& snapshots(MappedKinds choice);

/// A copy-on-write mapping of the same part of a file as `bytes`, which is kept as it is too. Null
/// if `bytes` are in no mapped file, or are better copied.
std::shared_ptr<char> map_privately(std::string_view bytes);

/// Nothing unless `bytes` are mapped from a file that has them now, and has a name.
std::optional<FilePosition> position_in_mapped_file(std::string_view bytes);

/// Whether a write can have reached any mapping of the process. One can if a file was mapped
/// without a lease, or was not copied in time: the process was stopped until the lease timed out,
/// or had room neither on disk nor in memory.
bool has_unguarded_mappings();

}  // namespace onnxwire::python
