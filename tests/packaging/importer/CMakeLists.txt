# A project that knows only protobuf, and uses it in each of the usual ways.
cmake_minimum_required(VERSION 3.5)
project(importer CXX)

set(CMAKE_CXX_STANDARD 11)
set(top ${CMAKE_CURRENT_SOURCE_DIR})
add_definitions(-DOWN_IR_VERSION=7)

find_program(Protobuf_PROTOC_EXECUTABLE protoc)
set(protoc_found_early ${Protobuf_PROTOC_EXECUTABLE})

add_subdirectory(module)
add_subdirectory(config)
add_subdirectory(command)
