# protobuf_generate and protobuf_generate_cpp, with the arguments that CMake and protobuf document.

# The first of the further arguments that holds `file`, or else the file's own folder.
function(_onnxwire_import_folder result file)
  get_filename_component(own "${file}" DIRECTORY)
  foreach(folder IN LISTS ARGN own)
    get_filename_component(folder "${folder}" ABSOLUTE)
    file(RELATIVE_PATH below "${folder}" "${file}")
    if(NOT below MATCHES "^[.][.]/" AND NOT IS_ABSOLUTE "${below}")
      set(${result} "${folder}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(protobuf_generate)
  cmake_parse_arguments(given "APPEND_PATH"
    "LANGUAGE;OUT_VAR;EXPORT_MACRO;PROTOC_OUT_DIR;PLUGIN;PLUGIN_OPTIONS;PROTOC_EXE;TARGET"
    "PROTOS;IMPORT_DIRS;GENERATE_EXTENSIONS;PROTOC_OPTIONS;DEPENDENCIES" ${ARGN})
  string(TOLOWER "${given_LANGUAGE}" language)
  if(NOT language MATCHES "^(cpp)?$" OR given_PLUGIN)
    message(FATAL_ERROR "onnxwire's stand-in for protobuf generates only C++, and has no plugins")
  endif()
  if(NOT given_PROTOC_OUT_DIR)
    set(given_PROTOC_OUT_DIR .)
  endif()
  get_filename_component(out "${given_PROTOC_OUT_DIR}" ABSOLUTE
    BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(protos ${given_PROTOS})
  if(given_TARGET)
    get_target_property(sources ${given_TARGET} SOURCES)
    list(FILTER sources INCLUDE REGEX "[.]proto3?$")
    list(APPEND protos ${sources})
    list(REMOVE_DUPLICATES protos)
  endif()
  if(NOT protos)
    message(FATAL_ERROR "protobuf_generate was given no .proto file")
  endif()

  set(folders "")
  if(NOT given_APPEND_PATH)
    set(folders ${given_IMPORT_DIRS} "${CMAKE_CURRENT_SOURCE_DIR}")
  endif()
  set(generated "")
  foreach(proto IN LISTS protos)
    get_filename_component(proto "${proto}" ABSOLUTE)
    _onnxwire_import_folder(folder "${proto}" ${folders})
    file(RELATIVE_PATH name "${folder}" "${proto}")
    string(REGEX REPLACE "[.]proto$" "" stem "${out}/${name}")
    add_custom_command(
      OUTPUT "${stem}.pb.h" "${stem}.pb.cc"
      COMMAND protobuf::protoc -I "${folder}" "--cpp_out=${out}" "${proto}"
      DEPENDS "${proto}" protobuf::protoc ${given_DEPENDENCIES}
      COMMENT "Checking ${name} against onnxwire's schema"
      VERBATIM)
    list(APPEND generated "${stem}.pb.h" "${stem}.pb.cc")
  endforeach()

  if(given_TARGET)
    target_sources(${given_TARGET} PRIVATE ${generated})
  endif()
  if(given_OUT_VAR)
    set(${given_OUT_VAR} ${generated} PARENT_SCOPE)
  endif()
endfunction()

function(protobuf_generate_cpp sources_variable headers_variable)
  cmake_parse_arguments(given "" "EXPORT_MACRO;DESCRIPTORS" "" ${ARGN})
  if(given_DESCRIPTORS)
    message(FATAL_ERROR "onnxwire's stand-in for protobuf generates no DESCRIPTORS")
  endif()
  set(placement APPEND_PATH)
  if(DEFINED PROTOBUF_GENERATE_CPP_APPEND_PATH AND NOT PROTOBUF_GENERATE_CPP_APPEND_PATH)
    set(placement IMPORT_DIRS
      "${CMAKE_CURRENT_SOURCE_DIR}" ${Protobuf_IMPORT_DIRS} ${PROTOBUF_IMPORT_DIRS})
  endif()
  protobuf_generate(OUT_VAR headers PROTOS ${given_UNPARSED_ARGUMENTS} ${placement})
  set(sources ${headers})
  list(FILTER sources INCLUDE REGEX "[.]cc$")
  list(FILTER headers INCLUDE REGEX "[.]h$")
  set(${sources_variable} ${sources} PARENT_SCOPE)
  set(${headers_variable} ${headers} PARENT_SCOPE)
endfunction()
