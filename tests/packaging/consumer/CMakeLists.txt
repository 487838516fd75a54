cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

set(CMAKE_CXX_STANDARD 11)

if(FETCH_FROM)
  include(FetchContent)
  FetchContent_Declare(onnxwire GIT_REPOSITORY ${FETCH_FROM} GIT_TAG HEAD SOURCE_SUBDIR src/package)
  FetchContent_MakeAvailable(onnxwire)
  include(${onnxwire_SOURCE_DIR}/src/package/protobuf/replace.cmake)
  add_subdirectory(../importer with_protobuf)
else()
  find_package(onnxwire ${WANTED_VERSION} REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE onnxwire::onnxwire)

add_executable(importer ../importer/main.cpp)
target_link_libraries(importer PRIVATE onnxwire::pb)
