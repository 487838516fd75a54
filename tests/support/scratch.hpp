// A folder for one test's files.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace onnxwire::test {

/// A new temporary folder, removed with all that is in it. Names are UTF-8, with `/` separators.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// The full path of `name`, after making the folders that lead to it.
  std::string operator/(std::string_view name) const;

  /// Returns the full path.
  std::string write(std::string_view name, std::string_view contents) const;
  std::string read(std::string_view name) const;

  /// The names of all files, at any depth.
  std::set<std::string> files() const;

 private:
  std::string folder_;
};

}  // namespace onnxwire::test
