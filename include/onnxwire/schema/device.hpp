// How a model is spread over several devices.
#pragma once

#include <cstdint>

#include "onnxwire/detail/fields.hpp"

namespace onnxwire {

/// A named set of devices.
class DeviceConfigurationProto final : public detail::MessageOf<DeviceConfigurationProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(DeviceConfigurationProto)
  ONNXWIRE_STRING(1, name)
  ONNXWIRE_NUMBER(2, std::int32_t, num_devices)
  ONNXWIRE_STRINGS(3, device)
};

/// One integer key and its list of integers.
class IntIntListEntryProto final : public detail::MessageOf<IntIntListEntryProto, 1, 2> {
  ONNXWIRE_MESSAGE(IntIntListEntryProto)
  ONNXWIRE_NUMBER(1, std::int64_t, key)
  ONNXWIRE_NUMBERS(2, std::int64_t, value)
};

/// A dimension cut into equal shards.
class SimpleShardedDimProto final : public detail::MessageOf<SimpleShardedDimProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(SimpleShardedDimProto)
  enum DimCase : int { DIM_NOT_SET = 0, kDimValue = 1, kDimParam = 2 };
  ONNXWIRE_ONEOF(dim, DimCase, kDimValue, kDimParam)

  ONNXWIRE_NUMBER(1, std::int64_t, dim_value)
  ONNXWIRE_STRING(2, dim_param)
  ONNXWIRE_NUMBER(3, std::int64_t, num_shards)
};

/// How one axis of a tensor is cut.
class ShardedDimProto final : public detail::MessageOf<ShardedDimProto, 1, 2> {
  ONNXWIRE_MESSAGE(ShardedDimProto)
  ONNXWIRE_NUMBER(1, std::int64_t, axis)
  ONNXWIRE_CHILDREN(2, SimpleShardedDimProto, simple_sharding)
};

/// How one of a node's tensors is cut, and where the shards go.
class ShardingSpecProto final : public detail::MessageOf<ShardingSpecProto, 1, 2, 4> {
  ONNXWIRE_MESSAGE(ShardingSpecProto)
  ONNXWIRE_STRING(1, tensor_name)
  ONNXWIRE_NUMBERS(2, std::int64_t, device)
  ONNXWIRE_CHILDREN(3, IntIntListEntryProto, index_to_device_group_map)
  ONNXWIRE_CHILDREN(4, ShardedDimProto, sharded_dim)
};

/// A node's placement under one DeviceConfigurationProto.
class NodeDeviceConfigurationProto final
    : public detail::MessageOf<NodeDeviceConfigurationProto, 1, 2, 3> {
  ONNXWIRE_MESSAGE(NodeDeviceConfigurationProto)
  ONNXWIRE_STRING(1, configuration_id)
  ONNXWIRE_CHILDREN(2, ShardingSpecProto, sharding_spec)
  ONNXWIRE_NUMBER(3, std::int32_t, pipeline_stage)
};

}  // namespace onnxwire
