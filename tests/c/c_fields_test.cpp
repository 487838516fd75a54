#include "c/support.hpp"
#include "onnxwire/reflection.hpp"
#include "onnxwire/version.hpp"

namespace onnxwire::test {
namespace {

void copy_by_reflection(const onnxwire_message* from, onnxwire_message* to);

void copy_value(const onnxwire_message* from, onnxwire_message* to, const onnxwire_field& field,
                std::size_t index) {
  const auto copy = [&](auto value, auto get, auto set, auto add) {
    succeeds(get, from, field.name, index, &value);
    if (field.repeated) succeeds(add, to, field.name, value);
    succeeds(set, to, field.name, index, value);
  };
  switch (field.kind) {
    case ONNXWIRE_FIELD_INT:
      return copy(std::int64_t(), onnxwire_get_int, onnxwire_set_int, onnxwire_add_int);
    case ONNXWIRE_FIELD_UINT:
      return copy(std::uint64_t(), onnxwire_get_uint, onnxwire_set_uint, onnxwire_add_uint);
    case ONNXWIRE_FIELD_FLOAT:
      return copy(0.0, onnxwire_get_float, onnxwire_set_float, onnxwire_add_float);
    case ONNXWIRE_FIELD_STRING:
      return copy(onnxwire_string(), onnxwire_get_string, onnxwire_set_string, onnxwire_add_string);
    case ONNXWIRE_FIELD_MESSAGE:
      return copy_by_reflection(
          result_of<const onnxwire_message*>(onnxwire_get_message, from, field.name, index),
          field.repeated
              ? result_of<onnxwire_message*>(onnxwire_add_submessage, to, field.name)
              : result_of<onnxwire_message*>(onnxwire_mutable_submessage, to, field.name, index));
  }
}

void copy_by_reflection(const onnxwire_message* from, onnxwire_message* to) {
  for (std::size_t position = 0; position < onnxwire_field_count(from); ++position) {
    const auto field = result_of<onnxwire_field>(onnxwire_field_at, from, position);
    const auto size = result_of<std::size_t>(onnxwire_field_size, from, field.name);
    for (std::size_t index = 0; index < size; ++index) copy_value(from, to, field, index);
  }
}

FieldValue any_value_for(const FieldDescriptor& field, const Message& child) {
  if (field.type == FieldType::message) return &child;
  if (field.type == FieldType::string || field.type == FieldType::bytes)
    return std::string_view("a\0b", 3);
  return std::int64_t{1};
}

TEST_CASE("C reads and writes every field of every type by reflection") {
  for (const Descriptor& type : all_descriptors()) {
    for (const FieldDescriptor& field : type.fields) {
      INFO(type.name << "." << field.name);
      Document<Message> original(type);
      const Document<Message> child(field.message_type != nullptr ? *field.message_type : type);
      if (field.repeated) must(add_to_field(*original, field, any_value_for(field, *child)));
      must(set_field(*original, field, any_value_for(field, *child)));

      const CDocument loaded(*original);
      CHECK(onnxwire_type_name(loaded.root()) == type.name);
      CDocument copy;
      succeeds(onnxwire_document_new, onnxwire_type_name(loaded.root()), &copy.handle);
      copy_by_reflection(loaded.root(), copy.root());
      CHECK(serialized(copy.root()) == wire_bytes(*original));
    }
  }
}

TEST_CASE("C copies, inserts, removes and clears") {
  const CDocument graph(*from_text<GraphProto>(R"(name: "g" node { name: "a" } node {})"));
  const CDocument node(*from_text<NodeProto>(R"(name: "b")"));
  succeeds(onnxwire_set_message, graph.root(), "node", 1U, node.root());
  succeeds(onnxwire_add_message, graph.root(), "node", node.root());
  succeeds(onnxwire_remove_from_field, graph.root(), "node", 0U, 1U);
  auto* const inserted =
      result_of<onnxwire_message*>(onnxwire_insert_submessage, graph.root(), "node", 1U);
  succeeds(onnxwire_set_string, inserted, "name", 0U, onnxwire_str("c"));
  succeeds(onnxwire_clear_field, graph.root(), "name");
  CHECK(serialized(graph.root()) ==
        wire_bytes(
            from_text<GraphProto>(R"(node { name: "b" } node { name: "c" } node { name: "b" })")));
}

TEST_CASE("in C, a wrong field, index, kind or pointer is an error that changes nothing") {
  const auto original = from_text<AttributeProto>("ints: 1");
  const CDocument document(*original);
  onnxwire_message* const message = document.root();
  std::int64_t number = 7;
  onnxwire_field field;
  fails(wrong_call, "no field 'nope'", onnxwire_get_int, message, "nope", 0U, &number);
  fails(wrong_call, "no element 1", onnxwire_get_int, message, "ints", 1U, &number);
  fails(wrong_call, "no element 1", onnxwire_get_int, message, "i", 1U, &number);
  fails(wrong_call, "read it with onnxwire_get_float", onnxwire_get_int, message, "f", 0U, &number);
  fails(wrong_call, "NULL", onnxwire_get_int, nullptr, "i", 0U, &number);
  fails(wrong_call, "NULL", onnxwire_get_int, message, nullptr, 0U, &number);
  fails(wrong_call, "NULL", onnxwire_get_int, message, "i", 0U, nullptr);
  fails(wrong_call, "no element", onnxwire_set_int, message, "ints", ~std::size_t{0}, 1);
  fails(wrong_call, "takes a value of AttributeProto.AttributeType", onnxwire_set_int, message,
        "type", 0U, 99);
  fails(wrong_call, "takes a message of type TensorProto", onnxwire_set_message, message, "t", 0U,
        message);
  fails(wrong_call, "NULL", onnxwire_set_message, message, "t", 0U, nullptr);
  fails(wrong_call, "NULL", onnxwire_set_string, message, "s", 0U, onnxwire_string{nullptr, 1});
  fails(wrong_call, "NULL", onnxwire_add_submessage, message, "graphs", nullptr);
  onnxwire_message* added = nullptr;
  fails(wrong_call, "no element 1", onnxwire_insert_submessage, message, "graphs", 1U, &added);
  fails(wrong_call, "not repeated", onnxwire_insert_submessage, message, "g", 0U, &added);
  fails(wrong_call, "hold messages", onnxwire_insert_submessage, message, "ints", 0U, &added);
  fails(wrong_call, "not repeated", onnxwire_add_int, message, "i", 1);
  fails(wrong_call, "no element 1", onnxwire_remove_from_field, message, "ints", 0U, 2U);
  fails(wrong_call, "no field at index 99", onnxwire_field_at, message, 99U, &field);
  CHECK(number == 7);
  CHECK(serialized(message) == wire_bytes(original));

  CHECK(onnxwire_version() == library_version);
  CHECK(onnxwire_document_root(nullptr) == nullptr);
  CHECK(onnxwire_field_count(nullptr) + onnxwire_report_size(nullptr) == 0);
  CHECK(onnxwire_string_equal(onnxwire_buffer_bytes(nullptr), onnxwire_str(nullptr)));
  CHECK_FALSE(onnxwire_string_equal(onnxwire_str("a"), onnxwire_str("b")));
}

}  // namespace
}  // namespace onnxwire::test
