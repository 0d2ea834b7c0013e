#include "base/pages.hpp"

#include <new>

#include "base/format.hpp"
#include "base/windows/api.hpp"

namespace weft {
namespace {

constexpr std::align_val_t alignment{256};
constexpr std::uint64_t least_mapped = 2 << 20;

void* map(std::uint64_t size) {
  return ::VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

[[noreturn]] void refuse(DWORD cause) {
  fail(ErrorCode::unsupported, "the system gives no memory for code: {}",
       windows::message_of(cause));
}

}  // namespace

std::byte* allocate_pages(std::uint64_t size) {
  return static_cast<std::byte*>(size < least_mapped ? ::operator new(size, alignment, std::nothrow)
                                                     : map(size));
}

void free_pages(std::byte* start, std::uint64_t size) {
  if (size < least_mapped) return ::operator delete(start, alignment);
  ::VirtualFree(start, 0, MEM_RELEASE);
}

ExecutablePages::ExecutablePages(std::string_view code)
    : start_(static_cast<char*>(map(code.size()))), size_(code.size()) {
  if (start_ == nullptr) refuse(::GetLastError());
  code.copy(start_, size_);
  if (DWORD before = 0; !::VirtualProtect(start_, size_, PAGE_EXECUTE_READ, &before)) {
    const DWORD cause = ::GetLastError();
    ::VirtualFree(start_, 0, MEM_RELEASE);
    refuse(cause);
  }
  ::FlushInstructionCache(::GetCurrentProcess(), start_, size_);
}

ExecutablePages::~ExecutablePages() { ::VirtualFree(start_, 0, MEM_RELEASE); }

}  // namespace weft
