// The names of values as text, without regard to scopes.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "onnxwire/message.hpp"

namespace onnxwire {

/// Calls `visit` for each place at or below `root` that names a value. Empty names are passed over.
ONNXWIRE_API void for_each_value_name(const Message& root,
                                      const std::function<void(std::string_view)>& visit);

/// Puts `new_name(name)` in each of those places. The graph stays the same if different names stay
/// different.
ONNXWIRE_API void change_value_names(Message& root,
                                     const std::function<std::string(std::string_view)>& new_name);

}  // namespace onnxwire
