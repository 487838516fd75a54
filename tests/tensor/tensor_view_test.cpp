// Reading and converting elements. tests/reference compares every bit pattern with ml_dtypes.
#include <cmath>
#include <complex>
#include <limits>
#include <random>
#include <thread>

#include "base/compiler.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

using Doubles = std::vector<double>;
using P = TensorProto;

Document<P> tensor_of(std::string_view text) { return from_text<P>(text); }

std::string encoded(P::DataType type, const Doubles& values,
                    Overflow overflow = Overflow::standard) {
  return std::string(must(encode_elements(type, values, overflow)).view());
}

static_assert(data_type_of<std::complex<float>> == P::COMPLEX64 &&
              data_type_of<unsigned char> == P::UINT8);
static_assert(std::is_same_v<CppType<P::BFLOAT16>, BFloat16> &&
              std::is_same_v<CppType<P::INT64>, std::int64_t>);

TEST_CASE("shared bytes outlive their document, and are a copy only where they must be") {
  const std::string large = repeat("\1\2", 1000);
  const auto shared_from = [](const Bytes& input, bool in_place) {
    const auto tensor = must(parse<P>(input));
    Bytes kept = must(must(view_tensor(*tensor)).share_bytes());
    CHECK(is_within(kept.view(), input.view()) == in_place);
    CHECK((in_place || reinterpret_cast<std::uintptr_t>(kept.data()) % 64 == 0));
    return kept;
  };
  const std::string bytes = number_field(1, 2000) + number_field(2, P::UINT8);
  const std::string raw = bytes + field(9, large);
  CHECK((shared_from(raw, true) == Bytes(large)));
  CHECK((shared_from(borrow(raw), false) == Bytes(large)));
  CHECK((shared_from(bytes + field(5, large), false) == Bytes(large)));
  CHECK((shared_from(number_field(2, P::UINT8) + field(9, "x"), false) == Bytes("x", 1)));
  CHECK((shared_from(number_field(1, 500) + number_field(2, P::FLOAT) + field(4, large), true) ==
         Bytes(large)));
  const auto lent = must(make_tensor("w", P::UINT8, {2000}, borrow(large)));
  CHECK_FALSE(is_within(must(must(view_tensor(*lent)).share_bytes()).view(), large));
  const auto strings = tensor_of("data_type: 8 string_data: 'a'");
  check_fails(must(view_tensor(*strings)).share_bytes(), ErrorCode::invalid_argument, "strings");
}

TEST_CASE("typed fields give the right values and raw bytes") {
  struct Case {
    const char* text;
    Doubles values;
    std::string_view raw;
  };
  using std::string_view_literals::operator""sv;
  const Case cases[] = {
      {"data_type: 1 float_data: 1", {1}, "\0\0\x80\x3f"sv},
      {"data_type: 1 dims: [4, 0]", {}, ""},
      {"data_type: 3 dims: 2 int32_data: [-1, 5]", {-1, 5}, "\xff\x05"},
      {"data_type: 6 int32_data: -2", {-2}, "\xfe\xff\xff\xff"},
      {"data_type: 9 dims: 2 int32_data: [1, 0]", {1, 0}, "\1\0"sv},
      {"data_type: 10 dims: 2 int32_data: [15360, 49152]", {1, -2}, "\0\x3c\0\xc0"sv},
      {"data_type: 12 uint64_data: 4294967295", {4294967295}, "\xff\xff\xff\xff"},
      {"data_type: 14 float_data: [1, -2]", {1, -2}, "\0\0\x80\x3f\0\0\0\xc0"sv},
      {"data_type: 22 dims: 3 int32_data: [-52, 7]", {-4, -4, 7}, "\xcc\x07"},
      {"data_type: 26 dims: 5 int32_data: [228, 1]", {0, 1, -2, -1, 1}, "\xe4\x01"},
      {"data_type: 27 dims: 5 int32_data: [31, 8, 63, 1, 40]",
       {7.5, 1, -7.5, 0.125, -1},
       "\x1f\xf2\x07\x28"},
      {"data_type: 28 int32_data: 31", {28}, "\x1f"},
  };
  for (const Case& each : cases) {
    INFO(each.text);
    const auto typed = tensor_of(each.text);
    CHECK(values_of<double>(*typed) == each.values);
    CHECK(raw_bytes(*typed) == each.raw);
    CHECK(encoded(static_cast<P::DataType>(typed->data_type()), each.values) == each.raw);

    auto raw = typed->clone();
    raw->set_raw_data(each.raw);
    CHECK(values_of<double>(*raw) == each.values);
  }
}

