// A mutator that knows the schema. It works on wire bytes, so it also makes the odd encodings that
// no serializer would.
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "entry.hpp"
#include "fields.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace onnxwire::fuzz {
namespace {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string mutate(const Descriptor& type, std::string_view bytes) {
    std::vector<Field> fields = split(bytes);
    for (std::size_t tries = 0; tries < 4 && !fields.empty() && below(8) != 0; ++tries) {
      Field& field = fields[below(fields.size())];
      const FieldDescriptor* known = describe(type, field);
      if (known == nullptr || known->message_type == nullptr) continue;
      field.payload = mutate(*known->message_type, field.payload);
      return join(fields);
    }

    const auto anywhere = [&] {
      return fields.begin() + static_cast<std::ptrdiff_t>(below(fields.size() + 1));
    };
    const std::size_t choice = fields.empty() ? 0 : below(10);
    const std::size_t index = fields.empty() ? 0 : below(fields.size());
    if (choice < 4) {
      fields.insert(anywhere(), invent(type.fields[below(type.fields.size())]));
    } else if (choice == 4) {
      fields.erase(fields.begin() + static_cast<std::ptrdiff_t>(index));
    } else if (choice == 5) {
      const Field copy = fields[index];
      fields.insert(anywhere(), below(4) == 0 ? below(80) : 1, copy);
    } else if (choice == 6) {
      fields[index].padding = below(42);
    } else {
      std::string& payload = fields[index].payload;
      const std::size_t size = payload.size();
      payload.resize(size + ((fields[index].tag & 7) == delimited || size == 0 ? 16 : 0));
      payload.resize(
          LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(payload.data()), size, payload.size()));
    }
    return join(fields);
  }

 private:
  std::string number(FieldType type) {
    if (type == FieldType::float32 || type == FieldType::float64) {
      return std::string(type == FieldType::float32 ? 4 : 8, static_cast<char>(random_()));
    }
    const std::uint64_t large = (std::uint64_t{1} << below(64)) - below(2);
    return encode_varint(below(4) != 0 ? below(30) : below(2) == 0 ? large : 0 - large);
  }

  Field invent(const FieldDescriptor& field) {
    constexpr const char* words[] = {"",         "a",       "b",        "x",      "y",
                                     "w",        "ai.onnx", "location", "offset", "length",
                                     "checksum", "8",       "Constant", "value"};
    const auto tag = static_cast<std::uint64_t>(field.number) << 3;
    if (field.type == FieldType::message)
      return {tag | delimited, below(2) == 0 ? "" : mutate(*field.message_type, ""), 0};
    if (field.type == FieldType::string || field.type == FieldType::bytes) {
      return {tag | delimited, words[below(std::size(words))], 0};
    }
    if (field.repeated && below(2) == 0) {
      std::string packed;
      for (std::size_t count = below(below(3) == 0 ? 300 : 5); count > 0; --count)
        packed += number(field.type);
      return {tag | delimited, packed, 0};
    }
    const unsigned wire_type = field.type == FieldType::float32   ? 5
                               : field.type == FieldType::float64 ? 1
                                                                  : 0;
    return {tag | wire_type, number(field.type), 0};
  }

  std::minstd_rand random_;
};

}  // namespace

std::size_t mutate(const Descriptor& type, std::uint8_t* data, std::size_t size,
                   std::size_t max_size, unsigned seed) {
  Mutator mutator(seed);
  if (mutator.below(5) != 0) {
    const std::string bytes = mutator.mutate(type, {reinterpret_cast<const char*>(data), size});
    if (bytes.size() <= max_size) return bytes.copy(reinterpret_cast<char*>(data), max_size);
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

}  // namespace onnxwire::fuzz
