cmake_minimum_required(VERSION 3.18)
project(in_c C)

find_package(onnxwire REQUIRED)
add_executable(import_model ../../../docs/examples/import_model.c)
target_link_libraries(import_model PRIVATE onnxwire::onnxwire)
