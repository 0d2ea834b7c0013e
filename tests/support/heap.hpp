#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

// Replaces the program's allocation functions, so only one of its files may include this.

namespace weft::test {

/// What this thread has taken from the heap, if `counts_allocations`.
inline thread_local std::size_t heap_allocations = 0;

// ThreadSanitizer tells a driver's memory from Weft's by who calls its own functions.
#ifdef __SANITIZE_THREAD__
inline constexpr bool counts_allocations = false;
#else
inline constexpr bool counts_allocations = true;
#endif

}  // namespace weft::test

#ifndef __SANITIZE_THREAD__
// NOLINTBEGIN(misc-definitions-in-headers): a replacement may not be inline.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++weft::test::heap_allocations;
  return std::malloc(size == 0 ? 1 : size);
}
void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(std::size_t size, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  ++weft::test::heap_allocations;
  const auto step = static_cast<std::size_t>(alignment);
  return std::aligned_alloc(step, (size / step + 1) * step);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  void* memory = operator new(size, alignment, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(misc-definitions-in-headers)
#endif
