// As in protobuf, a repeated field that a script holds keeps its elements when its message is
// cleared. Scripts rely on that to filter one:
//
//     old = graph.node; graph.ClearField("node"); graph.node.extend(filter(keeps, old))
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include "onnxwire/message.hpp"

namespace onnxwire::python {

/// The lists of one document that a script holds. It needs the GIL, and must outlive every hold.
class HeldLists {
 public:
  using Key = std::pair<const Message*, const FieldDescriptor*>;

  /// Shared by all objects for one list.
  struct Hold {
    Hold(HeldLists& all, Key list) : lists(all), key(std::move(list)) {}
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

    HeldLists& lists;
    Key key;
    Message* heir = nullptr;  ///< Has the elements, once the list has been cleared.
  };

  std::shared_ptr<Hold> hold(const Message& owner, const FieldDescriptor& field);

  /// Calls `change`, which lets go of one field of `owner`, or with null of all.
  void clear(Message& owner, const FieldDescriptor* field, const std::function<void()>& change);

 private:
  std::map<Key, std::weak_ptr<Hold>> holds_;
};

}  // namespace onnxwire::python
