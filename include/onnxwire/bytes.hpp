// Immutable bytes and who keeps them alive.
#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "onnxwire/detail/api.hpp"

namespace onnxwire {
namespace detail {

class Shared;
ONNXWIRE_API Shared* retain(Shared* shared) noexcept;
ONNXWIRE_API void release(Shared* shared) noexcept;

template <class Container>
using ElementOf = std::remove_cvref_t<decltype(*std::declval<Container&>().data())>;

/// Has `data()` and `size()`, and elements that are plain bits.
template <class Container>
concept Contiguous = requires(Container& container) {
  { container.size() } -> std::convertible_to<std::size_t>;
  requires std::is_trivially_copyable_v<ElementOf<Container>>;
};

/// Tells `std::vector` and `std::string` from views such as `std::span`.
template <class Container>
concept OwnsHeapMemory = requires(Container& container) {
  container.get_allocator();
};

/// `std::string_view` or `std::span`, whose bytes outlive it.
template <class Container>
concept IsView = std::same_as<Container, std::string_view> || requires(Container& view) {
  view.subspan(0);
};

template <Contiguous Container>
std::string_view bytes_of(const Container& container) noexcept {
  return {static_cast<const char*>(static_cast<const void*>(container.data())),
          container.size() * sizeof(*container.data())};
}

}  // namespace detail

/// A run of immutable bytes. Copies of a Bytes share them, across threads too.
///
///     Bytes(text)               // copies
///     Bytes(std::move(vector))  // takes the container over
///     borrow(vector)            // neither: the caller keeps it alive
class ONNXWIRE_API Bytes {
 public:
  Bytes() = default;

  /// Copies `size` bytes.
  Bytes(const void* data, std::size_t size);

  /// Takes over a temporary vector or string; copies any other container or view. Containers of
  /// wider elements need the explicit form and give their bytes in the machine's order.
  template <detail::Contiguous Container>
  requires(!std::same_as<std::remove_cvref_t<Container>, Bytes>)
      // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint excludes Bytes.
      explicit(sizeof(detail::ElementOf<Container>) != 1) Bytes(Container&& container) {
    if constexpr (detail::OwnsHeapMemory<Container> && !std::is_reference_v<Container> &&
                  !std::is_const_v<Container>) {
      auto* kept = new Container(std::forward<Container>(container));
      adopt(detail::bytes_of(*kept), kept, [](void* old) { delete static_cast<Container*>(old); });
    } else {
      const std::string_view bytes = detail::bytes_of(container);
      *this = Bytes(bytes.data(), bytes.size());
    }
  }

  Bytes(const Bytes& other) noexcept : view_(other.view_), owner_(detail::retain(other.owner_)) {}
  Bytes(Bytes&& other) noexcept
      : view_(std::exchange(other.view_, "")), owner_(std::exchange(other.owner_, nullptr)) {}
  Bytes& operator=(Bytes other) noexcept {
    std::swap(view_, other.view_);
    std::swap(owner_, other.owner_);
    return *this;
  }
  ~Bytes() { detail::release(owner_); }

  const char* data() const noexcept { return view_.data(); }
  std::size_t size() const noexcept { return view_.size(); }
  bool empty() const noexcept { return view_.empty(); }
  const char* begin() const noexcept { return data(); }
  const char* end() const noexcept { return data() + size(); }

  /// Valid while this or any copy of it lives.
  std::string_view view() const noexcept { return view_; }

  /// A part that shares the whole. Aborts if the range is out of bounds.
  Bytes slice(std::size_t offset, std::size_t length) const;

  friend bool operator==(const Bytes& a, const Bytes& b) noexcept { return a.view_ == b.view_; }

 private:
  friend struct detail::Access;
  friend Bytes borrow(const void* data, std::size_t size) noexcept;

  void adopt(std::string_view view, void* object, void (*destroy)(void*));

  std::string_view view_ = "";       // NOLINT(readability-redundant-string-init): never null
  detail::Shared* owner_ = nullptr;  // Null when borrowed.
};

/// Refers to memory without copying it. The caller keeps the memory alive and unchanged for as
/// long as any document uses it.
inline Bytes borrow(const void* data, std::size_t size) noexcept {
  Bytes bytes;
  if (size != 0) bytes.view_ = {static_cast<const char*>(data), size};
  return bytes;
}

template <detail::Contiguous Container>
Bytes borrow(const Container& container) noexcept {
  const std::string_view bytes = detail::bytes_of(container);
  return borrow(bytes.data(), bytes.size());
}

/// A Bytes is already shared without a copy, and safely: pass it as it is.
Bytes borrow(const Bytes& shared) = delete;

/// A temporary would be gone before it is read. Name it first, or pass it without `borrow`.
template <detail::Contiguous Container>
requires(!detail::IsView<Container>) Bytes borrow(const Container&& temporary)
= delete;

}  // namespace onnxwire
