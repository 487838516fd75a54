#include "place.hpp"

#include <new>
#include <string>
#include <unordered_map>
#include <variant>

#include "onnxwire/reflection.hpp"

namespace onnxwire::python {
namespace {

// The classes are never released, as objects may be made until the process ends.

nb::handle& class_for(const Descriptor& type) {
  static auto& classes = *new std::vector<nb::handle>(all_descriptors().size());
  return classes[static_cast<std::size_t>(&type - all_descriptors().data())];
}

nb::handle list_class;

void require_subclass(nb::handle subclass, nb::handle base) {
  const bool is_subclass = PyType_Check(subclass.ptr()) &&
                           PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(subclass.ptr()),
                                            reinterpret_cast<PyTypeObject*>(base.ptr()));
  if (!is_subclass) raise(PyExc_TypeError, "the class has the wrong base");
}

/// Python may put off freeing an object that is already dead.
bool is_alive(nb::handle object) { return Py_REFCNT(object.ptr()) > 0; }

bool has(const Message& message, const FieldDescriptor* field) {
  return take(field_size(message, field)) != 0;
}

Message& child_of(const Message& parent, const FieldDescriptor* field) {
  return const_cast<Message&>(*std::get<const Message*>(take(get_field(parent, field))));
}

}  // namespace

/// A tree with its places. A message or a field has one object at a time, so that `is` works.
struct Place::Registry : Tree {
  using Tree::Tree;

  std::unordered_map<const Message*, Place*> messages;
  Fields fields;
  std::uint64_t library_edits = 0;
};

Place::Registry& Place::registry() const { return static_cast<Registry&>(*tree_); }

Place::Place(nb::handle object, Document<Message> document)
    : object_(object),
      tree_(std::make_shared<Registry>(std::move(document))),
      message_(&tree_->document.root()),
      type_(&message_->descriptor()) {}

Place::Place(nb::handle object, std::shared_ptr<Tree> tree, Message& message,
             const Descriptor& type)
    : object_(object), tree_(std::move(tree)), message_(&message), type_(&type) {
  register_message();
}

Place::Place(nb::handle object, Place& parent, const FieldDescriptor& field)
    : field_(&field),
      object_(object),
      tree_(parent.tree_),
      message_(parent.message_),
      type_(field.repeated ? parent.type_ : field.message_type),
      library_edits_seen_(parent.library_edits_seen_) {
  if (!field.repeated) message_ = &child_of(*parent.message_, &field);
  const void* owner = message_;
  if (!field.repeated || parent.is_absent()) {
    owner = parent_ = &parent;
    parent_object_ = nb::borrow(parent.object_);
  } else {
    for (Place* absent : places_under(&parent, &field)) absent->has_rival_ = true;
  }
  entry_ = registry().fields.emplace(std::pair(owner, field.number), this);
}

Place::~Place() {
  auto& messages = registry().messages;
  if (entry_) {
    registry().fields.erase(*entry_);
  } else if (const auto found = messages.find(message_);
             found != messages.end() && found->second == this) {
    messages.erase(found);
  }
}

void Place::require(const Descriptor& wanted) const {
  if (type_ == &wanted) return;
  raise(PyExc_TypeError,
        "expected " + std::string(wanted.name) + ", not " + std::string(type_->name));
}

const Message& Place::read() {
  wait_to_read(*tree_, *tree_);
  for (Place* place = this; place->library_edits_seen_ != registry().library_edits;) {
    place->library_edits_seen_ = registry().library_edits;
    if (place->is_absent()) {
      place = place->parent_;
    } else {
      place->attach_absent_places();
    }
  }
  return *message_;
}

Message& Place::present() {
  wait_to_edit(*tree_, *tree_);
  read();
  make_present();
  return *message_;
}

Message& Place::open() {
  present();
  ++registry().library_edits;
  return *message_;
}

void Place::clear(const FieldDescriptor* field) {
  present();
  for (Place* absent : places_under(this, field)) absent->make_present();
  detach_lists(field,
               [&] { field != nullptr ? take(clear_field(*message_, field)) : message_->clear(); });
}

void Place::copy_from(Place& source) {
  if (&source == this) return;
  wait_to_edit(*tree_, *source.tree_);
  const Message& contents = source.read();
  if (source.is_absent()) return clear(nullptr);
  read();
  if (is_absent()) return merge_from(source);
  detach_lists(nullptr, [&] { message_->copy_from(contents); });
  for (Place* absent : places_under(this, nullptr)) absent->has_rival_ = false;
  attach_absent_places();
}

void Place::merge_from(Place& source) {
  edit(source, [&](Message& message) { message.merge_from(source.read()); });
  attach_absent_places();
}

