#include "c_api/handles.hpp"

#include <mutex>
#include <unordered_map>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::c {
namespace {

struct Entry {
  std::string_view kind;
  std::shared_ptr<const void> object;
};

struct Table {
  std::mutex mutex;
  std::uint64_t last = 0;
  std::unordered_map<std::uint64_t, Entry> entries;

  auto place_of(std::string_view kind, std::uint64_t id) {
    const auto found = entries.find(id);
    if (found != entries.end() && found->second.kind == kind) return found;
    const char* why = id == 0                                ? "is zeroed"
                      : found == entries.end() && id <= last ? "was released"
                                                             : "was never made";
    refuse(formatted("the {} handle {} {}", kind, id, why));
  }
};

// Never destroyed, as a handle may be used after `main` has returned.
Table& table() {
  static Table* const instance = [] {
    auto* made = new Table;
    around_fork([] { table().mutex.lock(); }, [] { table().mutex.unlock(); });
    return made;
  }();
  return *instance;
}

}  // namespace

std::uint64_t add_entry(std::string_view kind, std::shared_ptr<const void> object) {
  Table& all = table();
  const std::lock_guard lock(all.mutex);
  all.entries.emplace(++all.last, Entry{kind, std::move(object)});
  return all.last;
}

std::shared_ptr<const void> find_entry(std::string_view kind, std::uint64_t id) {
  Table& all = table();
  const std::lock_guard lock(all.mutex);
  return all.place_of(kind, id)->second.object;
}

void remove_entry(std::string_view kind, std::uint64_t id) {
  if (id == 0) return;
  Table& all = table();
  std::unique_lock lock(all.mutex);
  // The object's end may wait for a device, or call a deleter that comes back here.
  const auto removed = all.entries.extract(all.place_of(kind, id));
  lock.unlock();
}

}  // namespace weft::c
