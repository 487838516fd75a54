// The values of each enum, as a macro that applies its argument to each name and number.
// The stand-in for onnx.pb.h reads this too, as C++11, and onnxwire.h as C99.
#pragma once

#define ONNXWIRE_ATTRIBUTE_TYPES(X) \
  X(UNDEFINED, 0)                   \
  X(FLOAT, 1)                       \
  X(INT, 2)                         \
  X(STRING, 3)                      \
  X(TENSOR, 4)                      \
  X(GRAPH, 5)                       \
  X(FLOATS, 6)                      \
  X(INTS, 7)                        \
  X(STRINGS, 8)                     \
  X(TENSORS, 9)                     \
  X(GRAPHS, 10)                     \
  X(SPARSE_TENSOR, 11)              \
  X(SPARSE_TENSORS, 12)             \
  X(TYPE_PROTO, 13)                 \
  X(TYPE_PROTOS, 14)

#define ONNXWIRE_TENSOR_DATA_TYPES(X) \
  X(UNDEFINED, 0)                     \
  X(FLOAT, 1)                         \
  X(UINT8, 2)                         \
  X(INT8, 3)                          \
  X(UINT16, 4)                        \
  X(INT16, 5)                         \
  X(INT32, 6)                         \
  X(INT64, 7)                         \
  X(STRING, 8)                        \
  X(BOOL, 9)                          \
  X(FLOAT16, 10)                      \
  X(DOUBLE, 11)                       \
  X(UINT32, 12)                       \
  X(UINT64, 13)                       \
  X(COMPLEX64, 14)                    \
  X(COMPLEX128, 15)                   \
  X(BFLOAT16, 16)                     \
  X(FLOAT8E4M3FN, 17)                 \
  X(FLOAT8E4M3FNUZ, 18)               \
  X(FLOAT8E5M2, 19)                   \
  X(FLOAT8E5M2FNUZ, 20)               \
  X(UINT4, 21)                        \
  X(INT4, 22)                         \
  X(FLOAT4E2M1, 23)                   \
  X(FLOAT8E8M0, 24)                   \
  X(UINT2, 25)                        \
  X(INT2, 26)                         \
  X(FLOAT6E2M3, 27)                   \
  X(FLOAT6E3M2, 28)

#define ONNXWIRE_DATA_LOCATIONS(X) \
  X(DEFAULT, 0)                    \
  X(EXTERNAL, 1)

#define ONNXWIRE_IR_VERSIONS(X) \
  X(_START_VERSION, 0)          \
  X(IR_VERSION_2017_10_10, 1)   \
  X(IR_VERSION_2017_10_30, 2)   \
  X(IR_VERSION_2017_11_3, 3)    \
  X(IR_VERSION_2019_1_22, 4)    \
  X(IR_VERSION_2019_3_18, 5)    \
  X(IR_VERSION_2019_9_19, 6)    \
  X(IR_VERSION_2020_5_8, 7)     \
  X(IR_VERSION_2021_7_30, 8)    \
  X(IR_VERSION_2023_5_5, 9)     \
  X(IR_VERSION_2024_3_25, 10)   \
  X(IR_VERSION_2025_05_12, 11)  \
  X(IR_VERSION_2025_08_26, 12)  \
  X(IR_VERSION_2025_11_06, 13)  \
  X(IR_VERSION, 14)

#define ONNXWIRE_OPERATOR_STATUSES(X) \
  X(EXPERIMENTAL, 0)                  \
  X(STABLE, 1)

#define ONNXWIRE_CONTAINER_DATA_TYPES(X) \
  X(UNDEFINED, 0)                        \
  X(TENSOR, 1)                           \
  X(SPARSE_TENSOR, 2)                    \
  X(SEQUENCE, 3)                         \
  X(MAP, 4)                              \
  X(OPTIONAL, 5)
