// The library's tables, from which the package makes its classes and helpers.
#include <nanobind/stl/string_view.h>

#include "bindings.hpp"
#include "errors.hpp"
#include "onnxwire/element.hpp"
#include "onnxwire/helper/attribute.hpp"
#include "onnxwire/helper/dtype.hpp"
#include "onnxwire/schema.hpp"
#include "onnxwire/version.hpp"

namespace onnxwire::python {
namespace {

/// The name of the class that its values have.
std::string_view class_name_of(const FieldDescriptor& field) {
  switch (field.type) {
    case FieldType::float32:
    case FieldType::float64:
      return "float";
    case FieldType::string:
      return "str";
    case FieldType::bytes:
      return "bytes";
    case FieldType::message:
      return field.message_type->name;
    default:
      return "int";
  }
}

nb::dict message_types() {
  nb::dict types;
  for (const Descriptor& type : all_descriptors()) {
    nb::list fields;
    for (const FieldDescriptor& field : type.fields)
      fields.append(nb::make_tuple(field.name, field.number, field.repeated, class_name_of(field)));
    types[nb::cast(type.name)] = fields;
  }
  return types;
}

nb::dict enum_types() {
  nb::dict types;
  for (const EnumDescriptor& type :
       {enum_descriptor<AttributeProto::AttributeType>(), enum_descriptor<TensorProto::DataType>(),
        enum_descriptor<TensorProto::DataLocation>(), enum_descriptor<SequenceProto::DataType>(),
        enum_descriptor<OptionalProto::DataType>(), enum_descriptor<Version>(),
        enum_descriptor<OperatorStatus>()}) {
    nb::dict values;
    for (const EnumValue& value : type.values) values[nb::cast(value.name)] = value.number;
    types[nb::cast(type.name)] = values;
  }
  return types;
}

nb::dict element_types() {
  nb::dict types;
  for (const TensorProto::DataType type : get_all_tensor_dtypes()) {
    types[nb::int_(static_cast<int>(type))] = nb::make_tuple(
        tensor_dtype_to_np_dtype(type), element_bits(type), tensor_dtype_to_field(type),
        static_cast<int>(tensor_dtype_to_storage_tensor_dtype(type)));
  }
  return types;
}

nb::dict attribute_fields() {
  nb::dict fields;
  for (const EnumValue& type : enum_descriptor<AttributeProto::AttributeType>().values) {
    const auto* field = attribute_field(AttributeProto::AttributeType(type.number));
    if (field != nullptr) fields[nb::int_(type.number)] = field->name;
  }
  return fields;
}

}  // namespace

void bind_schema(nb::module_& module) {
  module.attr("version") = library_version;
  module.def("message_types", message_types);
  module.def("enum_types", enum_types);
  module.def("element_types", element_types);
  module.def("attribute_fields", attribute_fields);
  module.def("element_type_named",
             [](std::string_view name) -> int { return np_dtype_to_tensor_dtype(name); });
}

}  // namespace onnxwire::python
