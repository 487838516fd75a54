#include "new_weights.hpp"

#include <sys/stat.h>

#include <atomic>
#include <mutex>

#include "long_call.hpp"
#include "onnxwire/helper/tensor.hpp"
#include "onnxwire/load.hpp"
#include "onnxwire/mapped_files.hpp"
#include "onnxwire/save.hpp"
#include "onnxwire/tensor_view.hpp"
#include "onnxwire/try.hpp"
#include "owned_file.hpp"
#include "values.hpp"

namespace onnxwire::python {
namespace {

/// No one else can reach the files, so their mappings need only be counted.
class TemporaryMappings final : public MappedFiles {
 public:
  bool prefers_reading(std::uint64_t /*size*/) const override { return false; }
  Result<void> add(std::string_view /*mapping*/, int /*descriptor*/) override {
    // Linux allows a process about 65,000 mappings. Arrays, data files and the host need theirs.
    constexpr int most = 20'000;
    return ++count_ <= most ? Result<void>() : Error(ErrorCode::io, "too many mappings");
  }
  void remove(std::string_view /*mapping*/) noexcept override { --count_; }
  bool is_intact(std::string_view /*mapping*/) noexcept override { return true; }
  std::mutex& sources_mutex() override { return mutex_; }

 private:
  std::atomic<int> count_ = 0;
  std::mutex mutex_;
};

/// The bytes go there as a tensor of their own, which is then loaded.
Result<Bytes> copy_on_disk(std::string_view bytes, const std::string& folder) {
  static auto& mappings = *new TemporaryMappings;  // Tensors may outlive all static objects.
  const OwnedFile file = temporary_file(folder);
  // A save keeps data from a private file private. This file is nameless, so no one can open it.
  if (::fchmod(file.descriptor(), 0444) != 0) return Error(ErrorCode::io, "no temporary file");

  Document<TensorProto> tensor;
  tensor->set_data_type(TensorProto::UINT8);
  tensor->add_dims(std::ssize(bytes));
  ONNXWIRE_TRY(set_tensor_bytes(*tensor, borrow(bytes)));
  ONNXWIRE_TRY(serialize_to(*tensor,
                            [&](std::string_view piece) { return write_fully(file, piece); },
                            {.align = 64, .allow_over_2gib = true}));
  ONNXWIRE_TRY_VALUE(tensor, load<TensorProto>(OpenFile{.fd = file.descriptor(), .offset = 0},
                                               {.mapped_files = &mappings}));
  ONNXWIRE_TRY_VALUE(const TensorView& view, view_tensor(*tensor));
  return view.share_bytes();
}

}  // namespace

Bytes copy_of_weight(nb::handle buffer) {
  constexpr std::size_t smallest_on_disk = 256 << 10;
  const HeldBuffer held(buffer);
  const std::string_view bytes = held.bytes();
  if (bytes.size() < smallest_on_disk) return {bytes.data(), bytes.size()};
  const auto copy = [bytes, folder = temporary_folder()](const Stop& /*stop*/) {
    const Result<Bytes> on_disk = copy_on_disk(bytes, folder);
    return on_disk ? *on_disk : Bytes(bytes.data(), bytes.size());
  };
  return call_for_size(bytes.size(), copy, OnInterrupt::wait);
}

}  // namespace onnxwire::python
