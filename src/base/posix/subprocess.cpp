#include "base/subprocess.hpp"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/format.hpp"
#include "base/posix/pipe.hpp"
#include "base/process.hpp"

namespace weft {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> with_inherited(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
#ifdef __APPLE__
  char** const environ = *::_NSGetEnviron();
#endif
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    const auto replaces = [&](const std::string& setting) { return setting.starts_with(name); };
    if (std::ranges::none_of(settings, replaces)) all.emplace_back(inherited);
  }
  return all;
}

/// Appends what arrives within `milliseconds`, and says whether anything did.
bool read_some(int& descriptor, std::string& output, int milliseconds) {
  pollfd waiting{descriptor, POLLIN, 0};
  if (::poll(&waiting, 1, milliseconds) <= 0) return false;
  std::array<char, 4096> chunk{};
  const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
  if (count > 0) output.append(chunk.data(), count);
  if (count == 0) descriptor = -1;  // From now on, poll only sleeps.
  return count > 0;
}

// The child's end is waited for, and not the pipe's, which a grandchild may hold open.
CommandResult collect(pid_t child, int descriptor, double timeout_seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(timeout_seconds);
  CommandResult result;
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    if (Clock::now() > deadline) {
      ::kill(child, SIGKILL);
      ::waitpid(child, &status, 0);
      result.failure = formatted("was stopped after {} s", timeout_seconds);
      return result;
    }
    read_some(descriptor, result.output, 20);
  }
  while (read_some(descriptor, result.output, 0) && Clock::now() < deadline) continue;
  if (WIFSIGNALED(status)) {
    result.failure = formatted("was ended by signal {}", WTERMSIG(status));
  } else if (WEXITSTATUS(status) != 0) {
    result.failure = formatted("exited with status {}", WEXITSTATUS(status));
  }
  return result;
}

}  // namespace

CommandResult run_command(const Command& command) {
  const std::vector<std::string> settings = with_inherited(command.environment);
  const std::vector<char*> arguments = pointers_to(command.arguments);
  system::Pipe pipe;
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, pipe.writing(), STDOUT_FILENO);
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, command.arguments.at(0).c_str(), &actions, nullptr,
                                   arguments.data(), pointers_to(settings).data());
  ::posix_spawn_file_actions_destroy(&actions);
  pipe.close_writing();

  CommandResult result;
  if (error == 0) {
    result = collect(child, pipe.reading(), command.timeout_seconds);
  } else {
    result.failure = formatted("cannot be started: {}", std::strerror(error));
  }
  if (!result.failure.empty()) result.failure.insert(0, command.arguments[0] + " ");
  return result;
}

std::string program_path() {
  std::array<char, PATH_MAX> path{};
#ifdef __APPLE__
  std::uint32_t room = PATH_MAX;
  std::array<char, PATH_MAX> as_started{};
  // It leaves the path empty if there is no room, and `realpath` then fails.
  ::_NSGetExecutablePath(as_started.data(), &room);
  const bool found = ::realpath(as_started.data(), path.data()) != nullptr;
#else
  const bool found = ::readlink("/proc/self/exe", path.data(), path.size() - 1) >= 0;
#endif
  if (!found) fail(ErrorCode::io, "cannot find this program's path: {}", std::strerror(errno));
  return path.data();
}

TemporaryFolder::TemporaryFolder()
    : path_(environment("TMPDIR").value_or("/tmp") + "/weft-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) {
    fail(ErrorCode::io, "cannot make the folder {}: {}", path_, std::strerror(errno));
  }
}

TemporaryFolder::~TemporaryFolder() {
  const auto remove = [](const char* path, const struct stat*, int, FTW*) {
    std::remove(path);
    return 0;
  };
  ::nftw(path_.c_str(), remove, 16, FTW_DEPTH | FTW_PHYS);
}

}  // namespace weft
