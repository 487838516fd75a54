// As in protobuf, a repeated field that a script holds keeps its elements when its message is
// cleared. Scripts rely on that to filter one:
//
//     old = graph.node; graph.ClearField("node"); graph.node.extend(filter(keeps, old))
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <tuple>

#include "onnxwire/message.hpp"

namespace onnxwire::python {

/// Where the cleared lists of one document have gone. It exists only while the script holds a list.
class ClearedLists {
 public:
  /// Grows with each list that is cleared.
  std::size_t time() const { return heirs_.size(); }

  /// The message that took the list when it was first cleared from `since` on, or null.
  Message* heir_of(const Message& owner, const FieldDescriptor& field, std::size_t since) const;

  /// Calls `clear`, which lets go of one field of `owner`, or with null of all.
  void record(Message& owner, const FieldDescriptor* field, const std::function<void()>& clear);

 private:
  std::map<std::tuple<const Message*, const FieldDescriptor*, std::size_t>, Message*> heirs_;
};

}  // namespace onnxwire::python
