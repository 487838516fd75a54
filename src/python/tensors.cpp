// The elements of tensors: as buffers for numpy, and as DLPack.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "new_weights.hpp"
#include "onnxwire/dlpack.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/references.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "onnxwire/walk.hpp"
#include "snapshots.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

/// Bytes that nothing else uses. PyTorch and `ufunc.at` write even to a read-only array.
struct ArrayBytes {
  std::shared_ptr<char> data;
  std::size_t size = 0;
};

/// `fresh` must not be shared.
ArrayBytes taking_over(Bytes fresh) {
  const auto owner = std::make_shared<Bytes>(std::move(fresh));
  return {{owner, const_cast<char*>(owner->data())}, owner->size()};
}

ArrayBytes copy_of(std::string_view shared) { return taking_over({shared.data(), shared.size()}); }

/// Nothing if they would have to be copied.
std::optional<ArrayBytes> mapping_of(std::string_view shared) {
  std::shared_ptr<char> mapped = map_privately(shared);
  if (mapped == nullptr) return std::nullopt;
  return ArrayBytes{std::move(mapped), shared.size()};
}

int export_buffer(PyObject* self, Py_buffer* view, int flags) noexcept {
  const ArrayBytes none;
  const ArrayBytes& bytes = nb::inst_ready(self) ? *nb::inst_ptr<ArrayBytes>(self) : none;
  constexpr int read_only = 1;
  return PyBuffer_FillInfo(view, self, bytes.data.get(), static_cast<Py_ssize_t>(bytes.size),
                           read_only, flags);
}

/// A read-only memoryview that keeps the bytes alive.
nb::object view_of(ArrayBytes bytes) {
  return own(PyMemoryView_FromObject(nb::cast(std::move(bytes)).ptr()));
}

template <class Element>
Result<ArrayBytes> widened(const TensorView& view) {
  ONNXWIRE_TRY_VALUE(std::vector<Element> && values, view.to_vector<Element>());
  return taking_over(Bytes(std::move(values)));
}

/// Those narrower than a byte come as float or int8, in the machine's order.
Result<ArrayBytes> copy_of_elements(const TensorView& view) {
  if (element_bits(view.data_type()) % 8 != 0) {
    return element_kind(view.data_type()) == ElementKind::floating ? widened<float>(view)
                                                                   : widened<std::int8_t>(view);
  }
  if (view.bytes()) return copy_of(*view.bytes());
  ONNXWIRE_TRY_VALUE(Bytes && decoded, view.share_bytes());
  return taking_over(std::move(decoded));
}

/// Raises unless the data suits the shape and type.
std::vector<std::int64_t> checked_dims(MessageObject& source) {
  const TensorView view = take(view_tensor(source.read_as<TensorProto>()));
  return {view.dims().begin(), view.dims().end()};
}

nb::object tensor_elements(MessageObject& source) {
  Hold hold(source.tree(), Hold::To::read);
  const TensorView view = take(view_tensor(source.read_as<TensorProto>()));
  if (view.bytes() && element_bits(view.data_type()) % 8 == 0) {
    if (std::optional<ArrayBytes> mapped = mapping_of(*view.bytes()))
      return view_of(*std::move(mapped));
  }
  return view_of(
      take(call_for_size(view.byte_size(), [hold = std::move(hold), view](const Stop& /*stop*/) {
        return copy_of_elements(view);
      })));
}

/// Makes the elements of `source` the `raw_data` of `target`, without a copy. If that was external,
/// a save gives it a new data file.
void take_data(MessageObject& target, MessageObject& source) {
  const Bytes bytes = take(take(view_tensor(source.read_as<TensorProto>())).share_bytes());
  take(set_tensor_bytes(target.open_as<TensorProto>(), bytes));
}

/// At any depth. With `only_external`, the others are left out.
nb::list tensors_in(MessageObject& root, bool only_external) {
  std::vector<const TensorProto*> found;
  walk<TensorProto>(root.read(), [&](const TensorProto& tensor) {
    if (!only_external || is_external(tensor)) found.push_back(&tensor);
  });
  nb::list tensors;
  for (const TensorProto* tensor : found)
    tensors.append(root.object_for(*tensor, TensorProto::descriptor()));
  return tensors;
}

/// The bytes of an array of `type`, which is a number of 8 bits or more.
Elements elements_in(const Bytes& bytes, std::int32_t type) {
  const auto width = static_cast<std::size_t>(element_bits(type) / 8);
  if (width == 0) raise(PyExc_TypeError, "the values must be numbers");
  return {static_cast<TensorProto::DataType>(type), bytes.data(), bytes.size() / width};
}

/// `heading` has the name, type and shape.
nb::object tensor_of_values(MessageObject& heading, nb::handle array, std::int32_t array_type) {
  const Bytes bytes = copy_of_buffer(array);
  auto make = [empty = Document<TensorProto>(heading.read_as<TensorProto>().clone()), bytes,
               values = elements_in(bytes, array_type)](const Stop& /*stop*/) {
    return make_tensor(empty->name(), empty->data_type(), empty->dims(), values);
  };
  return object_for(take(call_for_size(bytes.size(), std::move(make))));
}

nb::object packed(std::int32_t data_type, nb::handle array, std::int32_t array_type) {
  const Bytes bytes = copy_of_buffer(array);
  const auto pack = [data_type, bytes, values = elements_in(bytes, array_type)](const Stop&) {
    return encode_elements(data_type, values, Overflow::standard);
  };
  return view_of(taking_over(take(call_for_size(bytes.size(), pack))));
}

