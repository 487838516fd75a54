// What a Python message refers to.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "onnxwire/reflection.hpp"
#include "tree.hpp"

namespace onnxwire::python {

/// A message in a tree, or where one would be. As in protobuf, `value.type.tensor_type` may be read
/// though it is absent, and writing to it makes it present, with all that leads to it.
class Place {
 public:
  explicit Place(Document<Message> document);

  const std::shared_ptr<Tree>& tree() const { return tree_; }
  const Descriptor& type() const { return *type_; }

  /// Raises TypeError unless it is of this type.
  void require(const Descriptor& wanted) const;

  /// These wait their turn. `source` is another that is to be read at the same time.
  const Message& read();
  Message& open() { return open(*this); }
  Message& open(const Place& source);

  template <class M>
  const M& read_as() {
    require(M::descriptor());
    return static_cast<const M&>(read());
  }

  template <class M>
  M& open_as() {
    require(M::descriptor());
    return static_cast<M&>(open());
  }

  /// Calls `change(message)`. An absent message stays so if that raises.
  template <class Change>
  void edit(const Place& source, Change change) {
    edit_through(source, change, [](Message& /*message*/, const auto& work) { work(); });
  }

  /// Like `edit`, for a change that lets go of one field, or with null of all.
  void clear(const Place& source, const FieldDescriptor* field,
             const std::function<void(Message&)>& change);

  /// The object for a message that is in this tree.
  nb::object object_for(const Message& message, const Descriptor& type) const;

  /// The object for one of this message's singular fields.
  nb::object child(const FieldDescriptor& field);

 private:
  friend class HeldList;

  Place(std::shared_ptr<Tree> tree, Message& message, const Descriptor& type)
      : tree_(std::move(tree)), base_(&message), type_(&type) {}

  /// `run(message, work)` is to call `work`, which changes the message in the tree.
  template <class Change, class Run>
  void edit_through(const Place& source, Change& change, Run run) {
    wait_to_edit(*tree_, *source.tree_);
    read();
    if (absent_.empty()) return run(*base_, [&] { change(*base_); });
    Document<Message> made(type());
    change(*made);
    run(open(), [&] { base_->copy_from(*made); });
  }

  /// Moves the base on by one message, if that has become present.
  bool step_down();

  std::shared_ptr<Tree> tree_;
  Message* base_;                               // Is present.
  std::vector<const FieldDescriptor*> absent_;  // The way on from there, when last seen.
  const Descriptor* type_;  // Kept here, as even asking a message must wait its turn.
};

/// The contents of a `_core.Message`.
class MessageObject : public Place {
 public:
  explicit MessageObject(Place place) : Place(std::move(place)) {}
  MessageObject(const MessageObject&) = delete;
  MessageObject& operator=(const MessageObject&) = delete;
  ~MessageObject();

 private:
  friend class Place;
  const Message* listed_as_ = nullptr;  // Its key in the tree's `objects`.
};

/// Raises TypeError unless it is one.
void require_subclass(nb::handle subclass, nb::handle base);

/// Raises TypeError unless it is a message of this type.
MessageObject& as_message(nb::handle object, const Descriptor& type);

/// Has the messages of a type appear as objects of a subclass of `_core.Message`.
void use_class(const Descriptor& type, nb::handle subclass);

nb::handle class_of(const Descriptor& type);

/// An object that owns the document.
nb::object object_for(Document<Message> document);

/// Raises ValueError if there is none.
const Descriptor& type_named(std::string_view name);

}  // namespace onnxwire::python
