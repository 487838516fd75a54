#include "support/scratch.hpp"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace onnxwire::test {
namespace {

namespace fs = std::filesystem;

fs::path from_utf8(std::string_view name) { return std::u8string(name.begin(), name.end()); }

std::string to_utf8(const fs::path& path) {
  const std::u8string name = path.generic_u8string();
  return {name.begin(), name.end()};
}

}  // namespace

Scratch::Scratch() {
  std::random_device random;
  do {
    folder_ = to_utf8(fs::temp_directory_path() / ("onnxwire-test-" + std::to_string(random())));
  } while (!fs::create_directory(from_utf8(folder_)));
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(from_utf8(folder_), ignored);
}

std::string Scratch::operator/(std::string_view name) const {
  std::string path = folder_ + "/" + std::string(name);
  fs::create_directories(from_utf8(path).parent_path());
  return path;
}

std::string Scratch::write(std::string_view name, std::string_view contents) const {
  std::string path = *this / name;
  std::ofstream(from_utf8(path), std::ios::binary) << contents;
  return path;
}

std::string Scratch::read(std::string_view name) const {
  std::ostringstream contents;
  contents << std::ifstream(from_utf8(*this / name), std::ios::binary).rdbuf();
  return contents.str();
}

std::set<std::string> Scratch::files() const {
  std::set<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(from_utf8(folder_))) {
    if (!entry.is_directory()) names.insert(to_utf8(entry.path()).substr(folder_.size() + 1));
  }
  return names;
}

}  // namespace onnxwire::test
