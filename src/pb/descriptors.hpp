// The schema's tables in the form of libprotobuf's descriptors.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "pb/access.hpp"

namespace onnxwire::detail::pb {

/// Those of one Family, whose namespace is their package. They are never freed.
struct Descriptors {
  explicit Descriptors(const Family& family);

  static const Descriptors& of(const Family& family);

  google::protobuf::Descriptor messages[message_count];
  std::unique_ptr<MessageLite> defaults[message_count];
  std::map<std::string_view, google::protobuf::EnumDescriptor> enums;

 private:
  static void name(Named& named, const std::string& scope, std::string_view path);
  const google::protobuf::EnumDescriptor* add_enum(const EnumDescriptor& type);
  void describe_field(google::protobuf::FieldDescriptor& result, const FieldDescriptor& field);

  std::string package_;
};

}  // namespace onnxwire::detail::pb
