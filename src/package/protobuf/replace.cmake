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
