find_package(protobuf 21 CONFIG REQUIRED)

# The same messages in proto3, and in another package.
file(READ ../onnx.proto text)
string(REPLACE "proto2" "proto3" text "${text}")
string(REPLACE "optional " "" text "${text}")
string(REPLACE "package onnx" "package vendor.schema" text "${text}")
set(protos ${CMAKE_CURRENT_BINARY_DIR}/protos)
file(WRITE ${protos}/vendor/onnx.proto "${text}")

add_executable(by_target ../main.cpp ${protos}/vendor/onnx.proto)
protobuf_generate(TARGET by_target IMPORT_DIRS ${protos})
target_include_directories(by_target PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/vendor)
target_compile_definitions(by_target PRIVATE OWN_PACKAGE=vendor::schema OWN_PROTO3)
target_link_libraries(by_target PRIVATE protobuf::libprotobuf-lite)
