// The second spelling that JSON gives a field.
#pragma once

#include <string>
#include <string_view>

namespace onnxwire::detail {

/// Sets `out` to such as `opType` for `op_type`.
inline void spell_in_camel_case(std::string& out, std::string_view name) {
  out.clear();
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool starts_word = i > 0 && name[i - 1] == '_' && name[i] >= 'a';
    if (name[i] != '_') out += starts_word ? static_cast<char>(name[i] - 'a' + 'A') : name[i];
  }
}

}  // namespace onnxwire::detail
