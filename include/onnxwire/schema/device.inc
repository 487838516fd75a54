// How a model is spread over several devices.
// Both device.hpp and the stand-in for onnx.pb.h make their classes from this list.

/// A named set of devices.
class DeviceConfigurationProto final : public ONNXWIRE_BASE(DeviceConfigurationProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(DeviceConfigurationProto)

  /// What nodes give as their `configuration_id`.
  ONNXWIRE_STRING(1, name, Name)  // has_name() set_name() clear_name()

  /// How many devices take part.
  ONNXWIRE_NUMBER(2, std::int32_t, num_devices, NumDevices)
  // has_num_devices() set_num_devices() clear_num_devices()

  /// A name for each device, or none at all.
  ONNXWIRE_STRINGS(3, device, Device)
  // device_size() add_device() set_device() mutable_device() clear_device()
};

/// One integer key and its list of integers.
class IntIntListEntryProto final : public ONNXWIRE_BASE(IntIntListEntryProto, 1, 2) {
  ONNXWIRE_MESSAGE(IntIntListEntryProto)

  /// What the list is looked up by.
  ONNXWIRE_NUMBER(1, std::int64_t, key, Key)  // has_key() set_key() clear_key()

  /// The integers that the key stands for.
  ONNXWIRE_NUMBERS(2, std::int64_t, value, Value)
  // value_size() add_value() set_value() mutable_value() clear_value()
};

/// A dimension cut into equal shards.
class SimpleShardedDimProto final : public ONNXWIRE_BASE(SimpleShardedDimProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(SimpleShardedDimProto)
  enum DimCase : int { DIM_NOT_SET = 0, kDimValue = 1, kDimParam = 2 };
  ONNXWIRE_ONEOF(dim, DimCase, kDimValue, kDimParam)  // dim_case() clear_dim()

  /// The size that is cut, if it is a number.
  ONNXWIRE_NUMBER(1, std::int64_t, dim_value, DimValue)
  // has_dim_value() set_dim_value() clear_dim_value()

  /// The size that is cut, if it is known only by name.
  ONNXWIRE_STRING(2, dim_param, DimParam)  // has_dim_param() set_dim_param() clear_dim_param()

  /// How many pieces it is cut into.
  ONNXWIRE_NUMBER(3, std::int64_t, num_shards, NumShards)
  // has_num_shards() set_num_shards() clear_num_shards()
};

/// How one axis of a tensor is cut.
class ShardedDimProto final : public ONNXWIRE_BASE(ShardedDimProto, 1, 2) {
  ONNXWIRE_MESSAGE(ShardedDimProto)

  /// Which axis. A negative one counts from the last.
  ONNXWIRE_NUMBER(1, std::int64_t, axis, Axis)  // has_axis() set_axis() clear_axis()

  /// One cut, or several where the axis was made by merging others.
  ONNXWIRE_CHILDREN(2, SimpleShardedDimProto, simple_sharding, SimpleSharding)
  // simple_sharding_size() add_simple_sharding() mutable_simple_sharding() clear_simple_sharding()
};

/// How one of a node's tensors is cut, and where the shards go.
class ShardingSpecProto final : public ONNXWIRE_BASE(ShardingSpecProto, 1, 2, 4) {
  ONNXWIRE_MESSAGE(ShardingSpecProto)

  /// One of the node's inputs or outputs.
  ONNXWIRE_STRING(1, tensor_name, TensorName)
  // has_tensor_name() set_tensor_name() clear_tensor_name()

  /// Where each shard goes: a device, or a key of the map below.
  ONNXWIRE_NUMBERS(2, std::int64_t, device, Device)
  // device_size() add_device() set_device() mutable_device() clear_device()

  /// Groups of devices that each get the same shard.
  ONNXWIRE_CHILDREN(3, IntIntListEntryProto, index_to_device_group_map, IndexToDeviceGroupMap)
  // index_to_device_group_map_size() add_index_to_device_group_map()
  // mutable_index_to_device_group_map() clear_index_to_device_group_map()

  /// The axes that are cut. The others stay whole.
  ONNXWIRE_CHILDREN(4, ShardedDimProto, sharded_dim, ShardedDim)
  // sharded_dim_size() add_sharded_dim() mutable_sharded_dim() clear_sharded_dim()
};

/// A node's placement under one DeviceConfigurationProto.
class NodeDeviceConfigurationProto final
    : public ONNXWIRE_BASE(NodeDeviceConfigurationProto, 1, 2, 3) {
  ONNXWIRE_MESSAGE(NodeDeviceConfigurationProto)

  /// The name of one of the model's configurations.
  ONNXWIRE_STRING(1, configuration_id, ConfigurationId)
  // has_configuration_id() set_configuration_id() clear_configuration_id()

  /// How the node's inputs and outputs are cut.
  ONNXWIRE_CHILDREN(2, ShardingSpecProto, sharding_spec, ShardingSpec)
  // sharding_spec_size() add_sharding_spec() mutable_sharding_spec() clear_sharding_spec()

  /// The stage of a pipeline in which the node runs.
  ONNXWIRE_NUMBER(3, std::int32_t, pipeline_stage, PipelineStage)
  // has_pipeline_stage() set_pipeline_stage() clear_pipeline_stage()
};
