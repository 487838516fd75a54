// What a Python message or repeated field refers to. Scripts hold these across edits, and what they
// then see is what protobuf shows them:
//
//     shape = value.type.tensor_type.shape  # It is absent, as is all that leads to it.
//     shape.dim.add()                       # Now they are present.
//
//     old = graph.node; graph.ClearField("node")  # `old` keeps the nodes, apart from the graph.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "onnxwire/reflection.hpp"
#include "tree.hpp"

namespace onnxwire::python {

/// The contents of one Python object: a message in a tree, or a repeated field of one. It needs the
/// GIL.
///
/// The place of an absent message is absent too, and so is that of a field of an absent message. It
/// reads as empty until it is written, or until its parent gets the field by a copy or a merge.
class Place {
 public:
  Place(nb::handle object, Document<Message> document);
  Place(const Place&) = delete;
  Place& operator=(const Place&) = delete;
  ~Place();

  const std::shared_ptr<Tree>& tree() const { return tree_; }
  /// For a repeated field, here and below, the message is the one that has its elements.
  const Descriptor& type() const { return *type_; }

  /// Raises TypeError unless it is of this type.
  void require(const Descriptor& wanted) const;

  // All that follows waits its turn. `source` is another place that is to be read at the same time.

  const Message& read();

  /// For an edit by the library, which may fill any field below.
  Message& open();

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

  /// Calls `change(message)`. An absent place stays so if that raises.
  template <class Change>
  void edit(const Place& source, Change change) {
    wait_to_edit(*tree_, *source.tree_);
    read();
    if (!is_absent()) return change(*message_);
    Document<Message> made(type());
    change(*made);
    make_present();
    message_->merge_from(*made);
  }

  /// Makes it present if it is absent, and returns the message, for a change to its own fields.
  Message& present();

  /// Clears one field, or with null all. What a script holds of them is cut loose.
  void clear(const FieldDescriptor* field);

  // `source` must be of the same type.
  void copy_from(Place& source);
  void merge_from(Place& source);
  /// `clear` and `merge_from` in one turn.
  void clear_and_merge_from(Place& source);

  /// The object for a message that is in this tree.
  nb::object object_for(const Message& message, const Descriptor& type) const;

  /// The object for a field that is repeated, or is a message.
  nb::object object_for(const FieldDescriptor& field);

 protected:
  /// For a field that is repeated, or absent.
  Place(nb::handle object, Place& parent, const FieldDescriptor& field);

  const FieldDescriptor* field_ = nullptr;

 private:
  struct Registry;
  /// By the field's number, and the parent if the place is absent, or else the message.
  using Fields = std::multimap<std::pair<const void*, int>, Place*>;

  Place(nb::handle object, std::shared_ptr<Tree> tree, Message& message, const Descriptor& type);

  Registry& registry() const;
  bool is_absent() const { return parent_ != nullptr; }
  bool is_list() const { return field_ != nullptr && field_->repeated; }

  /// Those that are listed under `owner`, for one field, or with null for all.
  std::vector<Place*> places_under(const void* owner, const FieldDescriptor* field) const;
  /// Null unless the field has one already, or is a message that is present.
  nb::object find_object(const FieldDescriptor& field);

  void make_present();
  /// Binds the handles of absent fields below this one to the fields that now exist.
  void attach_absent_places();
  /// Calls `change`, which drops one field, or with null all. Lists that are held keep the
  /// elements.
  void detach_lists(const FieldDescriptor* field, const std::function<void()>& change);
  void move_to(Message& message);
  void register_message();

  nb::handle object_;
  std::shared_ptr<Tree> tree_;
  Message* message_;        // The type's default instance while it is absent.
  const Descriptor* type_;  // Kept here, as even asking a message must wait its turn.
  Place* parent_ = nullptr;
  nb::object parent_object_;  // Kept to the end, as letting go may run Python code.
  std::optional<Fields::iterator> entry_;
  std::uint64_t library_edits_seen_ = 0;
  bool has_rival_ = false;  // It is an absent list, and the field has another object.
};

/// The contents of a `_core.Message`.
using MessageObject = Place;

/// The contents of a `_core.Repeated`.
class ListObject : public Place {
 public:
  ListObject(nb::handle object, Place& parent, const FieldDescriptor& field)
      : Place(object, parent, field) {}

  const FieldDescriptor* field() const { return field_; }
};

/// Raises TypeError unless it is a message of this type.
MessageObject& as_message(nb::handle object, const Descriptor& type);

/// Has the messages of a type appear as objects of a subclass of `_core.Message`.
void use_class(const Descriptor& type, nb::handle subclass);

/// The same for repeated fields, and `_core.Repeated`.
void use_list_class(nb::handle subclass);

nb::handle class_of(const Descriptor& type);

/// An object that owns the document.
nb::object object_for(Document<Message> document);

/// Raises ValueError if there is none.
const Descriptor& type_named(std::string_view name);

}  // namespace onnxwire::python
