#include "os/privacy.hpp"

#include "os/paging.hpp"

namespace onnxwire::detail {
namespace {

class MarkedBytes final : public os::MappedRegion {
 public:
  MarkedBytes(Bytes bytes, SourceFile file)
      : MappedRegion(Access::owner_of(bytes)->mapped_bytes()),
        bytes_(std::move(bytes)),
        file_(std::move(file)) {}

  bool comes_from_files() const noexcept override { return true; }
  Result<void> check_unchanged() const override {
    return Access::owner_of(bytes_)->check_unchanged();
  }
  void add_to(Privacy& privacy) const override { file_.add_to(privacy); }
  std::size_t copy_to(const os::File& target, std::string_view range) const override {
    return static_cast<const MappedRegion*>(Access::owner_of(bytes_))->copy_to(target, range);
  }

 private:
  Bytes bytes_;
  SourceFile file_;
};

}  // namespace

void SourceFile::add_to(Privacy& privacy) const {
  if (is_hidden) privacy.hidden_file = path;
  if (privacy.lists_files && !info.all_may_read)
    (is_data ? privacy.data_files : privacy.loaded_files).emplace(path, info);
}

Bytes SourceFile::mark(const Bytes& bytes) && {
  if (bytes.empty() || (info.all_may_read && !is_hidden)) return bytes;
  const Ref<Shared> owner(new MarkedBytes(bytes, std::move(*this)));
  return Access::share(bytes.view(), owner.get());
}

}  // namespace onnxwire::detail
