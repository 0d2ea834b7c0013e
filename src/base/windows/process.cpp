#include "base/process.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <bit>
#include <cstdio>

#include "base/console.hpp"
#include "base/system.hpp"
#include "base/windows/api.hpp"

// It needs windows.h first.
#include <shellapi.h>

namespace weft {

std::optional<std::string> environment(const char* name) {
  const std::wstring wide = windows::widen(name);
  std::wstring value(::GetEnvironmentVariableW(wide.c_str(), nullptr, 0), L'\0');
  const DWORD length = ::GetEnvironmentVariableW(wide.c_str(), value.data(), value.size());
  if (length == 0 || length >= value.size()) return std::nullopt;
  return windows::narrow({value.data(), length});
}

std::uint32_t fork_generation() { return 0; }

void around_fork(void (* /*before*/)(), void (* /*after*/)()) {}

std::optional<std::string> system::user_cache_folder() { return environment("LOCALAPPDATA"); }

std::uint64_t host_memory_bytes() {
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  ::GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

bool may_have_gpu() { return true; }

// A process with threads in several groups of processors has an empty mask.
unsigned host_threads() {
  DWORD_PTR allowed = 0, all = 0;
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &all) && allowed != 0) {
    return std::popcount(allowed);
  }
  return std::max<unsigned>(1, ::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

void system::without_signals(const std::function<void()>& work) noexcept { work(); }

// `argv` is in the system's code page, which may not have a path's characters.
std::vector<std::string> start_console(int argc, const char* const* argv) {
  for (std::FILE* stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
  int count = 0;
  wchar_t** const words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  if (words == nullptr) return {argv, argv + argc};
  std::vector<std::string> arguments(count);
  std::transform(words, words + count, arguments.begin(), windows::narrow);
  ::LocalFree(words);
  return arguments;
}

void set_environment(const char* name, const char* value) {
  ::SetEnvironmentVariableW(windows::widen(name).c_str(), windows::widen(value).c_str());
}

bool errors_go_to_terminal() {
  const HANDLE stream = ::GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return ::GetConsoleMode(stream, &mode) &&
         ::SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace weft
