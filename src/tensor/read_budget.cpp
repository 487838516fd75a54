#include "tensor/read_budget.hpp"

#include "base/out_of_memory.hpp"
#include "tensor/external_data.hpp"
#include "tensor/shape.hpp"

namespace onnxwire::detail {

bool ReadBudget::spend(std::initializer_list<const TensorView*> views) {
  std::uint64_t size = 0;
  for (const TensorView* view : views) {
    size = view->byte_size();
    // The range is open already, so only a lack of memory can fail this.
    const Result<DataRange> range = range_of(view->tensor());
    if (!range) throw_out_of_memory();
    if (files_.insert(range->file).second) left_ += readings_of_each_file * range->file_size;
  }
  if (size > left_) return false;
  left_ -= size;
  return true;
}

Error ReadBudget::exhausted(const TensorProto& tensor, std::string_view activity) {
  return tensor_error(
      tensor,
      {"so many tensors overlap that ", activity, " them would read the data files more than ",
       readings_of_each_file, " times over"},
      ErrorCode::too_large);
}

}  // namespace onnxwire::detail
