// The library's errors give advice in the names of its C++ API. Other interfaces put in their own.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace onnxwire::detail {

struct Rewording {
  std::string_view advice;  ///< With enough words around the name to tell it from a model's text.
  std::string_view ours;
};

inline void reword(std::string& message, std::span<const Rewording> rewordings) {
  for (const auto& [advice, ours] : rewordings) {
    // Advice comes last, after any names from the model.
    const std::size_t at = message.rfind(advice);
    if (at != std::string::npos) message.replace(at, advice.size(), ours);
  }
}

}  // namespace onnxwire::detail
