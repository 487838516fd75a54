#include "cleared_lists.hpp"

#include "errors.hpp"
#include "onnxwire/detail/storage.hpp"
#include "onnxwire/reflection.hpp"

namespace onnxwire::python {

Message* ClearedLists::heir_of(const Message& owner, const FieldDescriptor& field,
                               std::size_t since) const {
  const auto first = heirs_.lower_bound({&owner, &field, since});
  return first == heirs_.upper_bound({&owner, &field, time()}) ? nullptr : first->second;
}

void ClearedLists::record(Message& owner, const FieldDescriptor* field,
                          const std::function<void()>& clear) {
  decltype(heirs_) added;
  for (const FieldDescriptor& each : owner.descriptor().fields) {
    if (each.repeated && (field == nullptr || field == &each) && take(field_size(owner, each)) != 0)
      added[{&owner, &each, time()}] = &detail::Storage::share_list(owner, each.number);
  }
  clear();
  heirs_.merge(added);
}

}  // namespace onnxwire::python
