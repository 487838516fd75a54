#include "c/call.hpp"

#include <algorithm>
#include <string>

#include "onnxwire/detail/rewording.hpp"
#include "onnxwire/escape.hpp"
#include "onnxwire/version.hpp"

namespace onnxwire::c {

namespace {

static_assert(static_cast<int>(ErrorCode::io) + 1 == ONNXWIRE_ERROR_IO &&
                  static_cast<int>(ErrorCode::invalid_argument) + 1 ==
                      ONNXWIRE_ERROR_INVALID_ARGUMENT,
              "the statuses follow the codes in order; only callbacks cancel, and C has none");

constexpr detail::Rewording in_names_of_c[] = {
    {"; set base_folder or a resolver", "; set base_folder"},
    {"; raise max_pipe_size, or load from a file", "; load from a file"},
    {"use set_tensor_bytes, or call clear_data_location() and clear_external_data()",
     "use onnxwire_tensor_set_bytes, or clear data_location and external_data"},
    {"with DataPlacement::external", "with ONNXWIRE_PLACE_EXTERNAL"},
    {"with DataPlacement::keep_references", "with ONNXWIRE_PLACE_KEEP_REFERENCES"},
};

/// A long path or name comes before the cause, so it is the middle that goes.
void write_message(std::string_view text, onnxwire_error& error) noexcept {
  constexpr std::string_view gap = " ... ";
  constexpr std::size_t half = (sizeof error.message - 1 - gap.size()) / 2;
  char* end = error.message;
  const auto append = [&](std::string_view part) { end += part.copy(end, part.size()); };
  if (text.size() >= sizeof error.message) {
    append(detail::whole_characters(text, half));
    append(gap);
    text.remove_prefix(text.size() - half);
    while (!text.empty() && (text.front() & 0xC0) == 0x80) text.remove_prefix(1);
  }
  append(text);
  *end = '\0';
}

}  // namespace

onnxwire_status report_failure(const Error& cause, onnxwire_error* error) noexcept {
  const auto status = static_cast<onnxwire_status>(static_cast<int>(cause.code()) + 1);
  if (error == nullptr) return status;
  const Result<std::string> reworded = detail::catch_out_of_memory([&]() -> Result<std::string> {
    std::string text = cause.message();
    detail::reword(text, in_names_of_c);
    return text;
  });
  write_message(reworded ? *reworded : cause.message(), *error);
  error->status = status;
  return status;
}

Error wrong_argument(std::string_view cause) { return {ErrorCode::invalid_argument, cause}; }

Result<void> require(std::initializer_list<const void*> arguments) {
  if (std::find(arguments.begin(), arguments.end(), nullptr) == arguments.end()) return {};
  return wrong_argument("an argument that the call needs is NULL");
}

Result<void> require_type(const onnxwire_message* handle, const Descriptor& type) {
  ONNXWIRE_TRY(require({handle}));
  const Descriptor& given = message_of(handle).descriptor();
  if (&given == &type) return {};
  return wrong_argument("the call needs a message of type " + std::string(type.name) + ", not " +
                        std::string(given.name));
}

Result<std::string_view> view_of(const void* data, std::size_t size) {
  if (size == 0) return std::string_view("");
  ONNXWIRE_TRY(require({data}));
  return std::string_view(static_cast<const char*>(data), size);
}

}  // namespace onnxwire::c

const char* onnxwire_version() { return onnxwire::library_version.data(); }

onnxwire_string onnxwire_str(const char* text) {
  return onnxwire::c::string_of(text == nullptr ? "" : text);
}

bool onnxwire_string_equal(onnxwire_string a, onnxwire_string b) {
  if (a.size != b.size) return false;
  return a.size == 0 ||
         (a.data != nullptr && b.data != nullptr && std::equal(a.data, a.data + a.size, b.data));
}

onnxwire_string onnxwire_buffer_bytes(const onnxwire_buffer* buffer) {
  return onnxwire::c::string_of(buffer == nullptr ? "" : buffer->bytes.view());
}

void onnxwire_buffer_free(onnxwire_buffer* buffer) { delete buffer; }
