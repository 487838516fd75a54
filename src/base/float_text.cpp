#include "base/float_text.hpp"

#include <charconv>
#include <cmath>
#include <iterator>

namespace onnxwire::detail {
namespace {

template <class Float>
std::string shortest_text_of(Float value) {
  if (std::isnan(value)) return std::signbit(value) ? "-nan" : "nan";  // libc++ adds "(ind)".
  char text[32];
  return {text, std::to_chars(text, std::end(text), value).ptr};
}

}  // namespace

std::string shortest_text(float value) { return shortest_text_of(value); }
std::string shortest_text(double value) { return shortest_text_of(value); }

}  // namespace onnxwire::detail