/// A borrower renames the capsule, and from then on owns the loan.
template <class Form, const char* Name>
nb::object capsule_of(Form* loan) {
  const auto end_unless_taken = [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Name) == 0) return;
    auto* unused = static_cast<Form*>(PyCapsule_GetPointer(capsule, Name));
    unused->deleter(unused);
  };
  PyObject* capsule = PyCapsule_New(loan, Name, end_unless_taken);
  if (capsule == nullptr) loan->deleter(loan);
  return own(capsule);
}

constexpr char unversioned_name[] = "dltensor";
constexpr char versioned_name[] = "dltensor_versioned";

/// A loan of elements that nothing else uses, in both forms. The borrower gets one of them.
struct PrivateLoan {
  std::unique_ptr<dlpack::Versioned, void (*)(dlpack::Versioned*)> original;  // Has the shape.
  ArrayBytes elements = {};  // Empty if the original has a copy already.
  dlpack::Versioned versioned = {};
  dlpack::Unversioned unversioned = {};
};

template <class Form>
void end_loan(Form* form) {
  delete static_cast<PrivateLoan*>(form->context);
}

Result<std::unique_ptr<PrivateLoan>> lend_privately(const TensorProto& tensor, dlpack::Copy copy) {
  constexpr std::uint64_t copied_flag = 2;
  ONNXWIRE_TRY_VALUE(const dlpack::Loan forms, dlpack::lend(tensor, copy));
  auto loan =
      std::make_unique<PrivateLoan>(PrivateLoan{{forms.versioned, forms.versioned->deleter}});
  dlpack::Array array = loan->original->array;
  std::uint64_t flags = loan->original->flags;
  if ((flags & copied_flag) == 0 && array.data != nullptr) {
    ONNXWIRE_TRY_VALUE(const std::uint64_t size, byte_size(tensor));
    const std::string_view shared(static_cast<char*>(array.data), static_cast<std::size_t>(size));
    const std::optional<ArrayBytes> mapped = mapping_of(shared);
    // A model of up to that size is read, and a script must not fail because its model is small.
    if (!mapped && copy == dlpack::Copy::never && size > MappedFiles::most_read) {
      return Error(ErrorCode::invalid_argument,
                   "the elements are not in a mapped file, so they would have to be copied");
    }
    loan->elements = mapped ? *mapped : copy_of(shared);
    array.data = loan->elements.data.get();
    if (!mapped) flags |= copied_flag;
  }
  loan->unversioned = {array, loan.get(), end_loan};
  loan->versioned = {
      loan->original->major, loan->original->minor, loan.get(), end_loan, flags, array};
  return loan;
}

nb::object lend(MessageObject& source, bool is_versioned, std::optional<bool> copies) {
  using dlpack::Copy;
  const Copy copy = !copies ? Copy::if_needed : *copies ? Copy::always : Copy::never;
  Hold hold(source.tree(), Hold::To::read);
  const auto& tensor = source.read_as<TensorProto>();
  auto borrow = [hold = std::move(hold), &tensor, copy](const Stop& /*stop*/) {
    return lend_privately(tensor, copy);
  };
  auto made = call_for_size(byte_size(tensor).value_or(0), std::move(borrow));
  if (!made && made.error().code() == ErrorCode::invalid_argument)
    raise(PyExc_BufferError, in_python(made.error()));
  PrivateLoan* const loan = take(std::move(made)).release();
  return is_versioned ? capsule_of<dlpack::Versioned, versioned_name>(&loan->versioned)
                      : capsule_of<dlpack::Unversioned, unversioned_name>(&loan->unversioned);
}

}  // namespace

void bind_tensors(nb::module_& module) {
  const PyType_Slot buffer_slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(export_buffer)},
                                      {0, nullptr}};
  const nb::class_<ArrayBytes> buffer(module, "_Buffer", nb::type_slots(buffer_slots),
                                      nb::is_final());

  module.def("checked_dims", checked_dims);
  module.def("data_folder", [](MessageObject& tensor) {
    return bytes_object(data_folder_of(tensor.read_as<TensorProto>()));
  });
  module.def("common_data_folder", [](MessageObject& message) {
    std::set<std::string> folders;
    walk<TensorProto>(message.read(), [&](const TensorProto& tensor) {
      if (is_external(tensor)) folders.insert(data_folder_of(tensor));
    });
    return bytes_object(folders.size() == 1 ? *folders.begin() : "");
  });
  module.def("tensor_elements", tensor_elements);
  module.def("tensor_of_values", tensor_of_values);
  module.def("pack", packed);
  module.def("set_tensor_bytes", [](MessageObject& tensor, nb::handle source) {
    const Bytes bytes = copy_of_weight(source);
    take(set_tensor_bytes(tensor.open_as<TensorProto>(), bytes));
  });
  module.def("take_data", take_data);
  module.def("position_in_file", [](MessageObject& tensor) -> nb::object {
    const auto bytes = take(view_tensor(tensor.read_as<TensorProto>())).bytes();
    const std::optional<FilePosition> found = position_in_mapped_file(bytes.value_or(""));
    if (!found) return nb::none();
    return nb::make_tuple(bytes_object(found->path), found->offset);
  });
  module.def("raw_data_size",
             [](MessageObject& tensor) { return tensor.read_as<TensorProto>().raw_data().size(); });
  module.def("byte_size", [](MessageObject& tensor) {
    return byte_size(tensor.read_as<TensorProto>()).value_or(0);
  });
  module.def("tensors_in", tensors_in);
  module.def("lend", lend, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace onnxwire::python
