#include "base/subprocess.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cwchar>
#include <filesystem>

#include "base/format.hpp"
#include "base/windows/api.hpp"

namespace weft {
namespace {

using namespace windows;

// In the form that the C runtime takes apart: only backslashes before a quote are doubled.
std::wstring command_line_of(const std::vector<std::string>& arguments) {
  std::string line;
  for (const std::string& argument : arguments) {
    line += line.empty() ? "\"" : " \"";
    std::size_t backslashes = 0;
    for (const char c : argument) {
      if (c == '"') line.append(backslashes + 1, '\\');
      backslashes = c == '\\' ? backslashes + 1 : 0;
      line += c;
    }
    line.append(backslashes, '\\') += '"';
  }
  return widen(line);
}

// Each entry ends in a null. Names have no case, and may start with an equals sign.
std::wstring environment_block(const std::vector<std::string>& settings) {
  std::vector<std::wstring> own_entries(settings.size());
  std::ranges::transform(settings, own_entries.begin(), widen);
  std::wstring block;
  for (const std::wstring& entry : own_entries) block.append(entry) += L'\0';
  const std::unique_ptr<wchar_t, decltype(&::FreeEnvironmentStringsW)> inherited(
      ::GetEnvironmentStringsW(), ::FreeEnvironmentStringsW);
  for (const wchar_t* entry = inherited.get(); *entry != L'\0'; entry += std::wcslen(entry) + 1) {
    const std::size_t name_length = std::wstring_view(entry).find(L'=', 1) + 1;
    const auto replaces = [&](const std::wstring& setting) {
      return ::_wcsnicmp(setting.c_str(), entry, name_length) == 0;
    };
    if (std::ranges::none_of(own_entries, replaces)) block.append(entry) += L'\0';
  }
  return block + L'\0';
}

/// Appends what has arrived, and says whether anything had.
bool read_some(HANDLE pipe, std::string& output) {
  DWORD count = 0;
  if (!::PeekNamedPipe(pipe, nullptr, 0, nullptr, &count, nullptr) || count == 0) return false;
  std::string chunk(count, '\0');
  if (!::ReadFile(pipe, chunk.data(), count, &count, nullptr)) return false;
  output.append(chunk, 0, count);
  return true;
}

// The child's end is waited for, and not the pipe's, which a grandchild may hold open.
CommandResult collect(HANDLE child, HANDLE pipe, double timeout_seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeout_seconds);
  CommandResult result;
  while (::WaitForSingleObject(child, read_some(pipe, result.output) ? 0 : 20) == WAIT_TIMEOUT) {
    if (Clock::now() < deadline) continue;
    ::TerminateProcess(child, 1);
    ::WaitForSingleObject(child, INFINITE);
    result.failure = formatted("was stopped after {} s", timeout_seconds);
    return result;
  }
  while (read_some(pipe, result.output) && Clock::now() < deadline) continue;
  DWORD status = 0;
  ::GetExitCodeProcess(child, &status);
  if (status != 0) result.failure = formatted("exited with status {}", status);
  return result;
}

}  // namespace

CommandResult run_command(const Command& command) {
  const std::string& program = command.arguments.at(0);
  HANDLE reading = nullptr, writing = nullptr;
  if (!::CreatePipe(&reading, &writing, nullptr, 0)) {
    fail(ErrorCode::io, "cannot make a pipe: {}", message_of());
  }
  const Handle pipe(reading), childs_end(writing);
  ::SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  STARTUPINFOW start{.cb = sizeof start,
                     .dwFlags = STARTF_USESTDHANDLES,
                     .hStdInput = ::GetStdHandle(STD_INPUT_HANDLE),
                     .hStdOutput = writing,
                     .hStdError = ::GetStdHandle(STD_ERROR_HANDLE)};
  std::wstring line = command_line_of(command.arguments);
  std::wstring settings = environment_block(command.environment);
  PROCESS_INFORMATION started{};
  if (!::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_UNICODE_ENVIRONMENT,
                        settings.data(), nullptr, &start, &started)) {
    return {.failure = formatted("{} cannot be started: {}", program, message_of())};
  }
  const Handle child(started.hProcess), thread(started.hThread);
  CommandResult result = collect(child.get(), reading, command.timeout_seconds);
  if (!result.failure.empty()) result.failure.insert(0, program + " ");
  return result;
}

std::string program_path() {
  std::string path = module_path(nullptr);
  if (path.empty()) fail(ErrorCode::io, "cannot find this program's path: {}", message_of());
  return path;
}

TemporaryFolder::TemporaryFolder() {
  static std::atomic<std::uint64_t> serial = 0;
  while (true) {
    path_ = formatted("{}/weft-{}-{}.d", temporary_folder(), ::GetCurrentProcessId(), serial++);
    if (::CreateDirectoryW(widen(path_).c_str(), nullptr)) return;
    if (const DWORD cause = ::GetLastError(); cause != ERROR_ALREADY_EXISTS) {
      fail(ErrorCode::io, "cannot make the folder {}: {}", path_, message_of(cause));
    }
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(widen(path_), ignored);
}

}  // namespace weft
