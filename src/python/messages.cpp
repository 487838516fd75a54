// `_core.Message`, and the accessors that the classes' properties are made of.
#include <nanobind/stl/string_view.h>

#include <new>
#include <string>

#include "bindings.hpp"
#include "new_weights.hpp"
#include "onnxwire/schema/tensor.hpp"
#include "onnxwire/walk.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

nb::object get_value(MessageObject& self, const Descriptor& type, const FieldDescriptor& field) {
  self.require(type);
  if (field.repeated || field.type == FieldType::message) return self.object_for(field);
  return value_object(self, field, take(get_field(self.read(), field)));
}

void set_value(MessageObject& self, const Descriptor& type, const FieldDescriptor& field,
               nb::handle object) {
  self.require(type);
  if (field.repeated || field.type == FieldType::message) {
    raise(PyExc_AttributeError, std::string(field.name) + " cannot be assigned to; use " +
                                    (field.repeated ? "a slice, append or extend" : "CopyFrom"));
  }
  const Given given(field, object);
  if (&type == &TensorProto::descriptor() && field.name == "raw_data") {
    const Bytes shared = copy_of_weight(object);  // So that arrays and copies need no other.
    return static_cast<TensorProto&>(self.present()).set_raw_data(shared);
  }
  self.edit(self, [&](Message& message) { take(set_field(message, field, given.value())); });
}

nb::tuple accessors(std::string_view type_name, std::string_view field_name) {
  const Descriptor* const type = &type_named(type_name);
  const FieldDescriptor* const field = type->find_field(field_name);
  if (field == nullptr) raise(PyExc_ValueError, "there is no such field");
  const auto get = [=](MessageObject& self) { return get_value(self, *type, *field); };
  const auto set = [=](MessageObject& self, nb::handle value) {
    set_value(self, *type, *field, value);
  };
  return nb::make_tuple(nb::cpp_function(get), nb::cpp_function(set, nb::arg(), nb::arg().none()));
}

bool is_oneof(const Descriptor& type, std::string_view name) {
  for (const FieldDescriptor& field : type.fields) {
    if (!name.empty() && field.oneof == name) return true;
  }
  return false;
}

bool has_field(MessageObject& self, std::string_view name) {
  if (is_oneof(self.type(), name)) return take(which_oneof(self.read(), name)) != nullptr;
  const bool is_set = take(field_size(self.read(), name)) != 0;
  if (self.type().find_field(name)->repeated)
    raise(PyExc_ValueError, std::string(name) + " is repeated, so ask for its length");
  return is_set;
}

void clear_field_or_oneof(MessageObject& self, std::string_view name) {
  if (!is_oneof(self.type(), name)) {
    take(field_size(self.read(), name));  // It refuses an unknown name.
    self.clear(self.type().find_field(name));
  } else if (const FieldDescriptor* member = take(which_oneof(self.present(), name))) {
    self.clear(member);
  }
}

nb::object member_of_oneof(MessageObject& self, std::string_view name) {
  const FieldDescriptor* field = take(which_oneof(self.read(), name));
  return field == nullptr ? nb::none() : text_object(field->name);
}

template <void (Place::*Edit)(Place&)>
void edit_from(MessageObject& self, nb::handle given) {
  const nb::object other = as_ours(given);
  (self.*Edit)(as_message(other, self.type()));
}

nb::object equals(MessageObject& self, nb::handle other) {
  MessageObject* message = nullptr;
  if (!nb::try_cast(other, message) || message == nullptr) return nb::not_implemented();
  wait_to_read(*self.tree(), *message->tree());
  return nb::bool_(&self.type() == &message->type() && self.read() == message->read());
}

}  // namespace

void bind_messages(nb::module_& module) {
  nb::class_<MessageObject>(module, "Message")
      .def("__init__",
           [](nb::pointer_and_handle<MessageObject> self, std::string_view type_name) {
             new (self.p) MessageObject(self.h, Document<Message>(type_named(type_name)));
           })
      .def("__eq__", equals, nb::arg().none())
      .def("HasField", has_field, nb::arg("field_name"))
      .def("_size_of", [](MessageObject& self,
                          std::string_view name) { return take(field_size(self.read(), name)); })
      .def("ClearField", clear_field_or_oneof, nb::arg("field_name"))
      .def("WhichOneof", member_of_oneof, nb::arg("oneof_group"))
      .def("CopyFrom", edit_from<&Place::copy_from>, nb::arg("other_msg"))
      .def("MergeFrom", edit_from<&Place::merge_from>, nb::arg("other_msg"))
      .def("_clear_and_merge_from", edit_from<&Place::clear_and_merge_from>)
      .def("Clear", [](MessageObject& self) { self.clear(nullptr); })
      .def("SetInParent", [](MessageObject& self) { self.present(); })
      .def("DiscardUnknownFields", [](MessageObject& self) {
        walk_mutable<Message>(self.present(), [](Message& each) { each.clear_unknown_fields(); });
      });

  module.def("accessors", accessors);
  module.def("use_class", [](std::string_view type_name, nb::handle subclass) {
    use_class(type_named(type_name), subclass);
  });
}

}  // namespace onnxwire::python
