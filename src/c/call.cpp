#include "c/call.hpp"

#include <algorithm>
#include <cstring>
#include <string>

#include "onnxwire/escape.hpp"
#include "onnxwire/version.hpp"

namespace onnxwire::c {

namespace {

static_assert(static_cast<int>(ErrorCode::io) + 1 == ONNXWIRE_ERROR_IO &&
                  static_cast<int>(ErrorCode::invalid_argument) + 1 ==
                      ONNXWIRE_ERROR_INVALID_ARGUMENT,
              "the statuses follow the codes in order; only callbacks cancel, and C has none");

struct Row {
  Advice advice;
  onnxwire_advice value;
  const char* words = nullptr;  ///< Null if C++'s serve.
};

constexpr Row advice_rows[] = {
    {Advice::raise_max_depth, ONNXWIRE_ADVICE_RAISE_MAX_DEPTH},
    {Advice::raise_max_memory, ONNXWIRE_ADVICE_RAISE_MAX_MEMORY},
    {Advice::raise_max_pipe_size, ONNXWIRE_ADVICE_LOAD_FROM_FILE, "load from a file"},
    {Advice::set_base_folder, ONNXWIRE_ADVICE_SET_BASE_FOLDER, "set base_folder"},
    {Advice::repair_location, ONNXWIRE_ADVICE_REPAIR_LOCATION},
    {Advice::allow_folder, ONNXWIRE_ADVICE_ALLOW_FOLDER},
    {Advice::allow_links, ONNXWIRE_ADVICE_ALLOW_LINKS},
    {Advice::read_as_tensor, ONNXWIRE_ADVICE_READ_AS_TENSOR, "set type to \"TensorProto\""},
    {Advice::allow_over_2gib, ONNXWIRE_ADVICE_ALLOW_OVER_2GIB,
     "move the weights to external data with ONNXWIRE_PLACE_EXTERNAL, or set allow_over_2gib"},
    {Advice::keep_references, ONNXWIRE_ADVICE_KEEP_REFERENCES,
     "load with base_folder, or save without the data with ONNXWIRE_PLACE_KEEP_REFERENCES"},
    {Advice::clear_external_data, ONNXWIRE_ADVICE_CLEAR_EXTERNAL_DATA,
     "to keep that, use onnxwire_tensor_set_bytes, or clear data_location and external_data"},
    {Advice::force, ONNXWIRE_ADVICE_FORCE},
};

/// The last bytes of an onnxwire_error's `message`, as that struct cannot grow.
struct Trailer {
  std::int32_t error_number = 0;
  std::int32_t advice = ONNXWIRE_ADVICE_NONE;
};

constexpr std::size_t message_room = sizeof onnxwire_error::message - sizeof(Trailer);

Trailer trailer_of(const onnxwire_error* error) {
  Trailer trailer;
  if (error != nullptr) std::memcpy(&trailer, error->message + message_room, sizeof trailer);
  return trailer;
}

/// A long path or name comes before the cause, so it is the middle that goes.
void write_message(std::string_view text, onnxwire_error& error) noexcept {
  constexpr std::string_view gap = " ... ";
  constexpr std::size_t half = (message_room - 1 - gap.size()) / 2;
  char* end = error.message;
  const auto append = [&](std::string_view part) { end += part.copy(end, part.size()); };
  if (text.size() >= message_room) {
    append(whole_characters(text, half));
    append(gap);
    text.remove_prefix(text.size() - half);
    while (!text.empty() && (text.front() & 0xC0) == 0x80) text.remove_prefix(1);
  }
  append(text);
  *end = '\0';
}

}  // namespace

CAdvice advice_in_c(Advice advice) noexcept {
  for (const Row& row : advice_rows) {
    if (row.advice == advice)
      return {row.value, row.words != nullptr ? row.words : advice_text(advice)};
  }
  return {};
}

onnxwire_status report_failure(const Error& cause, onnxwire_error* error) noexcept {
  const auto status = static_cast<onnxwire_status>(static_cast<int>(cause.code()) + 1);
  if (error == nullptr) return status;
  const CAdvice advice = advice_in_c(cause.advice());
  const auto message = detail::catch_out_of_memory(
      [&]() -> Result<std::string> { return cause.message_with(advice.words); });
  write_message(message ? std::string_view(*message) : cause.cause(), *error);
  const Trailer trailer = {cause.error_number(), advice.value};
  std::memcpy(error->message + message_room, &trailer, sizeof trailer);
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

int onnxwire_error_number(const onnxwire_error* error) {
  return onnxwire::c::trailer_of(error).error_number;
}

onnxwire_advice onnxwire_error_advice(const onnxwire_error* error) {
  return static_cast<onnxwire_advice>(onnxwire::c::trailer_of(error).advice);
}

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
