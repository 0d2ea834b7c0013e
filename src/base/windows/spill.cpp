#include <atomic>

#include "base/format.hpp"
#include "base/system.hpp"
#include "base/windows/api.hpp"

namespace weft::system {

using namespace windows;

std::string spill_folder() { return temporary_folder(); }

// The view keeps the file open, and making the mapping reserves its blocks.
std::byte* map_new_file(const std::string& folder, std::uint64_t size, std::error_code& error) {
  static std::atomic<std::uint64_t> serial = 0;
  Handle file, mapping;
  do {
    const std::string path = formatted("{}/weft-{}-{}", folder, ::GetCurrentProcessId(), serial++);
    file = own(::CreateFileW(widen(path).c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                             CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
  } while (!file && ::GetLastError() == ERROR_FILE_EXISTS);
  if (file) {
    mapping = own(::CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE,
                                       static_cast<DWORD>(size >> 32), static_cast<DWORD>(size),
                                       nullptr));
  }
  void* start = mapping ? ::MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, size) : nullptr;
  error.assign(start == nullptr ? static_cast<int>(::GetLastError()) : 0, std::system_category());
  return static_cast<std::byte*>(start);
}

void unmap_file(std::byte* start, std::uint64_t /*size*/) { ::UnmapViewOfFile(start); }

// Unlocking pages that are not locked takes them out of the working set.
void drop_pages(std::byte* start, std::uint64_t size) { ::VirtualUnlock(start, size); }

}  // namespace weft::system
