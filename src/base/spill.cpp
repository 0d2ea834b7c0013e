#include "base/spill.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <system_error>

#include "base/format.hpp"
#include "base/process.hpp"
#include "base/system.hpp"

namespace weft {
namespace {

constexpr std::uint64_t most_on_heap = 16 << 20;
/// A fault maps the pages around it too, as many as a huge page has.
constexpr std::uintptr_t neighbourhood = 2 << 20;
constexpr std::uintptr_t largest_page = 64 << 10;

/// Never destroyed, as a global array may outlive `main`.
struct CleanMappings {
  static CleanMappings& instance() {
    static CleanMappings* const all = [] {
      auto* made = new CleanMappings;
      around_fork([] { instance().mutex.lock(); }, [] { instance().mutex.unlock(); });
      return made;
    }();
    return *all;
  }
  auto holding(std::uintptr_t address) {
    const auto found = starts.upper_bound(address);
    return found != starts.end() && found->second <= address ? found : starts.end();
  }

  std::mutex mutex;
  std::map<std::uintptr_t, std::uintptr_t> starts;  ///< By their ends.
};

std::uintptr_t address_of(const std::byte* byte) { return reinterpret_cast<std::uintptr_t>(byte); }

}  // namespace

std::shared_ptr<std::byte> allocate_spill(std::uint64_t size) {
  if (size <= most_on_heap) return {new std::byte[size], std::default_delete<std::byte[]>()};
  const std::string folder = system::spill_folder();
  std::error_code error;
  std::byte* const start = system::map_new_file(folder, size, error);
  if (error) {
    fail(ErrorCode::out_of_memory,
         "out of memory for {} bytes, which cannot be kept in '{}' either ({}); TMPDIR names the "
         "folder",
         size, folder, error.message());
  }
  note_clean_mapping({start, size});
  return {start, [size](std::byte* mapping) {
            note_dirty_mapping(mapping);
            system::unmap_file(mapping, size);
          }};
}

void note_clean_mapping(std::span<const std::byte> mapping) {
  CleanMappings& all = CleanMappings::instance();
  const std::lock_guard lock(all.mutex);
  all.starts[address_of(mapping.data()) + mapping.size()] = address_of(mapping.data());
}

void note_dirty_mapping(const std::byte* address) {
  CleanMappings& all = CleanMappings::instance();
  const std::lock_guard lock(all.mutex);
  if (const auto found = all.holding(address_of(address)); found != all.starts.end()) {
    all.starts.erase(found);
  }
}

void forget_pages(std::span<const std::byte> bytes) {
  CleanMappings& all = CleanMappings::instance();
  const std::lock_guard lock(all.mutex);
  const std::uintptr_t first = address_of(bytes.data());
  const auto found = all.holding(first);
  if (found == all.starts.end()) return;
  const std::uintptr_t start =
      std::max(found->second, first - std::min(first, first % largest_page + neighbourhood));
  const std::uintptr_t end = std::min(found->first, first + bytes.size() + neighbourhood);
  system::drop_pages(reinterpret_cast<std::byte*>(start), end - start);
}

}  // namespace weft
