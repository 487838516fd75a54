// The version, the integer types, and the calls that set libprotobuf up and take it down.
#pragma once

// Code written for libprotobuf gets these through its headers, and often relies on that.
#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "../../../onnxwire_pb/forward.h"
#include "logging.h"

// The last release whose interface needs no Abseil.
#define GOOGLE_PROTOBUF_VERSION 3021012
#define GOOGLE_PROTOBUF_VERIFY_VERSION static_cast<void>(0)

namespace google {
namespace protobuf {

using std::string;  // NOLINT(misc-unused-using-decls)
using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint = unsigned int;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;

constexpr int32 kint32max = INT32_MAX;
constexpr int32 kint32min = INT32_MIN;
constexpr int64 kint64max = INT64_MAX;
constexpr int64 kint64min = INT64_MIN;
constexpr uint32 kuint32max = UINT32_MAX;
constexpr uint64 kuint64max = UINT64_MAX;

/// There is nothing to shut down.
inline void ShutdownProtobufLibrary() {}

}  // namespace protobuf
}  // namespace google
