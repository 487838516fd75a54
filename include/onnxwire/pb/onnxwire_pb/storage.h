// How the stand-in's messages hold their fields.
//
// After its head a message has one slot of eight bytes for each field, by ascending number, so the
// library finds any field from the schema's tables alone. It knows nothing else of the classes,
// which may be in any namespace.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "additions.h"
#include "forward.h"

namespace onnxwire {
namespace detail {
namespace pb {

using google::protobuf::MessageLite;

/// Reaches the private parts of the public types. Defined only inside the library.
struct Access;
struct Descriptors;
struct FileRange;
struct Extras;

#define ONNXWIRE_PB_ID(Type) Type,
enum class MessageId : std::uint8_t { ONNXWIRE_PB_MESSAGES(ONNXWIRE_PB_ID) };
#undef ONNXWIRE_PB_ID

/// The classes of one namespace.
struct Family {
  const char* name_space;
  bool proto3;
  MessageLite* (*construct)(MessageId id, void* memory);
  mutable std::atomic<const Descriptors*> descriptors;  ///< Made on first use.
};

/// Prints `message` and aborts. For bugs in the caller.
[[noreturn]] void misuse(const char* message) noexcept;

inline int checked_index(int index, int size) {
  if (index < 0 || index >= size) misuse("index out of range in a repeated field");
  return index;
}

/// Memory that says where it came from, so that `deallocate` also takes what the decoder has cut
/// from a larger block.
void* allocate(std::size_t size);
void deallocate(void* memory) noexcept;

/// Returns `message`, which may be null, after taking it from the Arena that owns it, if any.
/// It need not be on the heap: exporters lend a local one to a parent, and release it again.
MessageLite* take_over(MessageLite* message) noexcept;

const std::string& empty_string() noexcept;

/// Signed numbers are sign-extended, as on the wire.
struct alignas(8) NumberSlot {
  template <class Number>
  Number get() const {
    return static_cast<Number>(static_cast<std::int64_t>(bits));
  }
  template <class Number>
  void set(Number number) {
    bits = static_cast<std::uint64_t>(number);
  }
  void set(float number) {
    std::uint32_t narrow = 0;
    std::memcpy(&narrow, &number, sizeof narrow);
    bits = narrow;
  }

  std::uint64_t bits = 0;
};

template <>
inline float NumberSlot::get<float>() const {
  const auto narrow = static_cast<std::uint32_t>(bits);
  float number = 0;
  std::memcpy(&number, &narrow, sizeof number);
  return number;
}

/// A string, which stays at one address once it is made.
class alignas(8) TextSlot {
 public:
  TextSlot() = default;
  TextSlot(const TextSlot&) = delete;
  TextSlot& operator=(const TextSlot&) = delete;
  ~TextSlot() {
    if (address_ != 0) reset(nullptr);
  }

  const std::string& get() const { return address_ != 0 ? *text() : empty_string(); }
  std::string* edit() {
    if (address_ == 0) reset(new std::string);
    return text();
  }
  /// These two give and take a string that `delete` frees.
  std::string* release();
  void reset(std::string* next) noexcept;

 protected:
  friend struct Access;
  static constexpr std::uintptr_t pooled = 1;

  std::string* text() const { return reinterpret_cast<std::string*>(address_ & ~pooled); }

  std::uintptr_t address_ = 0;
};

/// A tensor's raw_data. It is a string like any other, unless `ParseFromPath` has left the bytes in
/// their file. Then the string is made when it is first asked for, safely from any thread.
class WeightSlot : private TextSlot {
 public:
  WeightSlot() = default;
  WeightSlot(const WeightSlot&) = delete;
  WeightSlot& operator=(const WeightSlot&) = delete;
  ~WeightSlot() { as_text(); }

  const std::string& get() const { return range() != nullptr ? fetch(*range()) : TextSlot::get(); }
  std::string* edit() {
    get();
    return as_text().edit();
  }
  std::string* release() {
    get();
    return as_text().release();
  }
  void reset(std::string* next) noexcept { as_text().reset(next); }

  /// Whether the bytes are in their file, and no string has been made of them.
  bool is_only_in_file() const noexcept;

 private:
  friend struct Access;
  static constexpr std::uintptr_t in_file = 2;

  FileRange* range() const {
    return (address_ & in_file) != 0 ? reinterpret_cast<FileRange*>(address_ - in_file) : nullptr;
  }
  static const std::string& fetch(FileRange& range);

  /// Lets go of the file, and keeps the string if one has been made.
  TextSlot& as_text() noexcept {
    if (range() != nullptr) drop(*range());
    return *this;
  }
  void drop(FileRange& range) noexcept;
};

::onnxwire::pb::WeightView view_weights(const MessageLite& tensor);

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire
