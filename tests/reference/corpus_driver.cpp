// Does for many files at once what the Python comparisons need from the library.
//   corpus_driver schema                 prints every field and enum value
//   corpus_driver convert FROM TO        converts standard input between element types
//   corpus_driver rewrite|check|tensors  reads lines of "TYPE PATH", and prints JSON for each
#include <iostream>
#include <iterator>
#include <string>

#include "onnxwire/onnxwire.hpp"

namespace {

using namespace onnxwire;

void print_enum(const EnumDescriptor& type) {
  for (const EnumValue& value : type.values)
    std::cout << "enum " << type.name << ' ' << value.name << ' ' << value.number << '\n';
}

void print_schema() {
  constexpr const char* type_names[] = {"int32", "int64",  "uint64", "float",  "double",
                                        "enum",  "string", "bytes",  "message"};
  for (const Descriptor& type : all_descriptors()) {
    for (const FieldDescriptor& field : type.fields) {
      std::cout << "field " << type.name << ' ' << field.name << ' ' << field.number << ' '
                << (field.packed     ? "packed "
                    : field.repeated ? "repeated "
                                     : "optional ")
                << type_names[static_cast<int>(field.type)] << ' '
                << (field.message_type != nullptr ? field.message_type->name : "")
                << (field.enum_type != nullptr ? field.enum_type->name : "") << '/' << field.oneof
                << '\n';
    }
  }
  for (const EnumDescriptor& type :
       {enum_descriptor<Version>(), enum_descriptor<OperatorStatus>(),
        enum_descriptor<AttributeProto::AttributeType>(), enum_descriptor<TensorProto::DataType>(),
        enum_descriptor<TensorProto::DataLocation>(), enum_descriptor<SequenceProto::DataType>(),
        enum_descriptor<OptionalProto::DataType>()}) {
    print_enum(type);
  }
}

template <class T>
void convert_through(const TensorView& view, int to) {
  std::cout << encode_elements(to, view.to_vector<T>().value())->view();
}

void convert(int from, int to) {
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  Document<TensorProto> tensor;
  tensor->set_data_type(from);
  tensor->add_dims(static_cast<std::int64_t>(input.size()) * 8 / element_bits(from));
  tensor->set_raw_data(borrow(input));
  const TensorView view = view_tensor(*tensor).value();
  if (from == TensorProto::INT64 || to == TensorProto::INT64)
    return convert_through<std::int64_t>(view, to);
  if (from == TensorProto::DOUBLE || to == TensorProto::DOUBLE)
    return convert_through<double>(view, to);
  convert_through<float>(view, to);
}

std::string hex(std::string_view bytes) {
  std::string digits = "\"";
  for (const char c : bytes)
    digits.append({"0123456789abcdef"[c >> 4 & 15], "0123456789abcdef"[c & 15]});
  return digits + '"';
}

/// Each tensor as its strings, or as its raw bytes and its values as doubles.
void print_tensors(const Message& root) {
  const char* separator = "";
  std::cout << '[';
  walk<TensorProto>(root, [&](const TensorProto& tensor) {
    const TensorView view = view_tensor(tensor).value();
    std::cout << std::exchange(separator, ",") << '[';
    if (view.data_type() == TensorProto::STRING) {
      const char* comma = "";
      for (const auto text : view.to_vector<std::string_view>().value())
        std::cout << std::exchange(comma, ",") << hex(text);
    } else {
      std::string raw(view.byte_size(), '\0');
      view.copy_bytes(raw.data(), raw.size()).value();
      std::cout << hex(raw) << ',' << hex(Bytes(view.to_vector<double>().value()).view());
    }
    std::cout << ']';
  });
  std::cout << "]\n";
}

void report(std::string_view mode, const Message& root) {
  if (mode == "tensors") return print_tensors(root);
  if (mode == "rewrite") {
    std::cout << hex(serialize(root)->view()) << '\n';
    return;
  }
  std::string errors;
  for (const Finding& finding : check(static_cast<const ModelProto&>(root)).findings) {
    if (finding.severity == Severity::error)
      errors += finding.field_path + ": " + finding.message + "; ";
  }
  std::cout << quote_for_json(errors) << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "schema") {
    print_schema();
  } else if (mode == "convert" && argc == 4) {
    convert(std::stoi(argv[2]), std::stoi(argv[3]));
  } else {
    for (std::string name, path; std::cin >> name >> std::ws && std::getline(std::cin, path);) {
      for (const Descriptor& type : all_descriptors()) {
        if (type.name == name) report(mode, *load(type, path).value());
      }
    }
  }
}
