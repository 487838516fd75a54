// The elements of tensors: as buffers for numpy, and as DLPack.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>
#include <vector>

#include "bindings.hpp"
#include "long_call.hpp"
#include "onnxwire/detail/dlpack.hpp"
#include "onnxwire/detail/references.hpp"
#include "onnxwire/detail/try.hpp"
#include "onnxwire/external_data.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/tensor_view.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

namespace dlpack = detail::dlpack;

int export_buffer(PyObject* self, Py_buffer* view, int flags) noexcept {
  const Bytes none;
  const Bytes& bytes = nb::inst_ready(self) ? *nb::inst_ptr<Bytes>(self) : none;
  constexpr int read_only = 1;
  return PyBuffer_FillInfo(view, self, const_cast<char*>(bytes.data()), std::ssize(bytes),
                           read_only, flags);
}

/// A read-only memoryview that keeps the bytes alive.
nb::object view_of(Bytes bytes) {
  return own(PyMemoryView_FromObject(nb::cast(std::move(bytes)).ptr()));
}

template <class Element>
Result<Bytes> widened(const TensorView& view) {
  ONNXWIRE_TRY_VALUE(std::vector<Element> && values, view.to_vector<Element>());
  return Bytes(std::move(values));
}

/// Those narrower than a byte come as float or int8, in the machine's order.
Result<Bytes> elements_of(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const TensorView& view, view_tensor(tensor));
  if (element_bits(view.data_type()) % 8 == 0) return view.share_bytes();
  return element_kind(view.data_type()) == ElementKind::floating ? widened<float>(view)
                                                                 : widened<std::int8_t>(view);
}

/// Raises unless the data suits the shape and type.
std::vector<std::int64_t> checked_dims(MessageObject& source) {
  const TensorView view = take(view_tensor(source.read_as<TensorProto>()));
  return {view.dims().begin(), view.dims().end()};
}

nb::object tensor_elements(MessageObject& source) {
  Lease lease(source.tree(), Lease::To::read);
  const auto& tensor = source.read_as<TensorProto>();
  const bool is_shared =
      (tensor.has_raw_data() || is_external(tensor)) && element_bits(tensor.data_type()) % 8 == 0;
  return view_of(take(call_for_size(
      is_shared ? 0 : byte_size(tensor).value_or(0),
      [lease = std::move(lease), &tensor](const Stop& /*stop*/) { return elements_of(tensor); })));
}

/// The bytes of an array of `type`, which is a number of 8 bits or more.
detail::Elements elements_in(const Bytes& bytes, std::int32_t type) {
  const auto width = static_cast<std::size_t>(element_bits(type) / 8);
  if (width == 0) raise(PyExc_TypeError, "the values must be numbers");
  return {static_cast<TensorProto::DataType>(type), bytes.data(), bytes.size() / width};
}

/// `heading` has the name, type and shape.
nb::object tensor_of_values(MessageObject& heading, nb::handle array, std::int32_t array_type) {
  const Bytes bytes = copy_of_buffer(array);
  auto make = [empty = Document<TensorProto>(heading.read_as<TensorProto>().clone()), bytes,
               values = elements_in(bytes, array_type)](const Stop& /*stop*/) {
    return detail::tensor_of_elements({empty->name(), empty->data_type(), empty->dims()}, values);
  };
  return object_for(take(call_for_size(bytes.size(), std::move(make))));
}

nb::object packed(std::int32_t data_type, nb::handle array, std::int32_t array_type) {
  const Bytes bytes = copy_of_buffer(array);
  const auto pack = [data_type, bytes, values = elements_in(bytes, array_type)](const Stop&) {
    return detail::encode_elements(data_type, values, Overflow::standard);
  };
  return view_of(take(call_for_size(bytes.size(), pack)));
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

/// It ends by itself if its caller has been interrupted.
struct UnclaimedLoan {
  dlpack::Unversioned* unversioned;
  std::unique_ptr<dlpack::Versioned, void (*)(dlpack::Versioned*)> versioned;
};

nb::object lend(MessageObject& source, bool is_versioned, std::optional<bool> copies) {
  using dlpack::Copy;
  const Copy copy = !copies ? Copy::if_needed : *copies ? Copy::always : Copy::never;
  Lease lease(source.tree(), Lease::To::read);
  const auto& tensor = source.read_as<TensorProto>();
  auto borrow = [lease = std::move(lease), &tensor, copy](const Stop&) -> Result<UnclaimedLoan> {
    ONNXWIRE_TRY_VALUE(const dlpack::Loan forms, dlpack::lend(tensor, copy));
    return UnclaimedLoan{forms.unversioned, {forms.versioned, forms.versioned->deleter}};
  };
  Result<UnclaimedLoan> loan = call_for_size(byte_size(tensor).value_or(0), std::move(borrow));
  if (!loan && loan.error().code() == ErrorCode::invalid_argument)
    raise(PyExc_BufferError, loan.error().message());
  UnclaimedLoan claimed = take(std::move(loan));
  const dlpack::Loan forms = {claimed.unversioned, claimed.versioned.release()};
  return is_versioned ? capsule_of<dlpack::Versioned, versioned_name>(forms.versioned)
                      : capsule_of<dlpack::Unversioned, unversioned_name>(forms.unversioned);
}

}  // namespace

void bind_tensors(nb::module_& module) {
  const PyType_Slot buffer_slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(export_buffer)},
                                      {0, nullptr}};
  const nb::class_<Bytes> buffer(module, "_Buffer", nb::type_slots(buffer_slots), nb::is_final());

  module.def("checked_dims", checked_dims);
  module.def("data_folder", [](MessageObject& tensor) {
    return bytes_object(detail::data_folder_of(tensor.read_as<TensorProto>()));
  });
  module.def("tensor_elements", tensor_elements);
  module.def("tensor_of_values", tensor_of_values);
  module.def("pack", packed);
  module.def("set_tensor_bytes", [](MessageObject& tensor, nb::handle source) {
    const Bytes bytes = copy_of_buffer(source);
    take(set_tensor_bytes(tensor.open_as<TensorProto>(), bytes));
  });
  module.def("lend", lend, nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace onnxwire::python
