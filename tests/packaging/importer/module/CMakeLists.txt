find_package(Protobuf 3.6.1 REQUIRED)
if(NOT PROTOBUF_FOUND OR NOT Protobuf_VERSION VERSION_GREATER 3.6.1)
  message(FATAL_ERROR "a variable is missing")
endif()

include_directories(${Protobuf_INCLUDE_DIRS} ${CMAKE_CURRENT_BINARY_DIR})
protobuf_generate_cpp(sources headers ../onnx.proto)
add_executable(by_function ../main.cpp ${sources} ${headers})
target_link_libraries(by_function ${PROTOBUF_LIBRARIES})
