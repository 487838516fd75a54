// Reads every field of a message through its accessors. It is compiled against both the generated
// classes and ours: define the namespace alias `schema` first.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

// Unnamed, so that each including file gets a class of its own.
namespace {

#define ONE(name) one(#name, m.has_##name(), m.name())
#define MANY(name) \
  many(#name, m.name(), m.name##_size(), [&](int i) -> decltype(auto) { return m.name(i); })

class AccessorDump {
 public:
  template <class M>
  explicit AccessorDump(const M& message) {
    show(message);
  }

  std::string text;

 private:
  template <class T>
  void one(const char* name, bool present, const T& value) {
    text.append(name).append(present ? "={" : "?{");
    // The defaults of recursive messages have no end.
    if (present || std::is_scalar_v<T> || std::is_convertible_v<T, std::string_view>) show(value);
    text += "}\n";
  }

  template <class List, class At>
  void many(const char* name, const List& list, std::int64_t size, At at) {
    text.append(name).append("[");
    for (int i = 0; i < size; ++i) show(at(i));
    if constexpr (std::is_arithmetic_v<typename List::value_type>) {
      for (const auto value : list) show(value);
    }
    text += std::to_string(list.end() - list.begin()) + "]\n";
  }

  template <class Integer>
  requires std::is_integral_v<Integer> || std::is_enum_v<Integer>
  void show(Integer value) { text += std::to_string(+value) + ","; }
  void show(float value) { show(std::bit_cast<std::uint32_t>(value)); }
  void show(double value) { show(std::bit_cast<std::uint64_t>(value)); }
  void show(std::string_view value) { text.append(value).append(";"); }

  void show(const schema::SequenceProto& m) {
    ONE(name);
    ONE(elem_type);
    MANY(tensor_values);
    MANY(sparse_tensor_values);
    MANY(sequence_values);
    MANY(map_values);
    MANY(optional_values);
  }

  void show(const schema::MapProto& m) {
    ONE(name);
    ONE(key_type);
    MANY(keys);
    MANY(string_keys);
    ONE(values);
  }

  void show(const schema::OptionalProto& m) {
    ONE(name);
    ONE(elem_type);
    ONE(tensor_value);
    ONE(sparse_tensor_value);
    ONE(sequence_value);
    ONE(map_value);
    ONE(optional_value);
  }

  void show(const schema::DeviceConfigurationProto& m) {
    ONE(name);
    ONE(num_devices);
    MANY(device);
  }

  void show(const schema::IntIntListEntryProto& m) {
    ONE(key);
    MANY(value);
  }

  void show(const schema::SimpleShardedDimProto& m) {
    ONE(dim_value);
    ONE(dim_param);
    ONE(num_shards);
    show(static_cast<int>(m.dim_case()));
  }

  void show(const schema::ShardedDimProto& m) {
    ONE(axis);
    MANY(simple_sharding);
  }

  void show(const schema::ShardingSpecProto& m) {
    ONE(tensor_name);
    MANY(device);
    MANY(index_to_device_group_map);
    MANY(sharded_dim);
  }

  void show(const schema::NodeDeviceConfigurationProto& m) {
    ONE(configuration_id);
    MANY(sharding_spec);
    ONE(pipeline_stage);
  }

  void show(const schema::StringStringEntryProto& m) {
    ONE(key);
    ONE(value);
  }

  void show(const schema::AttributeProto& m) {
    ONE(name);
    ONE(f);
    ONE(i);
    ONE(s);
    ONE(t);
    ONE(g);
    MANY(floats);
    MANY(ints);
    MANY(strings);
    MANY(tensors);
    MANY(graphs);
    ONE(doc_string);
    ONE(tp);
    MANY(type_protos);
    ONE(type);
    ONE(ref_attr_name);
    ONE(sparse_tensor);
    MANY(sparse_tensors);
  }

  void show(const schema::NodeProto& m) {
    MANY(input);
    MANY(output);
    ONE(name);
    ONE(op_type);
    MANY(attribute);
    ONE(doc_string);
    ONE(domain);
    ONE(overload);
    MANY(metadata_props);
    MANY(device_configurations);
  }

  void show(const schema::TensorAnnotation& m) {
    ONE(tensor_name);
    MANY(quant_parameter_tensor_names);
  }

  void show(const schema::GraphProto& m) {
    MANY(node);
    ONE(name);
    MANY(initializer);
    ONE(doc_string);
    MANY(input);
    MANY(output);
    MANY(value_info);
    MANY(quantization_annotation);
    MANY(sparse_initializer);
    MANY(metadata_props);
  }

  void show(const schema::OperatorSetIdProto& m) {
    ONE(domain);
    ONE(version);
  }

  void show(const schema::FunctionProto& m) {
    ONE(name);
    MANY(input);
    MANY(output);
    MANY(attribute);
    MANY(node);
    ONE(doc_string);
    MANY(opset_import);
    ONE(domain);
    MANY(attribute_proto);
    MANY(value_info);
    ONE(overload);
    MANY(metadata_props);
  }

  void show(const schema::TrainingInfoProto& m) {
    ONE(initialization);
    ONE(algorithm);
    MANY(initialization_binding);
    MANY(update_binding);
  }

  void show(const schema::ModelProto& m) {
    ONE(ir_version);
    ONE(producer_name);
    ONE(producer_version);
    ONE(domain);
    ONE(model_version);
    ONE(doc_string);
    ONE(graph);
    MANY(opset_import);
    MANY(metadata_props);
    MANY(training_info);
    MANY(functions);
    MANY(configuration);
  }

  void show(const schema::OperatorProto& m) {
    ONE(op_type);
    ONE(since_version);
    ONE(status);
    ONE(doc_string);
  }

  void show(const schema::OperatorSetProto& m) {
    ONE(magic);
    ONE(ir_version);
    ONE(ir_version_prerelease);
    ONE(domain);
    ONE(opset_version);
    ONE(doc_string);
    ONE(ir_build_metadata);
    MANY(operator_);
    MANY(functions);
  }

  void show(const schema::TensorProto& m) {
    MANY(dims);
    ONE(data_type);
    ONE(segment);
    MANY(float_data);
    MANY(int32_data);
    MANY(string_data);
    MANY(int64_data);
    ONE(name);
    ONE(raw_data);
    MANY(double_data);
    MANY(uint64_data);
    ONE(doc_string);
    MANY(external_data);
    ONE(data_location);
    MANY(metadata_props);
  }

  void show(const schema::TensorProto::Segment& m) {
    ONE(begin);
    ONE(end);
  }

  void show(const schema::SparseTensorProto& m) {
    ONE(values);
    ONE(indices);
    MANY(dims);
  }

  void show(const schema::TensorShapeProto& m) { MANY(dim); }

  void show(const schema::TensorShapeProto::Dimension& m) {
    ONE(dim_value);
    ONE(dim_param);
    ONE(denotation);
    show(static_cast<int>(m.value_case()));
  }

  void show(const schema::TypeProto& m) {
    ONE(tensor_type);
    ONE(sequence_type);
    ONE(map_type);
    ONE(denotation);
    ONE(opaque_type);
    ONE(sparse_tensor_type);
    ONE(optional_type);
    show(static_cast<int>(m.value_case()));
  }

  void show(const schema::TypeProto::Tensor& m) {
    ONE(elem_type);
    ONE(shape);
  }

  void show(const schema::TypeProto::Sequence& m) { ONE(elem_type); }

  void show(const schema::TypeProto::Map& m) {
    ONE(key_type);
    ONE(value_type);
  }

  void show(const schema::TypeProto::Optional& m) { ONE(elem_type); }

  void show(const schema::TypeProto::SparseTensor& m) {
    ONE(elem_type);
    ONE(shape);
  }

  void show(const schema::TypeProto::Opaque& m) {
    ONE(domain);
    ONE(name);
  }

  void show(const schema::ValueInfoProto& m) {
    ONE(name);
    ONE(type);
    ONE(doc_string);
    MANY(metadata_props);
  }
};

#undef ONE
#undef MANY

}  // namespace
