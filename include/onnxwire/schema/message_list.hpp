// Every message type. The stand-in for onnx.pb.h reads this too, as C++11.
#pragma once

/// The position is the type's id. `OUTER` and `INNER` spell the name, and pass it on to `X`.
#define ONNXWIRE_MESSAGE_LIST(OUTER, INNER, X) \
  OUTER(X, ModelProto)                         \
  OUTER(X, GraphProto)                         \
  OUTER(X, NodeProto)                          \
  OUTER(X, AttributeProto)                     \
  OUTER(X, TensorProto)                        \
  INNER(X, TensorProto, Segment)               \
  OUTER(X, SparseTensorProto)                  \
  OUTER(X, ValueInfoProto)                     \
  OUTER(X, TypeProto)                          \
  INNER(X, TypeProto, Tensor)                  \
  INNER(X, TypeProto, Sequence)                \
  INNER(X, TypeProto, Map)                     \
  INNER(X, TypeProto, Optional)                \
  INNER(X, TypeProto, SparseTensor)            \
  INNER(X, TypeProto, Opaque)                  \
  OUTER(X, TensorShapeProto)                   \
  INNER(X, TensorShapeProto, Dimension)        \
  OUTER(X, FunctionProto)                      \
  OUTER(X, TrainingInfoProto)                  \
  OUTER(X, TensorAnnotation)                   \
  OUTER(X, OperatorSetIdProto)                 \
  OUTER(X, StringStringEntryProto)             \
  OUTER(X, DeviceConfigurationProto)           \
  OUTER(X, NodeDeviceConfigurationProto)       \
  OUTER(X, ShardingSpecProto)                  \
  OUTER(X, ShardedDimProto)                    \
  OUTER(X, SimpleShardedDimProto)              \
  OUTER(X, IntIntListEntryProto)               \
  OUTER(X, OperatorSetProto)                   \
  OUTER(X, OperatorProto)                      \
  OUTER(X, SequenceProto)                      \
  OUTER(X, MapProto)                           \
  OUTER(X, OptionalProto)
