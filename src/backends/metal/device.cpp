#include "backends/metal/device.hpp"

#include <algorithm>
#include <utility>

#include "backends/metal/surface.hpp"
#include "base/rounding.hpp"
#include "compiler/reflect.hpp"

namespace weft::metal {

Device::Device(Gpu gpu) : gpu_(std::move(gpu)) {}

NativeHandles Device::native() const {
  return {.device = reinterpret_cast<std::uintptr_t>(gpu_.device.get()),
          .queue = reinterpret_cast<std::uintptr_t>(queue_.handle())};
}

std::unique_ptr<hal::Surface> Device::surface(const NativeWindow& window) {
  return make_surface(gpu_, queue_, window);
}

// On unified memory the host reads and writes every buffer where it lies, with no staging.
std::optional<hal::Allocation> Device::allocate(Memory memory, std::uint64_t size) {
  const Pool pool;
  MTL::Device& device = *gpu_.device.get();
  if (size > device.maxBufferLength()) return std::nullopt;
  // Metal hands out more than the GPU can hold, and then fails the commands that use it.
  const std::uint64_t length = round_up(std::max<std::uint64_t>(size, 1), 256);
  const bool is_limited = memory == Memory::device || gpu_.has_unified_memory;
  if (is_limited &&
      device.currentAllocatedSize() + length > device.recommendedMaxWorkingSetSize()) {
    return std::nullopt;
  }
  const bool is_shared = memory != Memory::device || gpu_.has_unified_memory;
  MTL::Buffer* buffer = device.newBuffer(
      length, is_shared ? MTL::ResourceStorageModeShared : MTL::ResourceStorageModePrivate);
  if (buffer == nullptr) return std::nullopt;
  return hal::Allocation{.handle = reinterpret_cast<std::uintptr_t>(buffer),
                         .address = buffer->gpuAddress(),
                         .host = is_shared ? static_cast<std::byte*>(buffer->contents()) : nullptr,
                         .size = size};
}

void Device::free(Memory /*memory*/, const hal::Allocation& allocation) {
  const Pool pool;
  buffer_of({.handle = allocation.handle})->release();
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  require_access(gpu_, reflect(*module).bindings);
  const Code code = translate(*module, options, gpu_.subgroups);
  return {.program = std::make_unique<Program>(gpu_, code), .code = code.to_bytes()};
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    return std::make_unique<Program>(gpu_, Code::from_bytes(code));
  } catch (const Error&) {
    return nullptr;
  }
}

std::unique_ptr<hal::Timestamp> Device::timestamp() {
  const Pool pool;
  return queue_.timestamp();
}

hal::Ticket Device::signal() {
  const Pool pool;
  queue_.submit();
  return queue_.timeline().signal();
}

}  // namespace weft::metal
