// What must hold before a message is written out with its references as they are.
#pragma once

#include "base/out_of_memory.hpp"
#include "data/hidden_data.hpp"
#include "message/sources.hpp"

namespace onnxwire::detail {

/// Fails if a tensor refers to a data file that has been replaced or rewritten since it was loaded,
/// as a copy of its reference would lead to other weights.
Result<void> refuse_stale_references(const Message& root);

/// For a format that can be read back. `print(sink)` runs only if the message's references still
/// lead to its data and it holds no hidden data, and succeeds only if its files have not changed.
template <class Print>
Result<void> print_faithfully(const Message& message, const Sink& sink, Print print) {
  return catch_out_of_memory([&] {
    return MappedSources(message).stream(sink, [&](const Sink& out) -> Result<void> {
      ONNXWIRE_TRY(refuse_stale_references(message));
      ONNXWIRE_TRY(refuse_inline_hidden_data(message));
      return print(out);
    });
  });
}

}  // namespace onnxwire::detail
