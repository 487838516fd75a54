// Which of a model's functions a node calls.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include "onnxwire/opsets.hpp"

namespace onnxwire::detail {

/// Functions go by their positions in `ModelProto::functions`. Of several with one name, domain and
/// overload, the last counts, as in ONNX Runtime.
class FunctionTable {
 public:
  explicit FunctionTable(const ModelProto& model);

  std::optional<std::size_t> callee_of(const NodeProto& node) const;

  /// The function that has the same name, domain and overload as `function`, which may be any.
  std::optional<std::size_t> find_same_name(const FunctionProto& function) const;

 private:
  using Identity = std::tuple<std::string_view, std::string_view, std::string_view>;

  std::optional<std::size_t> find(const Identity& identity) const;

  std::map<Identity, std::size_t> positions_;
};

}  // namespace onnxwire::detail
