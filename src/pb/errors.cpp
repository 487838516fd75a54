#include "pb/errors.hpp"

#include <stdexcept>

#include "onnxwire/detail/rewording.hpp"

namespace onnxwire::detail::pb {
namespace {

constexpr Rewording for_other_names[] = {
    {"; read it with load_text", "; read it with TextFormat::Parse"},
    {"; load it as a TensorProto", "; parse it as a TensorProto"},
    {"; raise max_pipe_size, or load from a file", "; parse a file instead"},
    {"; set base_folder or a resolver", "; use ParseFromPath, and for a pipe set base_folder"},
    {", use set_tensor_bytes, or call", ", call"},
    {"with DataPlacement::external", "with the option external_data"},
    {"with DataPlacement::keep_references", "with the option keep_references"},
};

constexpr Rewording for_fixed_limits[] = {
    {"; raise max_depth to allow it", ""},
    {"; raise max_memory to allow it", "; only ParseFromPath can allow more"},
};

}  // namespace

std::string message_of(const Error& error, Limits limits) {
  std::string message(error.message());
  reword(message, for_other_names);
  if (limits == Limits::fixed) reword(message, for_fixed_limits);
  return message;
}

void require(const Result<void>& outcome) {
  if (outcome) return;
  if (outcome.error().code() == ErrorCode::out_of_memory) throw_out_of_memory();
#if defined(__cpp_exceptions)
  throw std::runtime_error(message_of(outcome.error()));
#else
  panic(message_of(outcome.error()).c_str());
#endif
}

}  // namespace onnxwire::detail::pb
