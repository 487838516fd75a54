# Hides CMake's own module, when this folder is on CMAKE_MODULE_PATH.
include("${CMAKE_CURRENT_LIST_DIR}/protobuf-config.cmake")
