#include "onnxwire/helper/attribute.hpp"

namespace onnxwire {

const FieldDescriptor* attribute_field(AttributeProto::AttributeType type) noexcept {
  std::string_view name;
  detail::any_attribute_fields([&](auto fields) {
    using Fields = decltype(fields);
    if (type == Fields::single_type) name = Fields::single_name;
    if (type == Fields::list_type) name = Fields::list_name;
    return !name.empty();
  });
  return AttributeProto::descriptor().find_field(name);
}

}  // namespace onnxwire
