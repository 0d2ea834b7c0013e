#include "backends/cuda/device.hpp"

#include <utility>

#include "backends/cuda/channel.hpp"
#include "backends/cuda/native.hpp"
#include "base/format.hpp"

namespace weft::cuda {
namespace {

Context primary_context(const Api& api, int device) {
  Context context{.api = api};
  api.check(api.context_retain(&context.handle, device), "open the device");
  return context;
}

}  // namespace

Device::Device(const Api& api, Nvrtc nvrtc, int device, int architecture)
    : context_(primary_context(api, device)),
      nvrtc_(std::move(nvrtc)),
      device_(device),
      architecture_(architecture) {}

hal::Traits Device::traits() const {
  return {.has_variants = true,
          .argument_bytes = 4096,
          .code_identity = formatted("cuda sm_{} {}", architecture_, nvrtc_.identity())};
}

NativeHandles Device::native() const {
  return {.device = static_cast<std::uintptr_t>(device_),
          .context = reinterpret_cast<std::uintptr_t>(context_.handle),
          .queue = reinterpret_cast<std::uintptr_t>(queue_.handle())};
}

std::optional<hal::Allocation> Device::allocate(Memory memory, std::uint64_t size) {
  const Current current(context_);
  const Api& api = context_.api;
  Address address = 0;
  void* host = nullptr;
  const Result result = memory == Memory::device
                            ? api.allocate(&address, size)
                            : api.host_allocate(&host, size, host_portable_and_mapped);
  if (result == error_out_of_memory) return std::nullopt;
  api.check(result, "allocate memory");
  if (host != nullptr) api.check(api.host_address(&address, host, 0), "map host memory");
  return hal::Allocation{
      .handle = address, .address = address, .host = static_cast<std::byte*>(host), .size = size};
}

void Device::free(Memory memory, const hal::Allocation& allocation) {
  const Current current(context_);
  if (memory == Memory::device) {
    context_.api.free(allocation.address);
  } else {
    context_.api.host_free(allocation.host);
  }
}

hal::Compiled Device::compile(std::unique_ptr<ir::Module> module,
                              const hal::ProgramOptions& options) {
  const Code code = cuda::compile(nvrtc_, *module, options, architecture_);
  return {.program = std::make_unique<Program>(context_, code), .code = code.to_bytes()};
}

hal::Compiled Device::compile_native(const hal::NativeCode& native) {
  const std::optional<Code> code = cuda::compile_native(nvrtc_, native, architecture_);
  if (!code) return {};
  return {.program = std::make_unique<Program>(context_, *code), .code = code->to_bytes()};
}

std::unique_ptr<hal::Program> Device::load(std::string_view code) {
  try {
    return std::make_unique<Program>(context_, Code::from_bytes(code));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::device_lost) throw;
    return nullptr;
  }
}

std::unique_ptr<hal::Recording> Device::record() {
  return std::make_unique<Recording>(context_, capture_, queue_.handle());
}

std::unique_ptr<hal::Timestamp> Device::timestamp() {
  return std::make_unique<Timestamp>(context_, queue_.handle());
}

bool Device::copy_ahead(const hal::Range& destination, const hal::Range& source) {
  const Current current(context_);
  ahead_.copy(destination, source);
  context_.api.check(context_.api.stream_wait(ahead_.handle()), "copy");
  return true;
}

std::unique_ptr<hal::Channel> Device::open_channel() {
  return std::make_unique<Channel>(context_, queue_.handle());
}

std::uint64_t Device::free_bytes() {
  const Current current(context_);
  std::size_t free = 0, total = 0;
  context_.api.check(context_.api.memory_info(&free, &total), "report its free memory");
  return free;
}

}  // namespace weft::cuda
