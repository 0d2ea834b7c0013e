#include "base/isolation.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/posix/pipe.hpp"

// The child sends one message: its length, an `Outcome`, an error's code, and a text.

namespace weft {
namespace {

enum class Outcome : std::uint8_t { returned, threw, failed };

constexpr rlim_t memory_bytes = rlim_t{4} << 30;
/// A child that gets no processor time, as one that waits for a lock would, is ended as well.
constexpr unsigned wall_seconds_per_second = 20;

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0 || limit.rlim_cur <= value) return;
  limit.rlim_cur = value;
  ::setrlimit(resource, &limit);
}

void confine(unsigned seconds) {
  sigset_t none;
  sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU, SIGINT, SIGTERM}) {
    std::signal(signal, SIG_DFL);
  }
  if (const int nowhere = ::open("/dev/null", O_WRONLY); nowhere >= 0) {
    ::dup2(nowhere, STDOUT_FILENO);
    ::dup2(nowhere, STDERR_FILENO);
  }
  lower_limit(RLIMIT_CORE, 0);
  lower_limit(RLIMIT_CPU, seconds);
  std::array<char, 32> pages{};
  const int usage = ::open("/proc/self/statm", O_RDONLY);
  if (usage >= 0 && ::read(usage, pages.data(), pages.size() - 1) > 0) {
    const rlim_t mapped = std::strtoull(pages.data(), nullptr, 10) * ::sysconf(_SC_PAGESIZE);
    lower_limit(RLIMIT_AS, mapped + memory_bytes);
  }
}

[[noreturn]] void serve(const std::function<std::string()>& work, int pipe) noexcept {
  ByteWriter body;
  try {
    body(Outcome::returned, ErrorCode{}, work());
  } catch (const Error& error) {
    body(Outcome::threw, error.code(), std::string_view(error.what()));
  } catch (const std::bad_alloc&) {
    body(Outcome::failed, ErrorCode{}, std::string_view("exceeded the limit of 4 GiB of memory"));
  }
  ByteWriter whole;
  whole(body.take());
  const std::string message = whole.take();
  for (std::size_t sent = 0; sent < message.size();) {
    const ssize_t count = ::write(pipe, message.data() + sent, message.size() - sent);
    if (count < 0 && errno != EINTR) break;
    if (count > 0) sent += count;
  }
  ::_exit(0);
}

bool is_whole(const std::string& message) {
  std::uint64_t length = 0;
  if (message.size() < sizeof length) return false;
  std::memcpy(&length, message.data(), sizeof length);
  return message.size() - sizeof length == length;
}

// The pipe's end says nothing for sure, as another thread's child may hold it open. Nor does the
// child's status, which is lost where the program ignores SIGCHLD.
Isolated collect(pid_t child, int pipe, unsigned seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::seconds(seconds) * wall_seconds_per_second;
  std::string message;
  int status = 0;
  bool ended = false, is_late = false;
  while (!is_whole(message) && !is_late) {
    pollfd waiting{pipe, POLLIN, 0};
    if (::poll(&waiting, 1, ended ? 0 : 100) > 0) {
      std::array<char, 1 << 14> chunk{};
      const ssize_t count = ::read(pipe, chunk.data(), chunk.size());
      if (count == 0) break;
      if (count > 0) message.append(chunk.data(), count);
      continue;
    }
    if (ended) break;
    ended = ::waitpid(child, &status, WNOHANG) != 0;
    is_late = !ended && Clock::now() > deadline;
  }
  if (is_late) ::kill(child, SIGKILL);
  while (!ended && ::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (!is_whole(message)) {
    const bool timed_out = is_late || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU);
    return {.failure = timed_out ? formatted("exceeded the limit of {} s", seconds) : "crashed"};
  }
  std::uint64_t length = 0;
  Outcome outcome{};
  ErrorCode code{};
  std::string text;
  ByteReader{message}(length, outcome, code, text);
  if (outcome == Outcome::threw) throw Error(code, text);
  return outcome == Outcome::returned ? Isolated{.result = text} : Isolated{.failure = text};
}

}  // namespace

Isolated run_isolated(const std::function<std::string()>& work, unsigned seconds) {
  system::Pipe pipe;
  const pid_t child = ::fork();
  if (child < 0) return {.result = work()};
  if (child == 0) {
    const int out = ::fcntl(pipe.writing(), F_DUPFD, STDERR_FILENO + 1);
    confine(seconds);
    serve(work, out);
  }
  pipe.close_writing();
  return collect(child, pipe.reading(), seconds);
}

}  // namespace weft
