# The targets, variables and functions of find_package(Protobuf), in both of its modes, for the
# stand-in. It works in an installation and among the sources.
cmake_policy(VERSION 3.16)
include("${CMAKE_CURRENT_LIST_DIR}/generate.cmake")

if(NOT TARGET onnxwire::pb)
  if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/../onnxwire-config.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/../onnxwire-config.cmake")
  else()
    add_subdirectory("${CMAKE_CURRENT_LIST_DIR}/.." "${CMAKE_BINARY_DIR}/onnxwire")
  endif()
endif()

function(_onnxwire_write_forwarder file header)
  set(text "#include \"${header}\"\n")
  set(present "")
  if(EXISTS "${file}")
    file(READ "${file}" present)
  endif()
  if(NOT present STREQUAL text)
    file(WRITE "${file}" "${text}")
  endif()
endfunction()

# Fills `folder` with a header that leads to each of the stand-in's, but for those that protoc would
# generate. They would hide the project's own, which have its package name and syntax.
function(_onnxwire_forward_headers root folder)
  file(GLOB_RECURSE names RELATIVE "${root}" "${root}/*")
  list(FILTER names EXCLUDE REGEX "[.]pb[.]h$")
  foreach(name IN LISTS names)
    _onnxwire_write_forwarder("${folder}/${name}" "${root}/${name}")
  endforeach()
endfunction()

# The stand-in's code and definitions, without its headers.
function(_onnxwire_define_code_target)
  get_target_property(definitions onnxwire::pb INTERFACE_COMPILE_DEFINITIONS)
  add_library(onnxwire::pb_code INTERFACE IMPORTED GLOBAL)
  set_target_properties(onnxwire::pb_code PROPERTIES
    INTERFACE_COMPILE_FEATURES cxx_std_11
    INTERFACE_COMPILE_DEFINITIONS "${definitions}"
    INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:onnxwire::pb>")
endfunction()

function(_onnxwire_define_protobuf_targets root headers)
  _onnxwire_forward_headers("${root}" "${headers}")
  foreach(name protobuf::libprotobuf protobuf::libprotobuf-lite)
    add_library(${name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(${name} PROPERTIES
      INTERFACE_INCLUDE_DIRECTORIES "${headers}"
      INTERFACE_LINK_LIBRARIES onnxwire::pb_code)
  endforeach()
endfunction()

# Makes each further argument the name of our protoc, unless it is taken.
function(_onnxwire_name_protoc program)
  foreach(name IN LISTS ARGN)
    if(TARGET ${name})
    elseif(TARGET "${program}")
      add_executable(${name} ALIAS ${program})
    else()
      add_executable(${name} IMPORTED GLOBAL)
      set_target_properties(${name} PROPERTIES
        IMPORTED_LOCATION "${program}" IMPORTED_LOCATION_RELEASE "${program}")
    endif()
  endforeach()
endfunction()

# Sets a variable of find_package's caller, in each spelling.
macro(_onnxwire_provide name value)
  foreach(package Protobuf PROTOBUF protobuf)
    set(${package}_${name} "${value}" PARENT_SCOPE)
  endforeach()
endmacro()

function(_onnxwire_stand_in_for_protobuf)
  get_target_property(program onnxwire::pb ONNXWIRE_PROTOC)
  if(ONNXWIRE_PROTOC)
    set(program "${ONNXWIRE_PROTOC}")
  endif()
  _onnxwire_name_protoc("${program}" onnxwire::protoc)
  if(NOT TARGET onnxwire::pb_code)
    _onnxwire_define_code_target()
  endif()
  if(_onnxwire_leaves_names_free)
    return()
  endif()

  get_target_property(root onnxwire::pb INTERFACE_INCLUDE_DIRECTORIES)
  set(headers "${CMAKE_BINARY_DIR}/onnxwire-pb-include")
  if(NOT TARGET protobuf::libprotobuf)
    _onnxwire_define_protobuf_targets("${root}" "${headers}")
  endif()
  # With a plain `protoc`, a custom command that has only that word runs ours.
  _onnxwire_name_protoc("${program}" protobuf::protoc protoc)
  if(IS_ABSOLUTE "${program}")
    get_filename_component(folder "${program}" DIRECTORY)
    set(CMAKE_PROGRAM_PATH "${folder}" ${CMAKE_PROGRAM_PATH} PARENT_SCOPE)
  endif()

  file(READ "${root}/google/protobuf/stubs/common.h" text)
  string(REGEX MATCH "define GOOGLE_PROTOBUF_VERSION ([0-9]+)" found "${text}")
  math(EXPR major "${CMAKE_MATCH_1} / 1000000")
  math(EXPR minor "${CMAKE_MATCH_1} / 1000 % 1000")
  math(EXPR patch "${CMAKE_MATCH_1} % 1000")

  _onnxwire_provide(FOUND TRUE)
  _onnxwire_provide(VERSION ${major}.${minor}.${patch})
  _onnxwire_provide(VERSION_MAJOR ${major})
  _onnxwire_provide(VERSION_MINOR ${minor})
  _onnxwire_provide(VERSION_PATCH ${patch})
  _onnxwire_provide(INCLUDE_DIR "${headers}")
  _onnxwire_provide(INCLUDE_DIRS "${headers}")
  _onnxwire_provide(PROTOC_EXECUTABLE "${program}")
  foreach(name LIBRARY LIBRARIES LIBRARY_DEBUG LIBRARY_RELEASE)
    _onnxwire_provide(${name} protobuf::libprotobuf)
    _onnxwire_provide(LITE_${name} protobuf::libprotobuf-lite)
  endforeach()

  # CMake's own module caches these, and so projects use them in folders that did not look.
  set(Protobuf_INCLUDE_DIR "${headers}" CACHE INTERNAL "")
  set(Protobuf_LIBRARY protobuf::libprotobuf CACHE INTERNAL "")
  set(Protobuf_LITE_LIBRARY protobuf::libprotobuf-lite CACHE INTERNAL "")
  set(Protobuf_PROTOC_EXECUTABLE "${program}" CACHE INTERNAL "")

  if(CMAKE_FIND_PACKAGE_NAME)
    include(FindPackageMessage)
    find_package_message(Protobuf "Found Protobuf: onnxwire's stand-in, for ONNX only" "${root}")
  endif()
endfunction()

_onnxwire_stand_in_for_protobuf()
