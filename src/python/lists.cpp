// `_core.Repeated`: what must be quick, or all at once, in a repeated field. _repeated.py has the
// rest.
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "bindings.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

std::size_t size_in(const ListObject& list, const Message& message) {
  return take(field_size(message, list.field()));
}

std::size_t list_size(ListObject& list) { return size_in(list, list.read()); }

nb::object element_at(const ListObject& list, const Message& message, std::size_t position) {
  return value_object(list, *list.field(), take(get_field(message, list.field(), position)));
}

/// A negative index counts from the end.
std::size_t position_in(const ListObject& list, const Message& message, Py_ssize_t index) {
  const auto count = static_cast<Py_ssize_t>(size_in(list, message));
  if (index < -count || index >= count) raise(PyExc_IndexError, "list index out of range");
  return static_cast<std::size_t>(index < 0 ? index + count : index);
}

/// Like a list's, it goes by position, and so is safe whatever is edited meanwhile.
struct ListIterator {
  nb::object kept;
  ListObject* list;
  std::size_t next = 0;
};

/// A slot, as ending a loop by a C++ exception costs more than the whole of a short one.
PyObject* next_element(PyObject* self) noexcept {
  return guard<PyObject*>(nullptr, [&]() -> PyObject* {
    if (!nb::inst_ready(self)) return nullptr;
    ListIterator& iterator = *nb::inst_ptr<ListIterator>(self);
    const Message& message = iterator.list->read();
    if (iterator.next >= size_in(*iterator.list, message)) return nullptr;
    return element_at(*iterator.list, message, iterator.next++).release().ptr();
  });
}

Py_ssize_t index_in(nb::handle key) {
  const Py_ssize_t index = PyNumber_AsSsize_t(key.ptr(), PyExc_IndexError);
  if (index == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
  return index;
}

nb::object get_item(ListObject& self, nb::handle key) {
  const auto element = [&](Py_ssize_t index) {
    const Message& message = self.read();
    return element_at(self, message, position_in(self, message, index));
  };
  if (!PySlice_Check(key.ptr())) return element(index_in(key));
  const auto [start, stop, step, count] = nb::borrow<nb::slice>(key).compute(list_size(self));
  nb::list elements;
  for (Py_ssize_t i = 0; i < static_cast<Py_ssize_t>(count); ++i)
    elements.append(element(start + i * step));
  return elements;
}

void replace(ListObject& self, nb::handle key, nb::handle object) {
  const Py_ssize_t index = index_in(key);
  const Given given(*self.field(), object);
  self.edit(given.source(self), [&](Message& message) {
    take(set_field(message, self.field(), given.value(), position_in(self, message, index)));
  });
}

void append(ListObject& self, nb::handle object) {
  const Given given(*self.field(), object);
  self.edit(given.source(self),
            [&](Message& message) { take(add_to_field(message, self.field(), given.value())); });
}

void reverse(Message& message, const FieldDescriptor* field, std::size_t first, std::size_t end) {
  for (; first + 1 < end; ++first, --end) take(swap_in_field(message, field, first, end - 1));
}

/// Inserts all or none, in linear time.
void insert_all(Message& message, const FieldDescriptor* field, std::size_t position,
                const std::vector<Given>& values) {
  if (values.size() == 1)
    return take(insert_into_field(message, field, values[0].value(), position));
  const std::size_t size = take(field_size(message, field));
  for (std::size_t added = 0; added < values.size(); ++added) {
    const Result<void> done = add_to_field(message, field, values[added].value());
    if (done) continue;
    take(remove_from_field(message, field, size, added));
    raise(done.error());
  }
  if (position == size || values.empty()) return;
  reverse(message, field, position, size);
  reverse(message, field, size, size + values.size());
  reverse(message, field, position, size + values.size());
}

/// `self[first:end] = objects`, where neither is negative.
void splice(ListObject& self, std::size_t first, std::size_t end, const nb::tuple& objects) {
  std::vector<Given> values;
  values.reserve(objects.size());
  for (const nb::handle object : objects) values.emplace_back(*self.field(), object);
  const auto is_busy = [&](const Given& given) { return !given.source(self).tree()->can_read(); };
  while (true) {
    wait_to_edit(*self.tree(), *self.tree());
    const auto busy = std::find_if(values.begin(), values.end(), is_busy);
    if (busy == values.end()) break;
    pause_for(*busy->source(self).tree());
  }
  self.edit(self, [&](Message& message) {
    first = std::min(first, size_in(self, message));
    end = std::clamp(end, first, size_in(self, message));
    insert_all(message, self.field(), end, values);
    take(remove_from_field(message, self.field(), first, end - first));
  });
}

/// Keeps the elements at these positions, in this order. No message is copied.
void select(ListObject& self, const std::vector<std::size_t>& positions) {
  self.edit(self, [&](Message& message) {
    const std::size_t size = size_in(self, message);
    std::vector<std::size_t> targets(size, size);
    for (std::size_t target = 0; target < positions.size(); ++target) {
      if (positions[target] >= size || std::exchange(targets[positions[target]], target) != size)
        raise(PyExc_ValueError, "the list changed while it was being reordered");
    }
    for (std::size_t at = 0; at < size; ++at) {
      while (targets[at] != at && targets[at] != size) {
        take(swap_in_field(message, self.field(), at, targets[at]));
        std::swap(targets[at], targets[targets[at]]);
      }
    }
    take(remove_from_field(message, self.field(), positions.size(), size - positions.size()));
  });
}

const Descriptor& element_type(const ListObject& self) {
  if (self.field()->type != FieldType::message)
    raise(PyExc_AttributeError, "only a list of messages has add; use append");
  return *self.field()->message_type;
}

/// Appends a copy of `contents`, or an empty message for None, and returns it.
nb::object add_message(ListObject& self, nb::handle contents) {
  if (contents.is_none()) {
    take(add_submessage(self.present(), self.field()));
  } else {
    append(self, contents);
  }
  const Message& message = self.read();
  return element_at(self, message, position_in(self, message, -1));
}

}  // namespace

void bind_lists(nb::module_& module) {
  const PyType_Slot iterator_slots[] = {{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                                        {Py_tp_iternext, reinterpret_cast<void*>(next_element)},
                                        {0, nullptr}};
  const nb::class_<ListIterator> iterator(module, "_Iterator", nb::type_slots(iterator_slots),
                                          nb::is_final());

  nb::class_<ListObject>(module, "Repeated", nb::is_generic())
      .def("__len__", list_size)
      .def("__getitem__", get_item, nb::arg().none())
      .def("__iter__",
           [](nb::pointer_and_handle<ListObject> self) {
             return ListIterator{nb::borrow(self.h), self.p};
           })
      .def("append", append, nb::arg("value").none())
      .def("_replace", replace, nb::arg(), nb::arg().none())
      .def("_splice", splice)
      .def("_select", select)
      .def("_element_class", [](const ListObject& self) { return class_of(element_type(self)); })
      .def("_add", add_message, nb::arg().none());
  module.def("use_list_class", use_list_class);
}

}  // namespace onnxwire::python
