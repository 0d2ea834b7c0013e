#include "backends/opencl/memory.hpp"

#include <memory>

#include "base/rounding.hpp"

namespace weft::opencl {

cl_int Allocator::create(Owned<cl_mem>& buffer, cl_mem_flags flags, std::uint64_t size) const {
  const Api& api = context_.api;
  cl_int result = CL_SUCCESS;
  buffer = {api.clCreateBuffer(context_.handle.get(), flags, size, nullptr, &result),
            api.clReleaseMemObject};
  return result;
}

// A driver may put off finding the memory until a command needs it, when it is too late to trim.
cl_int Allocator::commit(Storage& storage) const {
  const Api& api = context_.api;
  cl_int result = create(storage.buffer, CL_MEM_READ_WRITE, storage.size);
  if (result != CL_SUCCESS || context_.adapter.info.kind == DeviceKind::software) return result;
  cl_mem buffer = storage.buffer.get();
  result = api.clEnqueueMigrateMemObjects(
      queue_.get(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  return result == CL_SUCCESS ? api.clFinish(queue_.get()) : result;
}

cl_int Allocator::pin(Storage& storage) const {
  cl_int result = create(storage.pinned, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, storage.size);
  if (result != CL_SUCCESS) return result;
  storage.host = static_cast<std::byte*>(context_.api.clEnqueueMapBuffer(
      queue_.get(), storage.pinned.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, storage.size, 0,
      nullptr, nullptr, &result));
  return result;
}

std::optional<hal::Allocation> Allocator::allocate(Memory memory, std::uint64_t size) {
  const bool on_device = memory == Memory::device;
  if (on_device && size > context_.adapter.info.memory_bytes - device_bytes_) return std::nullopt;
  auto storage = std::make_unique<Storage>();
  storage->size = size;
  const cl_int result = on_device ? commit(*storage) : pin(*storage);
  if (is_shortage(result)) return std::nullopt;
  check(result, "allocate memory");
  if (on_device) device_bytes_ += size;
  // OpenCL 1.2 shows no addresses, so these only tell allocations apart.
  const std::uint64_t address = next_address_;
  next_address_ += round_up(size, std::uint64_t{256});
  std::byte* host = storage->host;
  return hal::Allocation{.handle = reinterpret_cast<std::uintptr_t>(storage.release()),
                         .address = address,
                         .host = host,
                         .size = size};
}

void Allocator::free(const hal::Allocation& allocation) {
  const std::unique_ptr<Storage> storage(&storage_of(allocation.handle));
  if (storage->host == nullptr) {
    device_bytes_ -= storage->size;
    return;
  }
  context_.api.clEnqueueUnmapMemObject(queue_.get(), storage->pinned.get(), storage->host, 0,
                                       nullptr, nullptr);
  context_.api.clFinish(queue_.get());
}

cl_mem Allocator::buffer_of(Storage& storage) const {
  if (storage.buffer == nullptr) {
    check(create(storage.buffer, CL_MEM_READ_WRITE, storage.size), "allocate memory");
  }
  return storage.buffer.get();
}

}  // namespace weft::opencl
