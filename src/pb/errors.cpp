#include "pb/errors.hpp"

#include <stdexcept>

namespace onnxwire::detail::pb {
namespace {

/// Empty if the stand-in has no such option.
std::string_view advice_in_stand_in(Advice advice, bool adjustable) {
  switch (advice) {
    case Advice::raise_max_depth:
      return adjustable ? advice_text(advice) : "";
    case Advice::raise_max_memory:
      return adjustable ? advice_text(advice) : "only ParseFromPath can allow more";
    case Advice::raise_max_pipe_size:
      return "parse a file instead";
    case Advice::set_base_folder:
      return "use ParseFromPath, and set base_folder to the folder that has the file";
    case Advice::allow_folder:
    case Advice::force:
      return advice_text(advice);
    case Advice::read_as_binary:
      return "if it is ONNX, read it with ParseFromString";
    case Advice::read_as_text:
      return "read it with TextFormat::Parse";
    case Advice::read_as_tensor:
      return "parse it as a TensorProto";
    case Advice::allow_over_2gib:
      return "give SerializeToPath the option external_data or allow_over_2gib";
    case Advice::keep_references:
      return "parse with base_folder, or save without the data with the option keep_references";
    case Advice::clear_external_data:
      return "to keep that, call clear_data_location() and clear_external_data()";
    default:
      return {};
  }
}

}  // namespace

std::string message_of(const Error& error, Limits limits) {
  return error.message_with(advice_in_stand_in(error.advice(), limits == Limits::adjustable));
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
