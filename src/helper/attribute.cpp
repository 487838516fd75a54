#include "onnxwire/helper/attribute.hpp"

#include "message/slots.hpp"

namespace onnxwire {
namespace detail {
namespace {

template <class T>
SlotList slots_for_items(std::initializer_list<Item<T>> items) {
  SlotList slots;
  for (const Item<T>& item : items) slots.add(item.value);
  return slots;
}

/// Sets or appends to the field that the attribute's type names.
void store_attribute_value(AttributeProto& attribute, Slot value) {
  const FieldDescriptor& field = *attribute_field(attribute.type());
  if (is_text(field.type)) {
    value = Storage::store_text(attribute, text_in(value));
  } else if (field.type == FieldType::message) {
    value = Storage::store_copy(attribute, *address_in<Message>(value));
  }
  if (!field.repeated) return Storage::set(attribute, field.number, value);
  const std::size_t size = count_in(slot_of(attribute, field));
  store_element(field.type, Storage::insert(attribute, field.number, size, 1), 0, value);
}

}  // namespace

Item<AttributeProto>::Item(std::string_view name, const AttributeArgument& argument)
    : value(make_attribute(name, argument)) {}
Item<AttributeProto>::Item(const AttributeProto& attribute) : value(attribute.clone()) {}
Item<AttributeProto>::Item(const Document<AttributeProto>& attribute) : Item(*attribute) {}

}  // namespace detail

AttributeArgument::AttributeArgument(std::initializer_list<detail::Number> numbers)
    : type_(AttributeProto::INTS) {
  for (const detail::Number& number : numbers) {
    if (number.type == TensorProto::DOUBLE) type_ = AttributeProto::FLOATS;
  }
  for (const detail::Number& number : numbers) {
    if (type_ == AttributeProto::FLOATS) {
      values_.add(static_cast<float>(number.real()));
    } else {
      values_.add(detail::number_in<std::int64_t>(number.bits));
    }
  }
}

AttributeArgument::AttributeArgument(Braces<std::string_view> strings)
    : type_(AttributeProto::STRINGS), values_(detail::slots_for_items(strings)) {}
AttributeArgument::AttributeArgument(Braces<TensorProto> tensors)
    : type_(AttributeProto::TENSORS), values_(detail::slots_for_items(tensors)) {}
AttributeArgument::AttributeArgument(Braces<SparseTensorProto> sparse_tensors)
    : type_(AttributeProto::SPARSE_TENSORS), values_(detail::slots_for_items(sparse_tensors)) {}
AttributeArgument::AttributeArgument(Braces<GraphProto> graphs)
    : type_(AttributeProto::GRAPHS), values_(detail::slots_for_items(graphs)) {}
AttributeArgument::AttributeArgument(Braces<TypeProto> types)
    : type_(AttributeProto::TYPE_PROTOS), values_(detail::slots_for_items(types)) {}

Document<AttributeProto> make_attribute(std::string_view name, const AttributeArgument& value,
                                        std::string_view doc_string) {
  Document<AttributeProto> attribute;
  attribute->set_name(name);
  attribute->set_type(value.type_);
  for (const detail::Slot slot : value.values_) detail::store_attribute_value(*attribute, slot);
  if (!doc_string.empty()) attribute->set_doc_string(doc_string);
  return attribute;
}

Document<AttributeProto> make_attribute_ref(std::string_view name,
                                            AttributeProto::AttributeType type,
                                            const AttributeRefOptions& options) {
  Document<AttributeProto> attribute;
  attribute->set_name(name);
  attribute->set_type(type);
  attribute->set_ref_attr_name(options.ref_attr_name.empty() ? name : options.ref_attr_name);
  if (!options.doc_string.empty()) attribute->set_doc_string(options.doc_string);
  return attribute;
}

}  // namespace onnxwire
