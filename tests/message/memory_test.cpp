// What the arena promises when memory runs out, and to the host and its sanitizer.
#include <fstream>
#include <new>
#include <sstream>

#include "message/slots.hpp"
#include "onnxwire/onnxwire.hpp"
#include "support/models.hpp"
#include "support/random_wire.hpp"
#include "support/wire.hpp"

namespace onnxwire::test {
namespace {

/// An empty document in which allocations fail, as the system's would, beyond `budget`.
Document<Message> document_within(const Descriptor& type, std::uint64_t budget) {
  detail::Arena& arena = *detail::Arena::create(512, 512 + budget);
  return {detail::AdoptRoot(), detail::try_new_message(arena, type)};
}

bool is_consistent(const Message& root) {
  bool consistent = *must(parse(root.descriptor(), wire_bytes(root))) == root;
  walk<Message>(root, [&](const Message& message) {
    for (const FieldDescriptor& field : message.descriptor().fields) {
      if (field.repeated || detail::is_present(message, field)) continue;
      consistent = consistent && detail::slot_of(message, field) == 0;
    }
  });
  return consistent;
}

/// Runs `edit(target, source)` with ever more memory, until it says that it had enough.
template <class Edit>
void starve(Edit edit) {
  RandomWire random(4, Style::eccentric);
  for (const Descriptor* type : {&GraphProto::descriptor(), &AttributeProto::descriptor(),
                                 &TensorProto::descriptor(), &TypeProto::descriptor()}) {
    std::string input = tag(50, 3) + repeat(number_field(1, 2), 40) + tag(50, 4);
    while (input.size() < 1000) input += random.message(*type, 2);
    const auto source = must(parse(*type, input));
    for (std::uint64_t budget = 0;; budget += 40) {
      auto target = document_within(*type, budget);
      const bool done = edit(*target, *source);
      detail::arena_of(*target).lift_budget();
      REQUIRE(is_consistent(*target));
      if (!done) continue;
      CHECK(budget > 0);
      CHECK((*target == *source));
      break;
    }
  }
}

TEST_CASE("merging bytes without enough memory is an error, and leaves a valid message") {
  starve([](Message& target, const Message& source) {
    return target.merge_from(wire_bytes(source)).has_value();
  });
}

TEST_CASE("unknown fields are set whole or not at all") {
  const std::string many = repeat(number_field(99, 1), 50);
  bool done = false;
  for (std::uint64_t budget = 400; !done; budget += 40) {
    auto node = document_within(NodeProto::descriptor(), budget);
    must(node->set_unknown_fields(number_field(98, 1)));
    done = node->set_unknown_fields(many).has_value();
    CHECK((budget > 400 || !done));
    REQUIRE(node->unknown_fields() == (done ? many : number_field(98, 1)));
  }
}

#if !defined(ONNXWIRE_BUILT_WITHOUT_EXCEPTIONS)
template <class Work>
bool has_memory_for(Work work) {
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

TEST_CASE("a merge that runs out of memory throws, and leaves a valid message") {
  starve([](Message& target, const Message& source) {
    return has_memory_for([&] { target.merge_from(source); });
  });
}

TEST_CASE("a copy that runs out of memory throws, and changes nothing") {
  starve([](Message& target, const Message& source) {
    const bool done = has_memory_for([&] { target.copy_from(source); });
    REQUIRE((done || wire_bytes(target).empty()));
    return done;
  });
}
#endif

#if defined(ONNXWIRE_ADDRESS_SANITIZER)
bool ends_in_poison(const void* data, std::size_t size) {
  const char* end = static_cast<const char*>(data) + size;
  return __asan_address_is_poisoned(end - 1) == 0 && __asan_address_is_poisoned(end) != 0;
}

TEST_CASE("the byte after a text or a list is poisoned") {
  Document<TensorProto> tensor;
  tensor->set_name("abc");
  CHECK(ends_in_poison(tensor->name().data(), 3));
  CHECK(ends_in_poison(from_text<TensorProto>(R"(name: "abc")")->name().data(), 3));

  tensor->mutable_float_data()->reserve(10);
  tensor->mutable_float_data()->add_all({1, 2, 3});
  CHECK(ends_in_poison(tensor->float_data().data(), 3 * sizeof(float)));
  tensor->mutable_float_data()->remove_at(0, 2);
  CHECK(ends_in_poison(tensor->float_data().data(), sizeof(float)));

  for (const std::size_t count : {std::size_t{1}, std::size_t{9}, std::size_t{5001}}) {
    const auto parsed = must(parse<AttributeProto>(repeat(tag(7, 5) + float_bytes({1}), count)));
    CHECK(ends_in_poison(parsed->floats().data(), count * sizeof(float)));
  }
}
#endif

#if defined(__linux__) && defined(__x86_64__)
/// The kernel's flags for the mapping that holds `address`.
std::string mapping_flags(const void* address) {
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  std::ifstream mappings("/proc/self/smaps");
  bool inside = false;
  for (std::string line; std::getline(mappings, line);) {
    if (inside && line.starts_with("VmFlags:")) return line;
    std::istringstream words(line);
    std::uintptr_t first = 0, last = 0;
    if (words >> std::hex >> first && words.get() == '-' && words >> last)
      inside = first <= wanted && wanted < last;
  }
  return "";
}

TEST_CASE("memory from malloc gets no advice") {
  Document<TensorProto> tensor;
  tensor->set_raw_data(std::string(5 << 20, 'x'));
  const Bytes bytes = must(serialize(*tensor));
  const std::string flags = mapping_flags(bytes.data() + bytes.size() / 2);
  CHECK(contains(flags, " wr"));
  CHECK_FALSE(contains(flags, " hg"));
}
#endif

}  // namespace
}  // namespace onnxwire::test
