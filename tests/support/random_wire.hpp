// Random messages as wire bytes, written without the library's encoder.
#pragma once

#include <cstdint>
#include <random>
#include <set>
#include <string>

#include "onnxwire/descriptor.hpp"

namespace onnxwire::test {

enum class Style {
  canonical,  ///< As libprotobuf writes.
  eccentric,  ///< Valid, with every liberty: any order, padding, repeats, packing, unknown fields.
  damaged,    ///< Eccentric, and now and then invalid.
};

class RandomWire {
 public:
  RandomWire(std::uint64_t seed, Style style) : random_(seed), style_(style) {}

  std::string message(const Descriptor& type, int depth = 3);

  /// Keeps strings and bytes to ASCII, as proto3 refuses most others.
  bool ascii = false;

  /// The fields that have been written so far.
  std::set<const FieldDescriptor*> covered;

 private:
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(random_() % limit); }
  bool oddly(std::size_t one_in) { return style_ != Style::canonical && below(one_in) == 0; }
  bool wrongly() { return style_ == Style::damaged && below(150) == 0; }

  std::string any_varint(std::uint64_t value, std::size_t longest);
  std::string any_tag(std::uint32_t number, unsigned wire_type);
  std::string delimited(std::uint32_t number, const std::string& payload);
  std::string bytes(std::size_t size);
  std::string number(const FieldDescriptor& field);
  std::string values(const FieldDescriptor& field, int depth);
  std::string stray_field(std::uint32_t number, int depth);

  std::mt19937_64 random_;
  Style style_;
};

}  // namespace onnxwire::test
