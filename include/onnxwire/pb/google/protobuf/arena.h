// An owner of objects. They are on the heap like any others, and are deleted with the arena.
#pragma once

#include <forward_list>
#include <mutex>
#include <type_traits>
#include <utility>

#include "../../onnxwire_pb/storage.h"

namespace google {
namespace protobuf {

/// They change nothing.
struct ArenaOptions {
  std::size_t start_block_size = 0;
  std::size_t max_block_size = 0;
  char* initial_block = nullptr;
  std::size_t initial_block_size = 0;
};

class Arena {
 public:
  Arena() = default;
  explicit Arena(const ArenaOptions& /*options*/) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena() { Reset(); }

  /// Without an arena, the caller owns the result. A message that is later given to a parent, as by
  /// `set_allocated_x`, belongs to the parent from then on.
  template <class T, class... Arguments>
  static T* Create(Arena* arena, Arguments&&... arguments) {
    T* object = new T(std::forward<Arguments>(arguments)...);
    if (arena != nullptr) arena->Own(object);
    return object;
  }
  template <class T>
  static T* CreateMessage(Arena* arena) {
    return Create<T>(arena);
  }

  template <class T>
  void Own(T* object) {
    own(
        object, [](void* old) { delete static_cast<T*>(old); },
        std::is_base_of<MessageLite, T>::value);
  }

  void Reset();

 private:
  struct Owned {
    void* object;
    void (*destroy)(void*);
  };

  void own(void* object, void (*destroy)(void*), bool is_message);

  std::mutex mutex_;
  std::forward_list<Owned> owned_;
};

}  // namespace protobuf
}  // namespace google
