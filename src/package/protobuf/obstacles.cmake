# What can keep ONNX's sources from moving to the stand-in, and what to do about each.

macro(_onnxwire_obstacle)
  string(CONCAT text ${ARGN})
  set(${result} "${text}" PARENT_SCOPE)
  return()
endmacro()

# Whether a command of the project's own may run our protoc, as when find_program has found that.
function(_onnxwire_gives_out_protoc result)
  set(${result} ${replaced} PARENT_SCOPE)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(Protobuf_PROTOC_EXECUTABLE|ONNXWIRE_PROTOC)$")
  foreach(name IN LISTS names)
    if("${${name}}" MATCHES "/onnxwire/protoc([.]exe)?$")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# It reads what the survey and the sorting have set. The result is empty if there is none.
function(_onnxwire_find_obstacle result)
  set(${result} "" PARENT_SCOPE)
  if(conflict)
    _onnxwire_obstacle("ONNX's header and that of another schema meet, as each of these files "
      "includes the next or is included by it:\n${conflict}\nKeep the two apart, so that no file "
      "leads to both and they share no header that leads to protobuf's.")
  elseif(NOT onnx_sources OR (NOT replaced AND NOT onnx_generated))
    _onnxwire_obstacle("No source of it includes a header that is generated from ONNX's .proto "
      "file. Turn on the part of the project that reads ONNX.")
  elseif(unavoidable AND has_checked_in)
    _onnxwire_obstacle("${unavoidable} is found before the stand-in's, as it is beside a file that "
      "includes it. Delete it.")
  endif()

  foreach(header IN LISTS onnx_headers)
    if((has_checked_in OR NOT replaced) AND NOT EXISTS "${proto_of_${header}}")
      _onnxwire_obstacle("The .proto file of ${header} is not among its sources. Put it there.")
    endif()
  endforeach()

  _onnxwire_gives_out_protoc(gives_out_protoc)
  get_property(ours GLOBAL PROPERTY ONNXWIRE_GENERATED_SOURCES)
  foreach(source IN LISTS other_generated)
    _onnxwire_is_generated(is_made "${source}")
    if(replaced AND NOT ONNXWIRE_REAL_PROTOC)
      _onnxwire_obstacle("${source} is not ONNX's, and needs the real protobuf. Install that with "
        "its protoc, where pkg-config finds it, or let the project use a copy of its own.")
    elseif(gives_out_protoc AND is_made AND NOT source IN_LIST ours)
      _onnxwire_obstacle("${source} is not ONNX's, and the project runs protoc for it by a command "
        "of its own, which gets onnxwire's. Use protobuf_generate_cpp for it.")
    endif()

    string(REGEX REPLACE ".*/(.*)cc$" "\\1h" header "${source}")
    if(EXISTS "${proto_of_${header}}")
      file(STRINGS "${proto_of_${header}}" imports REGEX "^[ \t]*import ")
      foreach(onnx_header IN LISTS onnx_headers)
        string(REGEX REPLACE "[.]pb[.]h$" "" stem "${onnx_header}")
        if(imports MATCHES "[\"/]${stem}([.]proto)?\"")
          _onnxwire_obstacle("${proto_of_${header}} imports ONNX's schema, so the real protobuf "
            "must serve both. Turn off the part of the project that has it.")
        endif()
      endforeach()
    endif()
  endforeach()
endfunction()

# It is only a warning if some target is left that has ONNX and no other schema, and so builds.
function(_onnxwire_refuse)
  _onnxwire_targets_with(usable ${onnx_generated})
  _onnxwire_targets_with(unusable ${other_generated})
  list(REMOVE_ITEM usable "" ${unusable})
  if(replaced AND usable)
    list(JOIN unusable ", " unusable)
    message(WARNING "onnxwire: these targets will not build: ${unusable}. " ${ARGN})
  else()
    message(FATAL_ERROR "onnxwire cannot stand in for protobuf in this project. " ${ARGN})
  endif()
endfunction()
