#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <string_view>

#include "base/file.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "base/threads.hpp"

namespace weft {
namespace {

constexpr unsigned most_threads = 1024;

std::atomic<unsigned> chosen_count = 0;

std::string contents_of(const std::string& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return {};
  }
}

// `limit` is a time and a period, as in "150000 100000". A time of "max" or -1 sets no limit.
std::optional<unsigned> processors_in(const std::string& limit) {
  char* rest = nullptr;
  const long long time = std::strtoll(limit.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (time <= 0 || period <= 0) return std::nullopt;
  return static_cast<unsigned>(std::min<long long>((time - 1) / period + 1, most_threads));
}

// A group is bound by its ancestors' limits too.
void lower_to_group(std::optional<unsigned>& least, const std::string& top, std::string path,
                    bool is_unified) {
  for (;; path.resize(path.rfind('/'))) {
    const std::string prefix = top + path + "/cpu.";
    const std::optional<unsigned> limit = processors_in(
        is_unified ? contents_of(prefix + "max")
                   : contents_of(prefix + "cfs_quota_us") + contents_of(prefix + "cfs_period_us"));
    if (limit && (!least || *limit < *least)) least = limit;
    if (path.find('/') == path.npos) return;
  }
}

unsigned default_count() {
  const std::optional<std::string> text = environment("WEFT_THREADS");
  if (!text) return std::min(host_threads(), processor_quota().value_or(most_threads));
  unsigned count = 0;
  const char* const end = text->data() + text->size();
  if (std::from_chars(text->data(), end, count).ptr != end || count == 0 || count > most_threads) {
    fail(ErrorCode::invalid_argument, "WEFT_THREADS is '{}', not a count from 1 to {}", *text,
         most_threads);
  }
  return count;
}

}  // namespace

std::optional<unsigned> processor_quota(const std::string& root) {
  std::optional<unsigned> least;
  // Each line is a number, a list of controllers that is empty for version 2, and a path.
  const std::string groups = contents_of(root + "/proc/self/cgroup");
  for (std::string_view rest = groups; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const std::size_t first = line.find(':'), second = line.find(':', first + 1);
    if (second == line.npos) continue;
    const std::string_view controllers = line.substr(first + 1, second - first - 1);
    std::string path(line.substr(second + 1));
    if (path == "/") path.clear();
    if (controllers.empty()) {
      lower_to_group(least, root + "/sys/fs/cgroup", path, true);
    } else if (formatted(",{},", controllers).find(",cpu,") != std::string::npos) {
      lower_to_group(least, root + "/sys/fs/cgroup/cpu", path, false);
    }
  }
  return least;
}

unsigned thread_count() {
  if (const unsigned count = chosen_count.load(std::memory_order_relaxed)) return count;
  static const unsigned usual = default_count();
  return usual;
}

void set_thread_count(unsigned count) {
  if (count > most_threads) {
    fail(ErrorCode::invalid_argument, "set_thread_count: {} is over the limit of {}", count,
         most_threads);
  }
  chosen_count = count;
}

}  // namespace weft
