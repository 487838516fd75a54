// As in protobuf, a repeated field that a script holds keeps its elements when its message is
// cleared. Scripts rely on that to filter one:
//
//     old = graph.node; graph.ClearField("node"); graph.node.extend(filter(keeps, old))
#pragma once

#include "place.hpp"

namespace onnxwire::python {

/// A repeated field, which its tree knows to be held. It needs the GIL.
class HeldList {
 public:
  HeldList(Place owner, const FieldDescriptor& list);
  HeldList(const HeldList& other) : HeldList(other.owner_, *other.field) {}
  HeldList& operator=(const HeldList&) = delete;
  ~HeldList();

  /// The message that has the elements now.
  Place& owner() { return owner_; }
  const Place& owner() const { return owner_; }

  /// Calls `change`, which lets go of one field of `owner`, or with null of all.
  static void hand_over(Tree& tree, Message& owner, const FieldDescriptor* field,
                        const std::function<void()>& change);

  /// Call it before reaching a submessage that is present, as lists may be waiting for that.
  static void follow(Tree& tree, const Step& step);

  const FieldDescriptor* field;

 private:
  Step next_step() const;
  void list_anew();

  Place owner_;
  decltype(Tree::held_lists)::iterator entry_;
};

}  // namespace onnxwire::python
