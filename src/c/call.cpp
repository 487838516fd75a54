#include "c/call.hpp"

#include <algorithm>
#include <string>

#include "onnxwire/escape.hpp"

namespace onnxwire::c {

static_assert(static_cast<int>(ErrorCode::io) + 1 == ONNXWIRE_ERROR_IO &&
                  static_cast<int>(ErrorCode::invalid_argument) + 1 ==
                      ONNXWIRE_ERROR_INVALID_ARGUMENT,
              "the statuses follow the codes in order");

onnxwire_status report_failure(const Error& cause, onnxwire_error* error) noexcept {
  const auto status = static_cast<onnxwire_status>(static_cast<int>(cause.code()) + 1);
  if (error == nullptr) return status;
  const std::string_view text =
      detail::whole_characters(cause.message(), sizeof error->message - 1);
  error->message[text.copy(error->message, text.size())] = '\0';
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