TEST_CASE("long varint fields read the same packed, expanded and in parts") {
  for (const P::DataType type : {P::INT8, P::INT16, P::INT32, P::FLOAT6E2M3}) {
    Document<P> built;
    built->set_data_type(type);
    built->add_dims(1001);
    for (int i = 0; i < 1001; ++i)
      built->add_int32_data(type == P::FLOAT6E2M3 ? i % 64 : i % 200 - 100);
    const auto packed = must(parse<P>(wire_bytes(*built)));
    const std::vector<float> all = values_of(*built);
    CHECK(values_of(*packed) == all);
    CHECK(raw_bytes(*packed) == raw_bytes(*built));
    CHECK(all[1000] == (type == P::FLOAT6E2M3 ? -1.0F : -100.0F));

    const TensorView view = must(view_tensor(*packed));
    CHECK_FALSE(view.bytes().has_value());
    std::vector<float> tail(10);
    must(view.copy_to(tail, 991));
    CHECK(tail == std::vector<float>(all.begin() + 991, all.end()));
    check_fails(view.copy_to(tail, 992), ErrorCode::invalid_argument, "1001 values");
    check_fails(view.copy_to(tail), ErrorCode::invalid_argument, "1001 values");
  }
}

/// Its values vary, and so do the sizes of their varints.
Document<P> typed_tensor(P::DataType type, std::int64_t count) {
  Document<P> tensor;
  tensor->set_data_type(type);
  tensor->add_dims(count);
  const int bits = element_bits(type);
  std::minstd_rand random(1);
  for (std::int64_t i = 0; i < (bits < 6 ? (count * bits + 7) / 8 : count); ++i) {
    const int value = static_cast<int>(random() % 400) - 100;
    type == P::INT64 ? tensor->add_int64_data(value) : tensor->add_int32_data(value);
  }
  return tensor;
}

TEST_CASE("parts read the same in any order and from any thread, however they are stored",
          "[threads]") {
  const auto type = GENERATE(P::INT2, P::INT4, P::FLOAT6E2M3, P::BOOL, P::INT8, P::INT16, P::INT64);
  const std::size_t count = GENERATE(200U, 256U, 3072U, 5001U);
  const auto built = typed_tensor(type, static_cast<std::int64_t>(count));
  const auto packed = must(parse<P>(wire_bytes(*built)));
  auto raw = built->clone();
  raw->set_raw_data(raw_bytes(*built));
  const std::vector<float> all = values_of(*built);

  for (const P* tensor : std::initializer_list<const P*>{&*built, &*packed, &*raw}) {
    const TensorView view = must(view_tensor(*tensor));
    const auto count_wrong_parts = [&](unsigned seed) {
      std::minstd_rand random(seed);
      int wrong = 0;
      for (int i = 0; i < 30; ++i) {
        const std::size_t first = i == 20 ? count : random() % count;
        std::vector<float> part(std::min<std::size_t>(random() % 700, count - first));
        if (!view.copy_to(part, first) || !std::equal(part.begin(), part.end(), all.data() + first))
          ++wrong;
      }
      return wrong;
    };
    int wrong_in_thread = -1;
    std::thread other([&] { wrong_in_thread = count_wrong_parts(1); });
    const int wrong_here = count_wrong_parts(2);
    other.join();
    CHECK(wrong_here == 0);
    CHECK(wrong_in_thread == 0);
  }
}

TEST_CASE("a part of a long varint field is found without decoding again what precedes it") {
  std::string input =
      number_field(1, 5000) + number_field(2, P::INT8) + field(5, repeat("\1", 4999) + "\7");
  const auto tensor = must(parse<P>(borrow(input)));
  const TensorView view = must(view_tensor(*tensor));
  std::vector<int> last(1);
  must(view.copy_to(last, 4999));
  // Joining early varints would shift all later ones, for a reader that went over them again.
  std::fill_n(input.begin() + 100, 5, '\x81');
  must(TensorView(view).copy_to(last, 4999));
  CHECK(last[0] == 7);
}

TEST_CASE("a BOOL in int32_data is true unless it is zero, on every path") {
  const std::string values = varint(0) + varint(1) + varint(2) + varint(256) +
                             varint(static_cast<std::uint64_t>(-65536)) + varint(1ULL << 32);
  const std::size_t times = GENERATE(1U, 300U);
  const std::string expected = repeat(std::string("\0\1\1\1\1\0", 6), times);
  auto tensor = must(parse<P>(number_field(1, static_cast<std::int64_t>(6 * times)) +
                              number_field(2, P::BOOL) + field(5, repeat(values, times))));
  if (GENERATE(false, true)) tensor->set_int32_data(0, 0);

  CHECK(raw_bytes(*tensor) == expected);
  CHECK(values_of<int>(*tensor) == std::vector<int>(expected.begin(), expected.end()));
  std::string streamed;
  must(must(view_tensor(*tensor)).write_bytes([&](std::string_view piece) {
    return !streamed.append(piece).empty();
  }));
  CHECK(streamed == expected);
  const auto saved = must(parse<P>(wire_bytes(*tensor, {.threshold = 0, .align = 8})));
  CHECK(saved->raw_data() == expected);
  CHECK(must(diff(*tensor, *saved)).same());
}

