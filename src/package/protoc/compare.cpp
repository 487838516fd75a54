#include "compare.hpp"

#include <algorithm>

#include "onnxwire/schema.hpp"

namespace onnxwire::protoc {
namespace {

/// Releases 1.0 to 1.9 declared some of these. Code that does not name them needs none of them.
bool was_withdrawn(std::string_view name) {
  return name == "FunctionProto.since_version" || name == "FunctionProto.status" ||
         name == "OperatorProto.OperatorStatus" || name == "DenotationConstProto" ||
         name == "TypeDenotationConstProto";
}

const Descriptor* message_named(std::string_view name) {
  for (const Descriptor& type : all_descriptors()) {
    if (type.name == name) return &type;
  }
  return nullptr;
}

const EnumDescriptor* enum_named(std::string_view name) {
  // No field has one of these as its type.
  for (const EnumDescriptor* type :
       {&enum_descriptor<Version>(), &enum_descriptor<TensorProto::DataType>(),
        &enum_descriptor<SequenceProto::DataType>(), &enum_descriptor<OptionalProto::DataType>()}) {
    if (type->name == name) return type;
  }
  for (const Descriptor& type : all_descriptors()) {
    for (const FieldDescriptor& field : type.fields) {
      if (field.enum_type != nullptr && field.enum_type->name == name) return field.enum_type;
    }
  }
  return nullptr;
}

std::string_view type_in_proto(const FieldDescriptor& field) {
  switch (field.type) {
    case FieldType::int32:
      return "int32";
    case FieldType::int64:
      return "int64";
    case FieldType::uint64:
      return "uint64";
    case FieldType::float32:
      return "float";
    case FieldType::float64:
      return "double";
    case FieldType::string:
      return "string";
    case FieldType::bytes:
      return "bytes";
    case FieldType::enumeration:
      return field.enum_type->name;
    case FieldType::message:
      break;
  }
  return field.message_type->name;
}

bool can_be_packed(const FieldDescriptor& field) {
  return field.repeated && field.type != FieldType::string && field.type != FieldType::bytes &&
         field.type != FieldType::message;
}

class Comparer {
 public:
  explicit Comparer(const ProtoFile& file) : file_(file) {}

  Comparison compare() {
    if (std::none_of(file_.messages.begin(), file_.messages.end(),
                     [](const DeclaredMessage& message) { return message_named(message.name); })) {
      result_.faults.emplace_back("it declares none of ONNX's messages");
      return result_;
    }
    for (const DeclaredMessage& message : file_.messages) compare(message);
    for (const DeclaredEnum& declared : file_.enums) compare(declared);
    return result_;
  }

 private:
  void lacks(std::size_t line, const std::string& kind, const std::string& name) {
    if (was_withdrawn(name)) {
      result_.left_out.push_back(name);
    } else {
      result_.faults.push_back(at_line(line, "onnxwire has no " + kind + " " + name));
    }
  }

  void expect(std::size_t line, const std::string& name, std::string_view theirs,
              std::string_view ours) {
    if (theirs == ours) return;
    result_.faults.push_back(at_line(line, name + " is " + std::string(theirs) + " here, but " +
                                               std::string(ours) + " in ONNX"));
  }

  void expect_number(std::size_t line, const std::string& name, std::int64_t theirs, int ours) {
    expect(line, name, "number " + std::to_string(theirs), "number " + std::to_string(ours));
  }

  /// Whether `written` can refer to the type `name`, with any number of its scopes.
  bool refers_to(const std::string& written, std::string_view name) const {
    const std::string whole =
        (file_.package.empty() ? "." : "." + file_.package + ".") + std::string(name);
    return written.starts_with('.') ? whole == written : whole.ends_with("." + written);
  }

  /// Early releases gave a few fields narrower types, which are written as the same bytes.
  bool is_former_type(const std::string& name, const std::string& written) const {
    if (name == "OperatorSetProto.ir_version") return written == "int32";
    return (name == "TensorProto.data_type" || name == "TypeProto.Tensor.elem_type" ||
            name == "TypeProto.SparseTensor.elem_type" || name == "TypeProto.Map.key_type") &&
           refers_to(written, "TensorProto.DataType");
  }

  void compare(const std::string& name, const DeclaredField& theirs, const FieldDescriptor& ours) {
    const std::size_t line = theirs.line;
    expect_number(line, name, theirs.number, ours.number);
    if (!refers_to(theirs.type, type_in_proto(ours)) && !is_former_type(name, theirs.type)) {
      expect(line, name, theirs.type, type_in_proto(ours));
    }

    // In proto3 `optional` adds presence, which ONNX's fields do not have there.
    const bool plain = theirs.label.empty() || (theirs.label == "optional" && !file_.proto3);
    const std::string singular = file_.proto3 ? "unlabelled" : "optional";
    expect(line, name, plain ? singular : theirs.label, ours.repeated ? "repeated" : singular);

    const auto oneof = [](std::string_view of) {
      return of.empty() ? "in no oneof" : "in the oneof " + std::string(of);
    };
    expect(line, name, oneof(theirs.oneof), oneof(ours.oneof));

    if (can_be_packed(ours) && theirs.label == "repeated") {
      const auto packing = [](bool packed) { return packed ? "packed" : "not packed"; };
      expect(line, name, packing(theirs.packed.value_or(file_.proto3)),
             packing(ours.packed || file_.proto3));
    }
    if (theirs.has_default) expect(line, name, "given a default", "without one");
  }

  void compare(const DeclaredMessage& theirs) {
    const Descriptor* ours = message_named(theirs.name);
    if (ours == nullptr) return lacks(theirs.line, "message", theirs.name);
    for (const DeclaredField& field : theirs.fields) {
      const std::string name = theirs.name + "." + field.name;
      if (const FieldDescriptor* known = ours->find_field(field.name)) {
        compare(name, field, *known);
      } else {
        lacks(field.line, "field", name);
      }
    }
  }

  void compare(const DeclaredEnum& theirs) {
    const EnumDescriptor* ours = enum_named(theirs.name);
    if (ours == nullptr) return lacks(theirs.line, "enum", theirs.name);
    for (const DeclaredValue& value : theirs.values) {
      const std::string name = theirs.name + "." + value.name;
      const std::optional<int> number = ours->number_of(value.name);
      if (!number) {
        lacks(value.line, "enum value", name);
      } else if (name == "Version.IR_VERSION" && value.number > 0 && value.number <= *number) {
        result_.ir_version = value.number;
      } else {
        expect_number(value.line, name, value.number, *number);
      }
    }
  }

  const ProtoFile& file_;
  Comparison result_;
};

}  // namespace

Comparison compare_with_schema(const ProtoFile& file) { return Comparer(file).compare(); }

}  // namespace onnxwire::protoc
