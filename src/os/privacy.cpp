#include "os/privacy.hpp"

namespace onnxwire::detail {
namespace {

class MarkedBytes final : public Shared {
 public:
  MarkedBytes(Bytes bytes, SourceFile file) : bytes_(std::move(bytes)), file_(std::move(file)) {}

  std::string_view mapped_bytes() const noexcept override { return owner().mapped_bytes(); }
  bool comes_from_files() const noexcept override { return true; }
  Result<void> check_unchanged() const override { return owner().check_unchanged(); }
  void add_to(Privacy& privacy) const override { file_.add_to(privacy); }

 private:
  const Shared& owner() const noexcept { return *Access::owner_of(bytes_); }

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
