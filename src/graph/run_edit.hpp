// What an edit that needs no GraphEditor does around its own work.
#pragma once

#include "base/out_of_memory.hpp"
#include "onnxwire/detach_names.hpp"
#include "onnxwire/schema/model.hpp"

namespace onnxwire::detail {

/// The Result of `edit()`.
template <class Edit>
auto run_edit(ModelProto& model, Edit edit) {
  return catch_out_of_memory([&] {
    detach_names(model);
    return edit();
  });
}

}  // namespace onnxwire::detail
