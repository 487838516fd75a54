// The schema as data. A descriptor lasts as long as the program, and a search that fails gives
// null.
#pragma once

#include <string>
#include <vector>

#include "../../onnxwire_pb/storage.h"
#include "stubs/common.h"

namespace onnxwire {
namespace detail {
namespace pb {

class Named {
 public:
  const std::string& name() const { return name_; }
  const std::string& full_name() const { return full_name_; }

 private:
  friend struct Descriptors;

  std::string name_;
  std::string full_name_;
};

const google::protobuf::Descriptor* describe(const Family& family, MessageId id);
/// `name` is such as "TensorProto.DataType".
const google::protobuf::EnumDescriptor* describe_enum(const Family& family, const char* name);

}  // namespace pb
}  // namespace detail
}  // namespace onnxwire

namespace google {
namespace protobuf {

class EnumValueDescriptor : public ::onnxwire::detail::pb::Named {
 public:
  int number() const { return number_; }
  int index() const { return number_; }  // Every enum of ONNX counts from zero.

 private:
  friend struct ::onnxwire::detail::pb::Descriptors;

  int number_ = 0;
};

class EnumDescriptor : public ::onnxwire::detail::pb::Named {
 public:
  int value_count() const { return static_cast<int>(values_.size()); }
  const EnumValueDescriptor* value(int index) const;
  const EnumValueDescriptor* FindValueByName(const std::string& name) const;
  const EnumValueDescriptor* FindValueByNumber(int number) const;

 private:
  friend struct ::onnxwire::detail::pb::Descriptors;

  std::vector<EnumValueDescriptor> values_;
};

class FieldDescriptor : public ::onnxwire::detail::pb::Named {
 public:
  // clang-format off
  enum Type {
    TYPE_DOUBLE = 1, TYPE_FLOAT, TYPE_INT64, TYPE_UINT64, TYPE_INT32, TYPE_FIXED64, TYPE_FIXED32,
    TYPE_BOOL, TYPE_STRING, TYPE_GROUP, TYPE_MESSAGE, TYPE_BYTES, TYPE_UINT32, TYPE_ENUM,
    TYPE_SFIXED32, TYPE_SFIXED64, TYPE_SINT32, TYPE_SINT64
  };
  enum CppType {
    CPPTYPE_INT32 = 1, CPPTYPE_INT64, CPPTYPE_UINT32, CPPTYPE_UINT64, CPPTYPE_DOUBLE, CPPTYPE_FLOAT,
    CPPTYPE_BOOL, CPPTYPE_ENUM, CPPTYPE_STRING, CPPTYPE_MESSAGE
  };
  // clang-format on
  enum Label { LABEL_OPTIONAL = 1, LABEL_REQUIRED, LABEL_REPEATED };

  int number() const { return number_; }
  int index() const { return index_; }
  Type type() const { return type_; }
  CppType cpp_type() const { return cpp_type_; }
  Label label() const { return repeated_ ? LABEL_REPEATED : LABEL_OPTIONAL; }
  bool is_repeated() const { return repeated_; }
  bool is_optional() const { return !repeated_; }
  bool is_required() const { return false; }
  bool is_packed() const { return packed_; }
  const Descriptor* containing_type() const { return containing_type_; }
  const Descriptor* message_type() const { return message_type_; }
  const EnumDescriptor* enum_type() const { return enum_type_; }

 private:
  friend struct ::onnxwire::detail::pb::Descriptors;

  int number_ = 0;
  int index_ = 0;
  Type type_ = TYPE_INT32;
  CppType cpp_type_ = CPPTYPE_INT32;
  bool repeated_ = false;
  bool packed_ = false;
  const Descriptor* containing_type_ = nullptr;
  const Descriptor* message_type_ = nullptr;
  const EnumDescriptor* enum_type_ = nullptr;
};

class Descriptor : public ::onnxwire::detail::pb::Named {
 public:
  int field_count() const { return static_cast<int>(fields_.size()); }
  /// By ascending number.
  const FieldDescriptor* field(int index) const;
  const FieldDescriptor* FindFieldByName(const std::string& name) const;
  const FieldDescriptor* FindFieldByNumber(int number) const;

 private:
  friend struct ::onnxwire::detail::pb::Descriptors;

  std::vector<FieldDescriptor> fields_;
};

}  // namespace protobuf
}  // namespace google
