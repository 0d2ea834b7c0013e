#include "backends/cuda/device.hpp"

#include "backends/cuda/channel.hpp"
#include "base/format.hpp"

namespace weft::cuda {
namespace {

Context primary_context(const Api& api, int device) {
  Context context{.api = api};
  api.check(api.context_retain(&context.handle, device), "open the device");
  return context;
}

StreamHandle handle_of(hal::Stream stream) {
  return reinterpret_cast<StreamHandle>(stream);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

Device::Device(const Api& api, int device)
    : context_(primary_context(api, device)), device_(device) {}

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
  if (host != nullptr) {
    const Result mapped = api.host_address(&address, host, 0);
    if (mapped != success) api.host_free(host);
    api.check(mapped, "map host memory");
  }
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

hal::Compiled Device::compiled(const Code& code) const {
  return {.program = std::make_unique<Program>(context_, code), .code = code.to_bytes()};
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

void Device::require_own(std::uint64_t address, std::uint64_t size) {
  const Current current(context_);
  for (const Address end : {address, address + size - 1}) {
    int owner = -1;
    const Result result = context_.api.pointer_attribute(&owner, pointer_device, end);
    if (result != error_invalid_value) context_.api.check(result, "describe an address");
    if (owner != device_) {
      fail(ErrorCode::invalid_argument, "cannot import {} bytes at {:#x}: they are not on {}:{}",
           size, address, context_.api.backend, device_);
    }
  }
}

void Device::follow(hal::Stream stream) { order(handle_of(stream), queue_.handle()); }

void Device::lead(hal::Stream stream) { order(queue_.handle(), handle_of(stream)); }

void Device::wait_for_all_streams() {
  const Current current(context_);
  context_.api.check(context_.api.context_wait(), "finish queued work");
}

// A wait takes the event's state as of the call, so one event serves every time.
void Device::order(StreamHandle first, StreamHandle second) {
  if (first == second) return;
  const Current current(context_);
  const Api& api = context_.api;
  if (ordering_ == nullptr) {
    api.check(api.event_create(&ordering_, event_without_timing), "make an event");
  }
  api.check(api.event_record(ordering_, first), "record an event on a stream");
  api.check(api.stream_follow(second, ordering_, 0), "make a stream wait");
}

}  // namespace weft::cuda
