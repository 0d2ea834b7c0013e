#include "backends/d3d12/device.hpp"

#include <utility>

#include "base/format.hpp"

namespace weft::d3d12 {

Device::Device(Adapter adapter)
    : adapter_(std::move(adapter)),
      device_(create_device(adapter_.handle.Get())),
      tickets_(device_.Get()),
      commands_(adapter_, device_.Get()) {}

// What is saved is the compiler's output, which no driver has touched.
hal::Traits Device::traits() const {
  return {.needs_barriers = true,
          .has_variants = true,
          .aliases_whole_buffers = true,
          .argument_bytes = 4096,
          .code_identity = formatted("d3d12 {} {}", adapter_.compiler->identity(),
                                     adapter_.info.kind == DeviceKind::software)};
}

NativeHandles Device::native() const {
  return {.device = reinterpret_cast<std::uintptr_t>(device_.Get()),
          .queue = reinterpret_cast<std::uintptr_t>(commands_.queue())};
}

std::optional<hal::Allocation> Device::allocate(Memory memory, std::uint64_t size) {
  const Resource* made = try_allocate(device_.Get(), memory, size).release();
  if (made == nullptr) return std::nullopt;
  return hal::Allocation{reinterpret_cast<std::uintptr_t>(made), made->address, made->host, size};
}

void Device::free(Memory /*memory*/, const hal::Allocation& allocation) {
  delete &resource_of(allocation.handle);
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  const Code code = d3d12::compile(adapter_, *module, options);
  return {std::make_unique<Program>(device_.Get(), code), code.to_bytes()};
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    return std::make_unique<Program>(device_.Get(), Code::from_bytes(code));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::device_lost) throw;
    return nullptr;
  }
}

hal::Ticket Device::signal() {
  commands_.list().submit();
  return tickets_.signal(commands_.queue());
}

}  // namespace weft::d3d12
