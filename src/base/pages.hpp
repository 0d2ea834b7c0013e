#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace weft {

/// Memory with any contents, aligned to 256 bytes; null if there is none. A large amount is on
/// huge pages where the system has them, since a fault on each small one costs more than a kernel.
std::byte* allocate_pages(std::uint64_t size);

/// Frees what `allocate_pages` gave for the same `size`.
void free_pages(std::byte* start, std::uint64_t size);

/// A copy of machine code, at the start of a page, that can run and cannot be written.
class ExecutablePages {
 public:
  /// An `unsupported` error if the system refuses.
  explicit ExecutablePages(std::string_view code);
  ExecutablePages(const ExecutablePages&) = delete;
  ExecutablePages& operator=(const ExecutablePages&) = delete;
  ~ExecutablePages();

  char* start() const { return start_; }

 private:
  char* start_;
  std::size_t size_;
};

}  // namespace weft