void Place::clear_and_merge_from(Place& source) {
  wait_to_edit(*tree_, *source.tree_);
  clear(nullptr);
  merge_from(source);
}

std::vector<Place*> Place::places_under(const void* owner, const FieldDescriptor* field) const {
  const Fields& fields = registry().fields;
  std::vector<Place*> places;
  for (auto entry = fields.lower_bound({owner, 0});
       entry != fields.end() && entry->first.first == owner; ++entry) {
    if (field == nullptr || entry->second->field_ == field) places.push_back(entry->second);
  }
  return places;
}

/// Each place on the way gets a new, empty field, whatever its parent has there by now.
void Place::make_present() {
  std::vector<Place*> way;
  for (Place* place = this; place->is_absent(); place = place->parent_) way.push_back(place);
  for (; !way.empty(); way.pop_back()) {
    Place& place = *way.back();
    Message& owner = *place.parent_->message_;
    place.parent_->detach_lists(place.field_, [&] { take(clear_field(owner, place.field_)); });
    place.move_to(place.is_list() ? owner : *take(mutable_submessage(owner, place.field_)));
  }
}

void Place::attach_absent_places() {
  for (std::vector<Place*> pending = places_under(this, nullptr); !pending.empty();) {
    Place& place = *pending.back();
    pending.pop_back();
    Message& owner = *place.parent_->message_;
    if (!has(owner, place.field_) && !place.has_rival_) continue;
    place.move_to(place.is_list() ? owner : child_of(owner, place.field_));
    for (Place* below : places_under(&place, nullptr)) pending.push_back(below);
  }
}

void Place::detach_lists(const FieldDescriptor* field, const std::function<void()>& change) {
  const std::vector<Place*> lists = places_under(message_, field);
  std::map<int, Message*> holders;
  for (const Place* list : lists) {
    holders[list->field_->number] = &share_repeated_field(*message_, *list->field_);
  }
  change();
  for (Place* list : lists) list->move_to(*holders[list->field_->number]);
}

void Place::move_to(Message& message) {
  message_ = &message;
  parent_ = nullptr;
  auto entry = registry().fields.extract(*std::exchange(entry_, std::nullopt));
  if (!is_list()) return register_message();
  entry.key().first = &message;
  entry_ = registry().fields.insert(std::move(entry));
}

void Place::register_message() {
  Place*& listed = registry().messages[message_];
  if (listed == nullptr || !is_alive(listed->object_)) listed = this;
}

nb::object Place::object_for(const Message& message, const Descriptor& type) const {
  const auto found = registry().messages.find(&message);
  if (found != registry().messages.end() && is_alive(found->second->object_))
    return nb::borrow(found->second->object_);
  nb::object object = nb::inst_alloc(class_of(type));
  new (nb::inst_ptr<Place>(object)) Place(object, tree_, const_cast<Message&>(message), type);
  nb::inst_mark_ready(object);
  return object;
}

nb::object Place::find_object(const FieldDescriptor& field) {
  const Message& message = read();
  if (!field.repeated && has(message, &field))
    return object_for(child_of(message, &field), *field.message_type);
  const void* owner = field.repeated && !is_absent() ? static_cast<const void*>(&message) : this;
  for (auto [entry, end] = registry().fields.equal_range({owner, field.number}); entry != end;
       ++entry) {
    if (is_alive(entry->second->object_)) return nb::borrow(entry->second->object_);
  }
  return {};
}

nb::object Place::object_for(const FieldDescriptor& field) {
  if (nb::object found = find_object(field)) return found;
  nb::object object = nb::inst_alloc(field.repeated ? list_class : class_of(*field.message_type));
  if (nb::object found = find_object(field)) return found;  // Allocating may run Python code.
  if (field.repeated) {
    new (nb::inst_ptr<ListObject>(object)) ListObject(object, *this, field);
  } else {
    new (nb::inst_ptr<Place>(object)) Place(object, *this, field);
  }
  nb::inst_mark_ready(object);
  return object;
}

void use_list_class(nb::handle subclass) {
  require_subclass(subclass, nb::type<ListObject>());
  list_class = subclass.inc_ref();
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

nb::object object_for(Document<Message> document) {
  nb::object object = nb::inst_alloc(class_of(document->descriptor()));
  new (nb::inst_ptr<Place>(object)) Place(object, std::move(document));
  nb::inst_mark_ready(object);
  return object;
}

const Descriptor& type_named(std::string_view name) {
  for (const Descriptor& type : all_descriptors()) {
    if (type.name == name) return type;
  }
  raise(PyExc_ValueError, "ONNX has no such type of message");
}

}  // namespace onnxwire::python
