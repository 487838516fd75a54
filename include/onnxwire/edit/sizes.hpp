// Fixing and freeing the sizes of inputs. edit.hpp says what holds for all edits.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "onnxwire/check.hpp"
#include "onnxwire/helper/shape.hpp"
#include "onnxwire/result.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire {

/// New sizes are refused if a node that always runs cannot take them, and if a constant that holds
/// an old size would mix or drop samples, as a Reshape to `[1, -1]` does with a batch of 2.
struct SizeOptions {
  /// False accepts any sizes, for a caller that will mend the nodes afterwards.
  bool check = true;

  /// Hears of the nodes that may fail, but need not: one in a branch, one that takes only the old
  /// size where there is now a name, and one that waits for a new shape of another input.
  std::function<void(const Finding&)> on_warning = {};
};

/// Gives every dimension of that name the size, also within an expression such as `past + 1`, but
/// not in functions, whose names are their own. The declared shapes then get the sizes that follow.
/// Fails if the size contradicts an initializer or another declaration of the same value.
ONNXWIRE_API Result<void> set_dim(ModelProto& model, std::string_view name, std::int64_t size,
                                  const SizeOptions& options = {});

/// The same for several at once. An expression that is given a size of its own keeps that.
ONNXWIRE_API Result<void> set_dims(ModelProto& model,
                                   const std::map<std::string, std::int64_t>& sizes,
                                   const SizeOptions& options = {});

/// Declares a new shape for an input that is a tensor: `{1, 3, "height", 224}`. The shapes that are
/// declared for what depends on it are inferred again. No constant is changed.
ONNXWIRE_API Result<void> set_shape(ModelProto& model, std::string_view input, const Shape& shape,
                                    const SizeOptions& options = {});

/// Calls `edits`, which set sizes without `check` and may mend nodes, and then checks the new sizes
/// as a whole. Unlike other refusals, this one does not undo the edits.
ONNXWIRE_API Result<void> check_sizes_after(const ModelProto& model,
                                            const std::function<Result<void>()>& edits,
                                            const SizeOptions& options = {});

/// Forgets the shapes that are declared for all that is computed from values of these names, and
/// infers them again. It is for constants whose elements have changed.
ONNXWIRE_API Result<void> infer_shapes_from(ModelProto& model,
                                            const std::vector<std::string>& names);

}  // namespace onnxwire
