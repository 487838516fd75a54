// Reference counting for what several documents can use at once.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <utility>

#include "onnxwire/bytes.hpp"
#include "onnxwire/result.hpp"

namespace onnxwire::detail {

class Privacy;

/// Starts with one reference, and deletes itself when the last is released.
class Shared {
 public:
  Shared() = default;
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  virtual ~Shared() = default;

  /// The whole mapping if this is a read-only view of a file, and otherwise empty.
  virtual std::string_view mapped_bytes() const noexcept { return {}; }

  /// False if it only stands for bytes that the user lent.
  virtual bool owns_bytes() const noexcept { return true; }

  /// Whether it stands for files, and so has answers to the next two.
  virtual bool comes_from_files() const noexcept { return false; }

  /// Fails if a file that it has mapped was since written to. It touches none of the file's pages.
  virtual Result<void> check_unchanged() const { return {}; }

  /// Adds what its files demand of a copy.
  virtual void add_to(Privacy& /*privacy*/) const {}

 private:
  friend Shared* retain(Shared* shared) noexcept;
  friend void release(Shared* shared) noexcept;

  std::atomic<std::size_t> references_ = 1;
};

/// Holds one reference.
template <class T>
class Ref {
 public:
  Ref() = default;
  /// Takes over the caller's reference.
  explicit Ref(T* object) noexcept : object_(object) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() { release(object_); }

  T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }

 private:
  T* object_ = nullptr;
};

struct Access {
  /// Null if `bytes` is borrowed.
  static Shared* owner_of(const Bytes& bytes) noexcept { return bytes.owner_; }

  /// Bytes with a reference of their own to `owner`.
  static Bytes share(std::string_view view, Shared* owner) noexcept {
    Bytes bytes;
    if (!view.empty()) bytes.view_ = view;
    bytes.owner_ = retain(owner);
    return bytes;
  }
};

}  // namespace onnxwire::detail
