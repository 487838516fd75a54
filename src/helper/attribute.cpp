#include "onnxwire/helper/attribute.hpp"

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
  switch (attribute.type()) {
    case AttributeProto::FLOAT:
      return attribute.set_f(number_in<float>(value));
    case AttributeProto::INT:
      return attribute.set_i(number_in<std::int64_t>(value));
    case AttributeProto::STRING:
      return attribute.set_s(text_in(value));
    case AttributeProto::TENSOR:
      return attribute.mutable_t()->merge_from(*address_in<Message>(value));
    case AttributeProto::SPARSE_TENSOR:
      return attribute.mutable_sparse_tensor()->merge_from(*address_in<Message>(value));
    case AttributeProto::GRAPH:
      return attribute.mutable_g()->merge_from(*address_in<Message>(value));
    case AttributeProto::TYPE_PROTO:
      return attribute.mutable_tp()->merge_from(*address_in<Message>(value));
    case AttributeProto::FLOATS:
      return attribute.add_floats(number_in<float>(value));
    case AttributeProto::INTS:
      return attribute.add_ints(number_in<std::int64_t>(value));
    case AttributeProto::STRINGS:
      return attribute.add_strings(text_in(value));
    case AttributeProto::TENSORS:
      return attribute.add_tensors()->merge_from(*address_in<Message>(value));
    case AttributeProto::SPARSE_TENSORS:
      return attribute.add_sparse_tensors()->merge_from(*address_in<Message>(value));
    case AttributeProto::GRAPHS:
      return attribute.add_graphs()->merge_from(*address_in<Message>(value));
    case AttributeProto::TYPE_PROTOS:
      return attribute.add_type_protos()->merge_from(*address_in<Message>(value));
    case AttributeProto::UNDEFINED:
      return;
  }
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
