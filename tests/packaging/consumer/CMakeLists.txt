cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

find_package(onnxwire ${WANTED_VERSION} REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE onnxwire::onnxwire)
