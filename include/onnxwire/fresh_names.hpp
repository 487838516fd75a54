// Names that a model does not have yet.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "onnxwire/message.hpp"

namespace onnxwire {

/// Hands out names that no value or node at or below `root` had when this object was made, and that
/// it has not handed out before.
class ONNXWIRE_API FreshNames {
 public:
  /// With no name taken yet.
  FreshNames();
  explicit FreshNames(const Message& root ONNXWIRE_BOUND);
  FreshNames(FreshNames&& other) noexcept;
  FreshNames& operator=(FreshNames&& other) noexcept;
  ~FreshNames();

  /// `base` if that is free, or else `base_1`, `base_2` and so on. An empty base counts as "value".
  std::string make(std::string_view base);

  /// Keeps `make` from giving this name.
  void reserve(std::string_view name);

 private:
  struct Taken;
  Taken& taken();

  std::unique_ptr<Taken> taken_;
};

}  // namespace onnxwire
