#include "base/pages.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <new>
#include <system_error>

#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft {
namespace {

constexpr std::align_val_t alignment{256};
constexpr std::uint64_t huge_page = 2 << 20;
// A multiple of the small page on every system.
constexpr std::uint64_t page_multiple = 64 << 10;

void* map(std::uint64_t size) {
  return ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

[[noreturn]] void refuse(int error) {
  fail(ErrorCode::unsupported, "the system gives no memory for code: {}",
       std::generic_category().message(error));
}

}  // namespace

std::byte* allocate_pages(std::uint64_t size) {
  if (size < huge_page)
    return static_cast<std::byte*>(::operator new(size, alignment, std::nothrow));
  size = round_up(size, page_multiple);
  void* const mapped = map(size + huge_page);
  if (mapped == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<std::uintptr_t>(mapped);
  const std::uint64_t before = round_up(address, huge_page) - address;
  std::byte* const start = static_cast<std::byte*>(mapped) + before;
  if (before != 0) ::munmap(mapped, before);
  ::munmap(start + size, huge_page - before);
#ifdef MADV_HUGEPAGE
  ::madvise(start, size, MADV_HUGEPAGE);
#endif
  return start;
}

void free_pages(std::byte* start, std::uint64_t size) {
  if (size < huge_page) return ::operator delete(start, alignment);
  ::munmap(start, round_up(size, page_multiple));
}

ExecutablePages::ExecutablePages(std::string_view code)
    : start_(static_cast<char*>(map(code.size()))), size_(code.size()) {
  if (start_ == MAP_FAILED) refuse(errno);
  code.copy(start_, size_);
  if (::mprotect(start_, size_, PROT_READ | PROT_EXEC) != 0) {
    const int error = errno;
    ::munmap(start_, size_);
    refuse(error);
  }
  __builtin___clear_cache(start_, start_ + size_);
}

ExecutablePages::~ExecutablePages() { ::munmap(start_, size_); }

}  // namespace weft
