// Catch2 3 brings a main function in a library; Catch2 2 makes one here.
#if !defined(ONNXWIRE_CATCH2_V3)
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif
