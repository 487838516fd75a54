# protobuf_generate and protobuf_generate_cpp, with the arguments that CMake and protobuf document.
include("${CMAKE_CURRENT_LIST_DIR}/schemas.cmake")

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

# Another schema goes to the real protoc. Without that, ours says why it cannot serve.
function(_onnxwire_choose_protoc result proto)
  set(${result} onnxwire::protoc PARENT_SCOPE)
  _onnxwire_is_onnx_schema(is_onnx "${proto}")
  if(NOT is_onnx)
    _onnxwire_find_real_protobuf()
    if(ONNXWIRE_REAL_PROTOC)
      set(${result} "${ONNXWIRE_REAL_PROTOC}" ${given_PROTOC_OPTIONS} PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(protobuf_generate)
  cmake_parse_arguments(given "APPEND_PATH"
    "LANGUAGE;OUT_VAR;EXPORT_MACRO;PROTOC_OUT_DIR;PLUGIN;PLUGIN_OPTIONS;PROTOC_EXE;TARGET"
    "PROTOS;IMPORT_DIRS;GENERATE_EXTENSIONS;PROTOC_OPTIONS;DEPENDENCIES" ${ARGN})
  string(TOLOWER "${given_LANGUAGE}" language)
  if(NOT language MATCHES "^(cpp)?$" OR given_PLUGIN)
    message(FATAL_ERROR "onnxwire's stand-in for protobuf generates only C++, and has no plugins. "
      "Turn off the part of the project that needs more.")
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
  # The real protoc also reads what a file imports.
  set(flags "")
  foreach(folder IN LISTS folders given_IMPORT_DIRS)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND flags "-I${folder}")
  endforeach()
  foreach(proto IN LISTS protos)
    get_filename_component(folder "${proto}/.." ABSOLUTE)
    list(APPEND flags "-I${folder}")
  endforeach()
  list(REMOVE_DUPLICATES flags)
  if(given_EXPORT_MACRO)
    list(APPEND flags "--cpp_opt=dllexport_decl=${given_EXPORT_MACRO}")
  endif()
  list(APPEND flags "--cpp_out=${out}")

  set(generated "")
  foreach(proto IN LISTS protos)
    get_filename_component(proto "${proto}" ABSOLUTE)
    _onnxwire_import_folder(folder "${proto}" ${folders})
    file(RELATIVE_PATH name "${folder}" "${proto}")
    string(REGEX REPLACE "[.]proto$" "" stem "${out}/${name}")
    _onnxwire_choose_protoc(protoc "${proto}")
    list(GET protoc 0 program)
    add_custom_command(
      OUTPUT "${stem}.pb.h" "${stem}.pb.cc"
      COMMAND ${protoc} "-I${folder}" ${flags} "${proto}"
      DEPENDS "${proto}" "${program}" ${given_DEPENDENCIES}
      COMMENT "Running protoc on ${name}"
      VERBATIM)
    list(APPEND generated "${stem}.pb.h" "${stem}.pb.cc")
    set_property(GLOBAL APPEND PROPERTY ONNXWIRE_PROTO_FILES "${proto}")
  endforeach()
  set_property(GLOBAL APPEND PROPERTY ONNXWIRE_GENERATED_SOURCES ${generated})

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
    set(placement "")
  endif()
  protobuf_generate(OUT_VAR headers PROTOS ${given_UNPARSED_ARGUMENTS} ${placement}
    IMPORT_DIRS "${CMAKE_CURRENT_SOURCE_DIR}" ${Protobuf_IMPORT_DIRS} ${PROTOBUF_IMPORT_DIRS}
    EXPORT_MACRO ${given_EXPORT_MACRO})
  set(sources ${headers})
  list(FILTER sources INCLUDE REGEX "[.]cc$")
  list(FILTER headers INCLUDE REGEX "[.]h$")
  set(${sources_variable} ${sources} PARENT_SCOPE)
  set(${headers_variable} ${headers} PARENT_SCOPE)
endfunction()
