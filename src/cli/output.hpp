// Writing a model to the operand OUT, for every command that does.
#pragma once

#include <utility>
#include <vector>

#include "arguments.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::cli {

/// `own`, followed by the flags that say where weights go.
std::vector<Flag> with_storage_flags(std::vector<Flag> own);

/// OUT is the last operand, and those before it are what was read.
class Output {
 public:
  /// Fails with a usage error.
  static Result<Output> from(const Arguments& arguments);

  /// Makes `write` align weights as those of `loaded` are, unless the flags say how to.
  void keep_alignment_of(const ModelProto& loaded);

  Result<void> write(const Message& root) const;

  /// Where large results may wait: beside OUT or, for a stream, among the system's temporary files.
  Path scratch_folder() const;

  /// Whether OUT can refer to the file: it is in the same folder, and no link, which onnx refuses.
  bool lies_beside(const std::string& file) const;

 private:
  Output(const Arguments& arguments, SaveOptions options)
      : arguments_(&arguments), options_(std::move(options)) {}

  const Arguments* arguments_;
  SaveOptions options_;
};

}  // namespace onnxwire::cli
