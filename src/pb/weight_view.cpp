// Reading a tensor's bytes where they are.
#include "base/out_of_memory.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/try.hpp"
#include "os/paging.hpp"
#include "pb/document.hpp"
#include "pb/errors.hpp"
#include "pb/weights.hpp"
#include "tensor/external_data.hpp"

namespace onnxwire {
namespace detail::pb {
namespace {

constexpr int raw_data_number = 9;
static_assert(Schema::field<TensorProto, raw_data_number>().name == "raw_data");

/// The tensor's origin keeps the file open.
Result<Bytes> external_bytes(const MessageLite& tensor) {
  ONNXWIRE_TRY_VALUE(const Document<Message> copy, to_document(tensor));
  return read_external_data(static_cast<const TensorProto&>(*copy));
}

Result<Bytes> find_bytes(const MessageLite& tensor) {
  const auto& weights = typed_slot<TensorProto, raw_data_number>(tensor);
  const Bytes* in_file = only_in_file(weights);
  Bytes bytes = in_file != nullptr ? *in_file : borrow(weights.get());
  if (is_external(tensor)) {
    if (!bytes.empty()) {
      return Error(ErrorCode::external_data,
                   "the tensor has raw_data, but its data_location is EXTERNAL");
    }
    ONNXWIRE_TRY_VALUE(bytes, external_bytes(tensor));
  }
  ONNXWIRE_TRY(check_unchanged(bytes));
  return bytes;
}

}  // namespace

onnxwire::pb::WeightView Access::view(std::string_view bytes, Shared* owner, std::string error) {
  onnxwire::pb::WeightView view;
  if (!bytes.empty()) view.data_ = bytes.data();
  view.size_ = bytes.size();
  view.owner_ = retain(owner);
  view.error_ = std::move(error);
  return view;
}

onnxwire::pb::WeightView view_weights(const MessageLite& tensor) {
  const Result<Bytes> bytes = catch_out_of_memory([&] { return find_bytes(tensor); });
  if (bytes) return Access::view(bytes->view(), detail::Access::owner_of(*bytes), {});
  std::string reason;
  report(
      bytes.error(), [&]() -> auto& { return reason; });
  return Access::view({}, nullptr, std::move(reason));
}

}  // namespace detail::pb

pb::WeightView::WeightView(const WeightView& other)
    : data_(other.data_), size_(other.size_), error_(other.error_) {
  owner_ = detail::retain(other.owner_);
}

pb::WeightView::~WeightView() {
  os::done_with({data_, size_}, owner_);
  detail::release(owner_);
}

}  // namespace onnxwire
