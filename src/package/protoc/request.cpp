#include "request.hpp"

#include <sstream>

#include "onnxwire/try.hpp"

namespace onnxwire::protoc {
namespace {

namespace fs = std::filesystem;

constexpr bool has_drives = fs::path::preferred_separator == '\\';

Error bad_request(const std::string& text) { return Error(ErrorCode::invalid_argument, text); }

void add_import_folders(const std::string& list, std::vector<fs::path>& folders) {
  std::istringstream parts(list);
  for (std::string part; std::getline(parts, part, has_drives ? ';' : ':');) {
    if (part.starts_with('=')) part.erase(0, 1);  // As in `-I=folder`.
    if (!part.empty()) folders.emplace_back(part);
  }
}

/// Options for the generator, such as `lite:` or `dllexport_decl=API:`, may come before the folder.
std::string without_options(const std::string& value) {
  const std::size_t colon = value.find(':');
  return colon == std::string::npos || (has_drives && colon == 1) ? value : value.substr(colon + 1);
}

/// As protoc does, takes a file's own path, or else one that starts from an import folder.
Result<Input> find_input(const fs::path& given, const std::vector<fs::path>& folders) {
  const bool exists = fs::is_regular_file(given);
  const fs::path whole = fs::absolute(given).lexically_normal();
  for (const fs::path& folder : exists ? folders : std::vector<fs::path>()) {
    const fs::path below = whole.lexically_relative(fs::absolute(folder).lexically_normal());
    if (!below.empty() && *below.begin() != "..") return Input{given, below.generic_string()};
  }
  const fs::path name = given.lexically_normal();
  if (!name.empty() && !name.has_root_path() && *name.begin() != "..") {
    for (const fs::path& folder : folders) {
      if (fs::is_regular_file(folder / name)) return Input{folder / name, name.generic_string()};
    }
  }
  return bad_request(given.string() + (exists ? " is in no folder that -I or --proto_path names"
                                              : ": no such file"));
}

}  // namespace

Result<Request> parse_request(const std::vector<std::string>& words) {
  Request request;
  std::vector<fs::path> files;
  std::vector<fs::path> folders;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word->empty()) continue;
    if (!word->starts_with('-')) {
      files.emplace_back(*word);
      continue;
    }
    // A value may be joined to its flag, as in `-Ifolder` and `--flag=value`, or be the next word.
    const bool is_long = word->starts_with("--");
    const std::string flag = word->substr(0, is_long ? word->find('=') : 2);
    const auto take_value = [&]() -> Result<std::string> {
      if (word->size() > flag.size()) return word->substr(flag.size() + (is_long ? 1 : 0));
      if (word + 1 == words.end()) return bad_request(flag + " needs a value");
      return *++word;
    };

    if (flag == "-h" || flag == "--help") {
      request.help = true;
    } else if (flag == "--version") {
      request.version = true;
    } else if (flag == "-I" || flag == "--proto_path") {
      ONNXWIRE_TRY_VALUE(const std::string list, take_value());
      add_import_folders(list, folders);
    } else if (flag == "--cpp_out") {
      ONNXWIRE_TRY_VALUE(const std::string value, take_value());
      request.output_folder = without_options(value);
    } else if (flag == "--dependency_out") {
      ONNXWIRE_TRY_VALUE(request.dependency_file, take_value());
    } else if (flag == "--cpp_opt" || flag == "--error_format") {
      ONNXWIRE_TRY(take_value());
    } else if (flag != "--experimental_allow_proto3_optional" && flag != "--fatal_warnings") {
      return bad_request(flag + " is not supported: this stand-in only serves --cpp_out");
    }
  }
  if (request.help || request.version) return request;

  if (files.empty()) return bad_request("no .proto file is named");
  if (request.output_folder.empty()) return bad_request("--cpp_out must name a folder");
  if (folders.empty()) folders.emplace_back(".");
  for (const fs::path& file : files) {
    ONNXWIRE_TRY_VALUE(request.inputs.emplace_back(), find_input(file, folders));
  }
  return request;
}

}  // namespace onnxwire::protoc
