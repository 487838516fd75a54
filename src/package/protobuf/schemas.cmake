# Telling ONNX's .proto files from others, and finding the real protobuf for those.

# Our protoc checks the rest of the file, when the project is built.
function(_onnxwire_is_onnx_schema result file)
  set(${result} FALSE PARENT_SCOPE)
  if(EXISTS "${file}")
    file(STRINGS "${file}" marks
      REGEX "message[ \t]+(NodeProto|OperatorSetProto|SequenceProto)([^A-Za-z0-9_]|$)")
  else()  # The build makes it.
    get_filename_component(name "${file}" NAME)
    string(REGEX MATCH "onnx" marks "${name}")
  endif()
  if(marks)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Sets the cached ONNXWIRE_REAL_PROTOC, and ONNXWIRE_REAL_ with the endings of pkg_check_modules.
macro(_onnxwire_find_real_protobuf)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(ONNXWIRE_REAL QUIET protobuf)
  endif()
  if(ONNXWIRE_REAL_FOUND)
    # CMAKE_PROGRAM_PATH leads to our own.
    find_program(ONNXWIRE_REAL_PROTOC protoc HINTS "${ONNXWIRE_REAL_PREFIX}/bin" NO_CMAKE_PATH)
  endif()
endmacro()
