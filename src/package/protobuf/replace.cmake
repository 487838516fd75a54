# Makes every later find_package(Protobuf) find onnxwire's stand-in. Include it, or name it in
# CMAKE_PROJECT_INCLUDE. No search for a package looks into this folder by itself.
if(CMAKE_FIND_PACKAGE_REDIRECTS_DIR)
  foreach(_onnxwire_file protobuf-config.cmake protobuf-config-version.cmake)
    file(WRITE "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${_onnxwire_file}"
      "include([==[${CMAKE_CURRENT_LIST_DIR}/${_onnxwire_file}]==])\n")
  endforeach()
else()
  # Before CMake 3.24 there are no redirects, and a project can undo these.
  list(INSERT CMAKE_MODULE_PATH 0 "${CMAKE_CURRENT_LIST_DIR}")
  set(Protobuf_DIR "${CMAKE_CURRENT_LIST_DIR}")
  set(protobuf_DIR "${CMAKE_CURRENT_LIST_DIR}")
endif()

# A target may name the classes without linking to protobuf, and must mean the same ones.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/definitions.txt" _onnxwire_definitions)
add_compile_definitions(${_onnxwire_definitions})

# Whether the project may define protobuf's targets, as a copy of protobuf among its sources does.
function(_onnxwire_has_own_protobuf result)
  set(${result} FALSE PARENT_SCOPE)
  file(GLOB_RECURSE scripts "${CMAKE_SOURCE_DIR}/CMakeLists.txt" "${CMAKE_SOURCE_DIR}/*.cmake")
  foreach(script IN LISTS scripts)
    file(STRINGS "${script}" found REGEX "^ *add_(executable[(]protoc|library[(]libprotobuf)( |$)")
    if(found)
      set(${result} TRUE PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

# Some projects, ONNX among them, look for protoc or for the targets before they look for the
# package. The function keeps Protobuf_FOUND and its like for those that ask.
function(_onnxwire_define_protobuf_early folder)
  get_property(begun GLOBAL PROPERTY ONNXWIRE_REPLACES_PROTOBUF)
  if(CMAKE_CXX_COMPILER_LOADED AND NOT begun)
    set_property(GLOBAL PROPERTY ONNXWIRE_REPLACES_PROTOBUF TRUE)
    _onnxwire_has_own_protobuf(_onnxwire_leaves_names_free)
    include("${folder}/protobuf-config.cmake")
    if(NOT _onnxwire_leaves_names_free)
      set(CMAKE_PROGRAM_PATH ${CMAKE_PROGRAM_PATH} PARENT_SCOPE)
    endif()
  endif()
endfunction()
_onnxwire_define_protobuf_early("${CMAKE_CURRENT_LIST_DIR}")

# From a checkout, the call above adds onnxwire's own project, which includes this file again.
if(NOT COMMAND _onnxwire_settle AND NOT PROJECT_NAME STREQUAL "onnxwire"
    AND CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  include("${CMAKE_CURRENT_LIST_DIR}/settle.cmake")
  cmake_language(DEFER CALL _onnxwire_settle)
endif()
