// Where a tensor says that its data is. `view_tensor` reads that data.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "onnxwire/bytes.hpp"
#include "onnxwire/path.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/tensor.hpp"

namespace onnxwire {

/// Where tensors find data that is kept in other files. No such file is opened until it is needed.
struct ExternalDataOptions {
  /// Locations are relative to this. By default it is the folder of the loaded path; input without
  /// a path has none, and touches no file. If it is set, absolute locations are looked for in it
  /// too.
  Path base_folder = {};

  /// More folders that a link or an absolute location may lead into. Naming a folder, here or as
  /// `base_folder`, also lets a save copy or remove hidden data: a file in that very folder whose
  /// name starts with a dot, or the files of a folder whose own name does.
  std::vector<Path> allowed_folders = {};

  /// Refuses symbolic links and files with several hard links, as the onnx package does.
  bool refuse_links = false;

  /// Supplies whole data files in place of the file system. It gets a relative location with `/`
  /// separators that does not leave its folder. It is called by one thread at a time, and not again
  /// for a location once it has succeeded.
  std::function<Result<Bytes>(std::string_view location)> resolver = {};

  /// Refuses only the second kind of link: files with several hard links.
  bool refuse_hard_links = false;

  /// For a host that fills in `base_folder` with the model's own folder. As the user has not named
  /// it, it then admits no absolute location.
  bool base_folder_is_implied = false;
};

struct ExternalData {
  std::string_view location;  ///< As written, and not yet checked.
  std::uint64_t offset = 0;
  std::uint64_t length = 0;   ///< From the shape.
  std::string_view checksum;  ///< The SHA-1 of the whole file, or empty.
};

inline bool is_external(const TensorProto& tensor) noexcept {
  return tensor.data_location() == TensorProto::EXTERNAL;
}

/// Fails if the tensor is not external or its entries are faulty. It opens no file.
ONNXWIRE_API Result<ExternalData> external_data_of(const TensorProto& tensor);

/// The size of the whole file that holds the tensor's data. It is found as `view_tensor` finds it,
/// but not read.
ONNXWIRE_API Result<std::uint64_t> data_file_size(const TensorProto& tensor);

}  // namespace onnxwire
