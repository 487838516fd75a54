#include "tensor/read_budget.hpp"

#include "base/strings.hpp"
#include "base/out_of_memory.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire::detail {

bool ReadBudget::spend(std::initializer_list<const TensorView*> views) {
  std::uint64_t size = 0;
  for (const TensorView* view : views) {
    size = view->byte_size();
    // The file is open already, so only a lack of memory can fail this.
    const Result<Bytes> file =
        DataSource::of(view->tensor())->open(*external_entry(view->tensor(), "location"));
    if (!file) throw_out_of_memory();
    if (files_.insert(file->data()).second) left_ += readings_of_each_file * file->size();
  }
  if (size > left_) return false;
  left_ -= size;
  return true;
}

Error ReadBudget::exhausted(std::string_view activity) {
  return failure(ErrorCode::too_large, {"the tensors' ranges overlap so much that ", activity,
                                        " them would read their data files many times over"});
}

}  // namespace onnxwire::detail
