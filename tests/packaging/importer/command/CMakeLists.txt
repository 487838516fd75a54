find_package(Protobuf REQUIRED)

# The ways to name protoc, each writing to a folder of its own.
set(generated)
foreach(protoc ${protoc_found_early} ${Protobuf_PROTOC_EXECUTABLE} protobuf::protoc protoc)
  list(LENGTH generated number)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${number})
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(
    OUTPUT ${folder}/onnx.pb.cc ${folder}/onnx.pb.h
    COMMAND ${protoc} --proto_path=${top} --cpp_out=${folder} ${top}/onnx.proto
    DEPENDS ${top}/onnx.proto
    VERBATIM)
  list(APPEND generated ${folder}/onnx.pb.cc)
endforeach()

add_executable(by_command ../main.cpp ${generated})
target_include_directories(by_command PRIVATE ${folder})
target_link_libraries(by_command PRIVATE protobuf::libprotobuf)
