# onnxwire for FetchContent and add_subdirectory: the static libraries onnxwire::onnxwire and
# onnxwire::pb, each built only if it is used. Meson is the project's own build, and this file takes
# the version and the layers from there.
cmake_minimum_required(VERSION 3.16)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(READ "${root}/meson.build" text)
string(REGEX MATCH " version: '([0-9.]+)'" found "${text}")
project(onnxwire VERSION ${CMAKE_MATCH_1} LANGUAGES CXX)
find_package(Threads REQUIRED)

# The sources in these folders of src/. Those for this platform come last, so that in a unity build
# the system's macros reach nothing else.
function(onnxwire_sources result)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/src/\\0/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources RELATIVE "${root}/src" CONFIGURE_DEPENDS ${patterns})
  set(platform_sources ${sources})
  list(FILTER sources EXCLUDE REGEX "^os/(posix|windows)/")
  if(WIN32)
    list(FILTER platform_sources INCLUDE REGEX "^os/windows/")
  else()
    list(FILTER platform_sources INCLUDE REGEX "^os/posix/")
  endif()
  list(APPEND sources ${platform_sources})
  list(TRANSFORM sources PREPEND "${root}/src/")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# These hold whatever the parent project has chosen for its own code.
function(onnxwire_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} BEFORE PRIVATE "${root}/include" "${root}/src")
  target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${CMAKE_CXX20_STANDARD_COMPILE_OPTION}
      -w -fexceptions -fno-fast-math -ffunction-sections -fdata-sections)
  endif()
endfunction()

file(READ "${root}/src/meson.build" text)
string(REGEX MATCH "layers = [[]([^]]*)" found "${text}")
string(REGEX MATCHALL "[a-z_]+" layers "${CMAKE_MATCH_1}")
onnxwire_sources(sources ${layers})
add_library(onnxwire STATIC EXCLUDE_FROM_ALL ${sources})
add_library(onnxwire::onnxwire ALIAS onnxwire)
onnxwire_configure(onnxwire)
target_include_directories(onnxwire INTERFACE "${root}/include")
target_compile_features(onnxwire INTERFACE cxx_std_20)
target_link_libraries(onnxwire PRIVATE Threads::Threads)

onnxwire_sources(sources package/protoc)
add_executable(onnxwire-protoc EXCLUDE_FROM_ALL ${sources})
onnxwire_configure(onnxwire-protoc)
target_link_libraries(onnxwire-protoc PRIVATE onnxwire)

onnxwire_sources(sources pb)
add_library(onnxwire-pb STATIC EXCLUDE_FROM_ALL ${sources})
add_library(onnxwire::pb ALIAS onnxwire-pb)
onnxwire_configure(onnxwire-pb)
target_include_directories(onnxwire-pb BEFORE PUBLIC "${root}/include/onnxwire/pb")
target_compile_features(onnxwire-pb INTERFACE cxx_std_11)
file(STRINGS protobuf/definitions.txt definitions)
target_compile_definitions(onnxwire-pb INTERFACE ${definitions})
target_link_libraries(onnxwire-pb PRIVATE onnxwire)
set_target_properties(onnxwire-pb PROPERTIES ONNXWIRE_PROTOC onnxwire-protoc)
