#include "place.hpp"

#include <new>
#include <string>
#include <variant>

#include "held_list.hpp"

namespace onnxwire::python {
namespace {

/// Never released, as objects may be made until the process ends.
nb::handle& class_for(const Descriptor& type) {
  static auto& classes = *new std::vector<nb::handle>(all_descriptors().size());
  return classes[static_cast<std::size_t>(&type - all_descriptors().data())];
}

nb::object new_object(Place place) {
  nb::object object = nb::inst_alloc(class_of(place.type()));
  new (nb::inst_ptr<MessageObject>(object)) MessageObject(std::move(place));
  nb::inst_mark_ready(object);
  return object;
}

const Message& child_of(const Message& parent, const FieldDescriptor* field) {
  return *std::get<const Message*>(take(get_field(parent, field)));
}

}  // namespace

Place::Place(Document<Message> document)
    : tree_(std::make_shared<Tree>(std::move(document))),
      base_(&tree_->document.root()),
      type_(&base_->descriptor()) {}

void Place::require(const Descriptor& wanted) const {
  if (type_ == &wanted) return;
  raise(PyExc_TypeError,
        "expected " + std::string(wanted.name) + ", not " + std::string(type_->name));
}

bool Place::step_down() {
  if (absent_.empty() || take(field_size(*base_, absent_.front())) == 0) return false;
  base_ = const_cast<Message*>(&child_of(*base_, absent_.front()));
  absent_.erase(absent_.begin());
  return true;
}

const Message& Place::read() {
  wait_to_read(*tree_, *tree_);
  while (!absent_.empty()) {
    const Step step(base_, absent_.front());
    if (!step_down()) break;
    HeldList::follow(*tree_, step);
  }
  const Message* message = base_;
  for (const FieldDescriptor* field : absent_) message = &child_of(*message, field);
  return *message;
}

Message& Place::open(const Place& source) {
  wait_to_edit(*tree_, *source.tree_);
  Message* message = base_;
  for (const FieldDescriptor* field : absent_) message = take(mutable_submessage(*message, field));
  read();
  return *base_;
}

void Place::clear(const Place& source, const FieldDescriptor* field,
                  const std::function<void(Message&)>& change) {
  edit_through(source, change, [&](Message& message, const auto& work) {
    HeldList::hand_over(*tree_, message, field, work);
  });
}

nb::object Place::object_for(const Message& message, const Descriptor& type) const {
  // Python may put off freeing an object that is already dead.
  const auto found = tree_->objects.find(&message);
  if (found != tree_->objects.end() && Py_REFCNT(found->second) > 0)
    return nb::borrow(found->second);
  nb::object object = new_object(Place(tree_, const_cast<Message&>(message), type));
  if (tree_->objects.try_emplace(&message, object.ptr()).second)
    nb::inst_ptr<MessageObject>(object)->listed_as_ = &message;
  return object;
}

nb::object Place::child(const FieldDescriptor& field) {
  const Message& message = read();
  if (take(field_size(message, field)) != 0) {
    HeldList::follow(*tree_, {&message, &field});
    return object_for(child_of(message, &field), *field.message_type);
  }
  Place below = *this;
  below.absent_.push_back(&field);
  below.type_ = field.message_type;
  return new_object(std::move(below));
}

MessageObject::~MessageObject() {
  if (listed_as_ != nullptr) tree()->objects.erase(listed_as_);
}

void require_subclass(nb::handle subclass, nb::handle base) {
  const bool is_subclass = PyType_Check(subclass.ptr()) &&
                           PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(subclass.ptr()),
                                            reinterpret_cast<PyTypeObject*>(base.ptr()));
  if (!is_subclass) raise(PyExc_TypeError, "the class has the wrong base");
}

void use_class(const Descriptor& type, nb::handle subclass) {
  require_subclass(subclass, nb::type<MessageObject>());
  class_for(type) = subclass.inc_ref();
}

nb::handle class_of(const Descriptor& type) {
  return class_for(type).is_valid() ? class_for(type) : nb::type<MessageObject>();
}

MessageObject& as_message(nb::handle object, const Descriptor& type) {
  MessageObject* message = nullptr;
  if (!nb::try_cast(object, message) || message == nullptr) {
    raise(PyExc_TypeError,
          "expected " + std::string(type.name) + ", not " + Py_TYPE(object.ptr())->tp_name);
  }
  message->require(type);
  return *message;
}

nb::object object_for(Document<Message> document) { return new_object(Place(std::move(document))); }

const Descriptor& type_named(std::string_view name) {
  for (const Descriptor& type : all_descriptors()) {
    if (type.name == name) return type;
  }
  raise(PyExc_ValueError, "ONNX has no such type of message");
}

}  // namespace onnxwire::python