TEST_CASE("conversion carries on across the pieces of a large tensor") {
  std::vector<std::int32_t> values(500'000);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<std::int32_t>(i);
  auto tensor = tensor_of("data_type: 6 dims: 500000");
  tensor->set_raw_data(must(encode_elements(P::INT32, values)));
  std::vector<double> part(200'000);
  must(must(view_tensor(*tensor)).copy_to(part, 250'000));
  CHECK((part == Doubles(values.begin() + 250'000, values.begin() + 450'000)));
  CHECK((values_of<double>(*tensor) == Doubles(values.begin(), values.end())));
}

#if !defined(ONNXWIRE_BUILT_WITHOUT_EXCEPTIONS) && UINTPTR_MAX > UINT32_MAX && \
    !defined(ONNXWIRE_ADDRESS_SANITIZER) && !defined(__SANITIZE_THREAD__)
TEST_CASE("values that no memory can hold are an error") {
  // The bytes are never read, as there is no room for the first of them.
  constexpr std::int64_t size = std::int64_t{1} << 54;
  const char byte = 0;
  auto tensor = tensor_of("data_type: 2");
  tensor->add_dims(size);
  tensor->set_raw_data(borrow(&byte, size));
  const TensorView view = must(view_tensor(*tensor));
  check_fails(view.to_vector<double>(), ErrorCode::out_of_memory, "out of memory");
  check_fails(view.share_bytes(), ErrorCode::out_of_memory, "out of memory");
}
#endif

TEST_CASE("a vector that is filled in several parts gets every value") {
  constexpr std::size_t count = 300'001;
  std::string bytes(count, '\0');
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<char>(i % 251);
  const auto tensor = must(make_tensor("w", P::UINT8, {count}, borrow(bytes)));
  const Doubles values = values_of<double>(*tensor);
  REQUIRE(values.size() == count);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i) wrong += values[i] != static_cast<double>(i % 251);
  CHECK(wrong == 0);
}

TEST_CASE("a span is given only for the right type, alignment and byte order") {
  alignas(8) char storage[16] = {};
  auto tensor = tensor_of("data_type: 1 dims: 2");
  for (const std::size_t offset : {0U, 1U}) {
    float_bytes({1, 2}).copy(storage + offset, 8);
    tensor->set_raw_data(borrow(storage + offset, 8));
    const TensorView view = must(view_tensor(*tensor));
    CHECK((view.bytes()->data() == storage + offset));
    CHECK_FALSE(view.span<std::int32_t>().has_value());
    REQUIRE(view.span<float>().has_value() ==
            (offset == 0 && std::endian::native == std::endian::little));
    if (view.span<float>()) CHECK((*view.span<float>())[1] == 2);
    CHECK(values_of(*tensor) == std::vector<float>{1, 2});
  }
  CHECK(must(view_tensor(*tensor_of(R"(data_type: 9 raw_data: "\1")"))).span<bool>().has_value());
  CHECK_FALSE(
      must(view_tensor(*tensor_of(R"(data_type: 9 raw_data: "\2")"))).span<bool>().has_value());
}

TEST_CASE("strings and complex numbers have their own element types") {
  const auto strings = tensor_of(R"(data_type: 8 dims: 2 string_data: ["a", "\377"])");
  CHECK(values_of<std::string_view>(*strings) == std::vector<std::string_view>{"a", "\377"});
  check_fails(must(view_tensor(*strings)).to_vector<float>(), ErrorCode::invalid_argument,
              "STRING to FLOAT");
  CHECK(values_of<std::complex<double>>(*tensor_of("data_type: 14 float_data: [1, 2]"))[0] ==
        std::complex<double>(1, 2));
}

TEST_CASE("data that disagrees with the shape is refused") {
  const std::pair<const char*, const char*> cases[] = {
      {R"(name: "w" data_type: 1 dims: 3 raw_data: "12345678")",
       "tensor 'w': its shape and type need 12 bytes, but raw_data has 8"},
      {"data_type: 1 dims: 3 float_data: 1", "need 3 values in float_data, but it has 1"},
      {"data_type: 7 float_data: 1", "in int64_data"},
      {R"(data_type: 8 raw_data: "a")", "in string_data"},
      {"data_type: 1 dims: -1", "negative"},
      {"data_type: 1 dims: [4611686018427387904, 8]", "overflows"},
      {"data_type: 1 dims: 4611686018427387904", "overflows"},
      {"float_data: 1", "no data_type"},
      {"data_type: 99", "99 is unknown"},
      {"data_type: 1 float_data: 1 segment {}", "segment"},
  };
  for (const auto& [text, cause] : cases)
    check_fails(view_tensor(*tensor_of(text)), ErrorCode::invalid_tensor, cause);
  CHECK(must(element_count(*tensor_of("dims: [4611686018427387904, 8, 0]"))) == 0);
}

TEST_CASE("narrowing rounds to nearest even, once") {
  CHECK(encoded(P::FLOAT16, {2049, 2051, 2049.0000001}) == little_endian(0x6801'6802'6800, 6));
  CHECK(encoded(P::FLOAT16, {65519, 65520, 0x1p-25}) == little_endian(0x0000'7c00'7bff, 6));
  CHECK(encoded(P::FLOAT8E4M3FN, {464, 465}) == "\x7e\x7f");
  CHECK(encoded(P::FLOAT8E4M3FN, {1e9, -1e9}, Overflow::saturate) == "\x7e\xfe");
  const std::vector<std::int64_t> just_above_a_tie = {(std::int64_t{257} << 54) + 1};
  CHECK(must(encode_elements(P::BFLOAT16, just_above_a_tie)).view() == little_endian(0x5e81, 2));
}

TEST_CASE("integers drop a fraction, and refuse what does not fit") {
  CHECK(encoded(P::INT8, {-128.9, 127.9}) == "\x80\x7f");
  for (const double value : {128.0, -129.0, std::nan(""), 1e300}) {
    check_fails(encode_elements(P::INT8, Doubles{0, value}), ErrorCode::invalid_argument,
                "element 1 does not fit INT8");
  }
  const auto huge = tensor_of("data_type: 13 uint64_data: 9223372036854775808");
  check_fails(must(view_tensor(*huge)).to_vector<std::int64_t>(), ErrorCode::invalid_argument,
              "does not fit INT64");
  CHECK(values_of<std::int64_t>(*tensor_of("data_type: 7 int64_data: -9223372036854775808"))[0] ==
        std::numeric_limits<std::int64_t>::min());
}

Document<SparseTensorProto> sparse_with(
    const std::string& indices, const std::string& values = "data_type: 1 float_data: [5, 6]") {
  return from_text<SparseTensorProto>("dims: [2, 3] values { dims: 2 " + values +
                                      " } indices { data_type: 7 " + indices + " }");
}

TEST_CASE("sparse tensors expand from both layouts of indices") {
  for (const char* indices :
       {"dims: 2 int64_data: [1, 5]", "dims: [2, 2] int64_data: [0, 1, 1, 2]"}) {
    const auto sparse = sparse_with(indices);
    const SparseTensorView view = must(view_sparse_tensor(*sparse));
    Doubles dense(6, 9);
    must(view.copy_to(dense));
    CHECK(dense == Doubles{0, 5, 0, 0, 0, 6});
    check_fails(view.copy_to(Doubles(5)), ErrorCode::invalid_argument, "6 values");

    const auto nibbles = sparse_with(indices, "data_type: 21 int32_data: 0x65");
    std::string bytes(3, 'x');
    must(must(view_sparse_tensor(*nibbles)).copy_bytes(bytes.data(), bytes.size()));
    CHECK(bytes == little_endian(0x600050, 3));

    const auto strings = sparse_with(indices, "data_type: 8 string_data: ['a', 'b']");
    std::vector<std::string_view> texts(6, "x");
    must(must(view_sparse_tensor(*strings)).copy_to(texts));
    CHECK(texts == std::vector<std::string_view>{"", "a", "", "", "", "b"});
  }
}

TEST_CASE("faulty sparse indices are refused") {
  const std::pair<const char*, const char*> cases[] = {
      {"dims: 2 int64_data: [1, 6]", "index 6 of value 1 is out of range"},
      {"dims: 2 int64_data: [-1, 2]", "index -1"},
      {"dims: [2, 2] int64_data: [0, 3, 1, 0]", "index 3 of value 0"},
      {"dims: 2 int64_data: [4, 4]", "position 4 twice"},
      {"dims: 1 int64_data: 1", "must be [2] or [2, 2]"},
      {"dims: 2 int64_data: 1", "indices: "},
  };
  for (const auto& [indices, cause] : cases)
    check_fails(view_sparse_tensor(*sparse_with(indices)), ErrorCode::invalid_tensor, cause);
}

}  // namespace
}  // namespace onnxwire::test
