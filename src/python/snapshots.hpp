// Keeping a mapped model as it was loaded, whoever writes to its files.
//
// Each such file has a read lease. When a writer comes, a thread moves the file's mappings onto a
// private copy, and then lets the writer go on. The thread lives only while there are leases.
#pragma once

#include <memory>
#include <string_view>

#include "onnxwire/detail/mapped_files.hpp"

namespace onnxwire::python {

/// What a load does with a file on which it gets no lease.
enum class WithoutLease {
  read_if_writable,
  map,  ///< A later change to the file is then an error.
};

/// For the options of a load. It needs the GIL. The first call registers handlers for `fork`.
detail::MappedFiles& snapshots(WithoutLease choice);

/// A copy-on-write mapping of the same part of a file as `bytes`, which is kept as it is too. Null
/// if `bytes` are in no mapped file, or are better copied.
std::shared_ptr<char> map_privately(std::string_view bytes);

/// How many files have been written to before they could be copied. That takes a process that is
/// stopped until a lease times out, or one that has room neither on disk nor in memory.
int lost_snapshots();

}  // namespace onnxwire::python
