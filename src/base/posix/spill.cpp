#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/process.hpp"
#include "base/system.hpp"

namespace weft::system {
namespace {

/// Reserves the blocks, since a full disk would otherwise be a signal. Gives an `errno`, or 0.
int reserve(int descriptor, std::uint64_t size) {
  struct statvfs disk{};
  if (::fstatvfs(descriptor, &disk) == 0 && size / disk.f_frsize > disk.f_bavail) return ENOSPC;
  const auto length = static_cast<off_t>(size);
#ifdef __APPLE__
  fstore_t blocks{.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = length};
  const bool reserved = ::fcntl(descriptor, F_PREALLOCATE, &blocks) != -1;
  return reserved && ::ftruncate(descriptor, length) == 0 ? 0 : errno;
#else
  return ::posix_fallocate(descriptor, 0, length);
#endif
}

}  // namespace

std::string spill_folder() {
  return environment("TMPDIR").value_or(::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp");
}

std::byte* map_new_file(const std::string& folder, std::uint64_t size, std::error_code& error) {
  std::string path = folder + "/weft-XXXXXX";
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  int cause = descriptor < 0 ? errno : 0;
  void* start = MAP_FAILED;
  if (descriptor >= 0) {
    ::unlink(path.c_str());
    cause = reserve(descriptor, size);
    if (cause == 0)
      start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (cause == 0 && start == MAP_FAILED) cause = errno;
    ::close(descriptor);
  }
  error.assign(cause, std::generic_category());
  return cause == 0 ? static_cast<std::byte*>(start) : nullptr;
}

void unmap_file(std::byte* start, std::uint64_t size) { ::munmap(start, size); }

void drop_pages(std::byte* start, std::uint64_t size) { ::madvise(start, size, MADV_DONTNEED); }

}  // namespace weft::system
