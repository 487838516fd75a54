#include "terminal.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>

#if defined(_WIN32)
#include <fcntl.h>
#include <io.h>
#include <windows.h>
// After <windows.h>, which it needs.
#include <shellapi.h>
#else
#include <unistd.h>
#endif

#include "advice.hpp"
#include "onnxwire/error_text.hpp"

namespace onnxwire::cli {
namespace {

volatile std::sig_atomic_t interrupt_seen = 0;
int output_errno = 0;

void note_interrupt(int signal) {
  interrupt_seen = signal;
  std::signal(signal, SIG_DFL);
}

}  // namespace

#if defined(_WIN32)

std::vector<std::string> start_up(int /*argc*/, char** /*argv*/) {
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);

  // `argv` is in a legacy code page, which cannot spell every file name.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 1; wide != nullptr && i < count; ++i) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, nullptr, 0, nullptr, nullptr);
    std::string word(static_cast<std::size_t>(size), '\0');
    WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word.data(), size, nullptr, nullptr);
    words.emplace_back(word.c_str());
  }
  LocalFree(wide);
  return words;
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream))), &mode) != 0;
}

#else

std::vector<std::string> start_up(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // So that a file-size limit is an error and not a crash.
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

#endif

bool print(std::string_view text) {
  if (output_errno == 0 && !text.empty() &&
      std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    output_errno = errno != 0 ? errno : EIO;
  }
  return output_errno == 0;
}

void print_to_errors(std::string_view text) {
  show_status("");
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void show_status(std::string_view line) {
  static std::size_t shown = 0;
  if (shown == 0 && line.empty()) return;
  std::string text(std::max(shown, line.size()) + 1, ' ');
  text[0] = '\r';
  line.copy(text.data() + 1, line.size());
  if (line.empty()) text += '\r';
  std::fwrite(text.data(), 1, text.size(), stderr);
  shown = line.size();
}

Status finish(Status status) {
  // A shell stops its loop only for a command that the signal itself ended.
  if (interrupted()) std::raise(interrupt_seen);
  if (output_errno == 0 && std::fflush(stdout) != 0) output_errno = errno;
  if (output_errno == 0) return status;
  return fail(about("cannot write standard output", system_failure(output_errno)));
}

void warn(std::string_view text) {
  print_to_errors("onnxwire: warning: " + std::string(text) + "\n");
}

Status fail(const Error& error) {
  // When standard output or a signal is why the work stopped, `finish` deals with that.
  if (error.code() != ErrorCode::cancelled || (output_errno == 0 && !interrupted())) {
    print_to_errors("onnxwire: " + with_flags(error) + "\n");
  }
  return Status::failure;
}

Status fail_usage(const Error& error) {
  fail(error);
  print_to_errors("Try `onnxwire --help`.\n");
  return Status::bad_usage;
}

void catch_interrupts() {
  const auto note = [](int signal) {
    if (std::signal(signal, note_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  };
  note(SIGINT);
  note(SIGTERM);
#if defined(SIGHUP)
  note(SIGHUP);
#endif
}

bool interrupted() { return interrupt_seen != 0; }

}  // namespace onnxwire::cli
