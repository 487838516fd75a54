// The C interface, with handles that free themselves.
#pragma once

#include <memory>
#include <string>

#include "onnxwire/onnxwire.h"
#include "support/models.hpp"

namespace onnxwire::test {

class CDocument {
 public:
  explicit CDocument(const Message& source) {
    const std::string bytes = wire_bytes(source);
    const std::string type(source.descriptor().name);
    onnxwire_load_options options = {};
    options.type = type.c_str();
    REQUIRE(onnxwire_load_memory(bytes.data(), bytes.size(), &options, &handle, nullptr) ==
            ONNXWIRE_OK);
  }
  CDocument() = default;
  CDocument(const CDocument&) = delete;
  CDocument& operator=(const CDocument&) = delete;
  ~CDocument() { onnxwire_document_free(handle); }

  onnxwire_message* root() const { return onnxwire_document_root(handle); }

  onnxwire_document* handle = nullptr;
};

inline std::string text_of(onnxwire_string string) { return {string.data, string.size}; }

/// Calls a function that must succeed, with all its arguments but the error.
template <class Function, class... Arguments>
void succeeds(Function function, Arguments... arguments) {
  onnxwire_error error;
  if (function(arguments..., &error) != ONNXWIRE_OK) FAIL(error.message);
}

/// The same for one whose last argument before the error is its result.
template <class Out, class Function, class... Arguments>
Out result_of(Function function, Arguments... arguments) {
  Out out = {};
  succeeds(function, arguments..., &out);
  return out;
}

/// Calls a function that must fail, with an error to fill and without.
template <class Function, class... Arguments>
void fails(onnxwire_status status, std::string_view words, Function function,
           Arguments... arguments) {
  onnxwire_error error = {};
  CHECK(function(arguments..., &error) == status);
  INFO("expected an error with: " << words << "; got: " << error.message);
  CHECK(error.status == status);
  CHECK(contains(error.message, words));
  CHECK(function(arguments..., nullptr) == status);
}

inline std::string take_bytes(onnxwire_buffer* buffer) {
  std::string bytes = text_of(onnxwire_buffer_bytes(buffer));
  onnxwire_buffer_free(buffer);
  return bytes;
}

inline std::string serialized(const onnxwire_message* message) {
  return take_bytes(result_of<onnxwire_buffer*>(onnxwire_serialize, message, nullptr));
}

inline constexpr onnxwire_status wrong_call = ONNXWIRE_ERROR_INVALID_ARGUMENT;

}  // namespace onnxwire::test
