#include "onnxwire/bytes.hpp"

#include <cstring>
#include <memory>
#include <new>

#include "base/shared.hpp"

namespace onnxwire {
namespace detail {
namespace {

class AdoptedObject final : public Shared {
 public:
  using Owned = std::unique_ptr<void, void (*)(void*)>;
  explicit AdoptedObject(Owned object) : object_(std::move(object)) {}

 private:
  Owned object_;
};

}  // namespace

Shared* retain(Shared* shared) noexcept {
  if (shared != nullptr) shared->references_.fetch_add(1, std::memory_order_relaxed);
  return shared;
}

void release(Shared* shared) noexcept {
  if (shared != nullptr && shared->references_.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    delete shared;
  }
}

}  // namespace detail

Bytes::Bytes(const void* data, std::size_t size) {
  if (size == 0) return;
  void* copy = ::operator new(size);
  std::memcpy(copy, data, size);
  adopt({static_cast<const char*>(copy), size}, copy, [](void* old) { ::operator delete(old); });
}

Bytes Bytes::slice(std::size_t offset, std::size_t length) const {
  if (offset > size() || length > size() - offset) detail::panic("slice out of range in Bytes");
  return detail::Access::share({data() + offset, length}, owner_);
}

void Bytes::adopt(std::string_view view, void* object, void (*destroy)(void*)) {
  if (!view.empty()) view_ = view;
  detail::AdoptedObject::Owned owned(object, destroy);  // In case there is no memory to adopt it.
  owner_ = new detail::AdoptedObject(std::move(owned));
}

}  // namespace onnxwire
