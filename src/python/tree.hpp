// A document that Python objects and long calls share.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>

#include "errors.hpp"
#include "onnxwire/document.hpp"

namespace onnxwire::python {

class HeldList;

/// A field of one message.
using Step = std::pair<const Message*, const FieldDescriptor*>;

/// Brief calls rely on the GIL, and only wait until no long call is in their way. Between that wait
/// and their use of the document they must run no Python code, and make no Python object.
struct Tree {
  explicit Tree(Document<Message> owned) : document(std::move(owned)) {}

  bool can_read() const { return !has_editor; }
  bool can_edit() const { return !has_editor && readers == 0; }

  Document<Message> document;

  // The long calls under way. They begin with the GIL, and end without.
  std::atomic<int> readers = 0;
  std::atomic<bool> has_editor = false;
  int leased_in_process = 0;

  /// No long read begins before then, so that an edit that is waiting gets its turn.
  std::chrono::steady_clock::time_point reserved_until;

  /// Each by its own field or, while its message is absent, by the first absent one on the way.
  std::multimap<Step, HeldList*> held_lists;

  /// The live object of each message below the root, so that `is` and `id` work. Needs the GIL.
  std::unordered_map<const Message*, PyObject*> objects;
};

/// For a tree that is busy: lets other threads run for a moment, and answers signals.
void pause_for(const Tree& tree);

inline void wait_to_read(const Tree& a, const Tree& b) {
  while (!a.can_read() || !b.can_read()) pause_for(a.can_read() ? b : a);
}

void wait_to_edit(Tree& target, const Tree& source);

/// A long call's hold on a tree. Making one waits its turn.
class Lease {
 public:
  enum class To { read, edit };

  Lease(std::shared_ptr<Tree> tree, To use);
  Lease(Lease&& other) noexcept = default;
  Lease& operator=(Lease&& other) = delete;
  ~Lease();

 private:
  std::shared_ptr<Tree> tree_;
  To use_;
};

}  // namespace onnxwire::python
