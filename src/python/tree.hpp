// A document that Python objects and long calls share.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <utility>

#include "errors.hpp"
#include "onnxwire/document.hpp"

namespace onnxwire::python {

/// Brief calls rely on the GIL, and only wait until no long call is in their way. Between that wait
/// and their use of the document they must run no Python code, and make no Python object.
struct Tree {
  explicit Tree(Document<Message> owned) : document(std::move(owned)) {}

  bool can_read() const { return !has_editor; }
  bool can_edit() const { return !has_editor && readers == 0; }

  Document<Message> document;

  /// Counts the turns that edits have had, so that an index of the graph can tell that it is stale.
  std::uint64_t edits = 0;

  // The long calls under way. They begin with the GIL, and end without.
  std::atomic<int> readers = 0;
  std::atomic<bool> has_editor = false;
  int held_in_process = 0;

  /// No long read begins before then, so that an edit that is waiting gets its turn.
  std::chrono::steady_clock::time_point reserved_until;

  /// Its files are not checked again before then.
  mutable std::chrono::steady_clock::time_point trusted_until;
};

/// For a tree that is busy: lets other threads run for a moment, and answers signals.
void pause_for(const Tree& tree);

// These also raise if a write has reached a file that the trees view.
void wait_to_read(const Tree& a, const Tree& b);
void wait_to_edit(Tree& target, const Tree& source);

/// A long call's hold on a tree. Making one waits its turn.
class Hold {
 public:
  enum class To { read, edit };

  Hold(std::shared_ptr<Tree> tree, To use);
  Hold(Hold&& other) noexcept = default;
  Hold& operator=(Hold&& other) = delete;
  ~Hold();

 private:
  std::shared_ptr<Tree> tree_;
  To use_;
};

}  // namespace onnxwire::python
