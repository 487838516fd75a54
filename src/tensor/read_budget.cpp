#include "tensor/read_budget.hpp"

#include "base/out_of_memory.hpp"
#include "onnxwire/detail/try.hpp"
#include "tensor/data_source.hpp"

namespace onnxwire::detail {
namespace {

Result<Bytes> data_file_of(const TensorProto& tensor) {
  ONNXWIRE_TRY_VALUE(const std::string location,
                     normalize_location(external_entry(tensor, "location").value_or("")));
  return DataSource::of(tensor)->open(location);
}

}  // namespace

bool ReadBudget::spend(std::initializer_list<const TensorView*> views) {
  std::uint64_t size = 0;
  for (const TensorView* view : views) {
    size = view->byte_size();
    // The file is open already, so only a lack of memory can fail this.
    const Result<Bytes> file = data_file_of(view->tensor());
    if (!file) throw_out_of_memory();
    if (files_.insert(file->data()).second) left_ += readings_of_each_file * file->size();
  }
  if (size > left_) return false;
  left_ -= size;
  return true;
}

}  // namespace onnxwire::detail
