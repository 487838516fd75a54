// Descriptors that the package keeps for as long as a model lives.
#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace onnxwire::python {

/// Closes its descriptor when it ends.
class OwnedFile {
 public:
  OwnedFile() = default;
  /// A negative descriptor, as from a call that failed, gives a closed file.
  explicit OwnedFile(int descriptor) : descriptor_(descriptor) {}
  OwnedFile(OwnedFile&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  OwnedFile& operator=(OwnedFile&& other) noexcept {
    const OwnedFile old(std::exchange(descriptor_, std::exchange(other.descriptor_, -1)));
    return *this;
  }
  ~OwnedFile();

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  /// Gives it a number that the host will not miss. Returns false if there is none.
  bool set_aside();

 private:
  int descriptor_ = -1;
};

/// A path that leads to the open file, even if that has been renamed or removed.
std::string path_of_descriptor(int descriptor);

std::string temporary_folder();

/// A new file in the folder, which has no name. It is closed if there can be none.
OwnedFile temporary_file(const std::string& folder);

bool write_fully(const OwnedFile& file, std::string_view bytes);

/// Opens the same file for reading. Unlike a duplicate, the result shares no lease with it.
OwnedFile reopen(int descriptor);

}  // namespace onnxwire::python
