#include "backends/check/device.hpp"

#include <chrono>

#include "backends/check/program.hpp"
#include "base/pages.hpp"
#include "base/process.hpp"

namespace weft::check {
namespace {

class Timestamp final : public hal::Timestamp {
 public:
  double milliseconds_since(const hal::Timestamp& earlier) const override {
    const auto elapsed = time_ - static_cast<const Timestamp&>(earlier).time_;
    return std::chrono::duration<double, std::milli>(elapsed).count();
  }

 private:
  std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

}  // namespace

std::optional<hal::Allocation> Device::allocate(Memory /*memory*/, std::uint64_t size) {
  // The system would promise more than it has, and end the process when that is touched.
  if (allocated_ + size > host_memory_bytes()) return std::nullopt;
  std::byte* const host = allocate_pages(size);
  if (host == nullptr) return std::nullopt;
  allocated_ += size;
  const auto address = reinterpret_cast<std::uintptr_t>(host);
  return hal::Allocation{.handle = address, .address = address, .host = host, .size = size};
}

void Device::free(Memory /*memory*/, const hal::Allocation& allocation) {
  free_pages(allocation.host, allocation.size);
  allocated_ -= allocation.size;
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& /*options*/) {
  return {.program = std::make_unique<Program>(std::move(module), options_)};
}

std::unique_ptr<hal::Timestamp> Device::timestamp() { return std::make_unique<Timestamp>(); }

}  // namespace weft::check
