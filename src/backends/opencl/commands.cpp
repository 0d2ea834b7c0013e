#include "backends/opencl/commands.hpp"

#include <array>
#include <cstddef>

#include "backends/opencl/program.hpp"

namespace weft::opencl {
namespace {

bool is_on_host(const hal::Range& range) {
  return range.size != 0 && storage_of(range.handle).host != nullptr;
}

}  // namespace

Queue::Queue(const Context& context, const Allocator& allocator)
    : api_(context.api),
      allocator_(allocator),
      queue_(context.make_queue(CL_QUEUE_PROFILING_ENABLE)),
      timeline_(context.api, queue_.get()) {}

// A driver may take the bytes as soon as the write is queued, so they must have arrived by then.
void Queue::send(cl_mem buffer, std::uint64_t offset, const hal::Range& from_host) {
  Storage& source = storage_of(from_host.handle);
  if (source.arrival != 0 && source.arrival > timeline_.completed()) Marker(api_, handle()).wait();
  source.arrival = 0;
  check(api_.clEnqueueWriteBuffer(handle(), buffer, CL_FALSE, offset, from_host.size,
                                  source.host + from_host.offset, 0, nullptr, nullptr),
        "copy to the device");
}

void Queue::fetch(const hal::Range& to_host, cl_mem buffer, std::uint64_t offset) {
  Storage& destination = storage_of(to_host.handle);
  destination.arrival = timeline_.current();
  check(api_.clEnqueueReadBuffer(handle(), buffer, CL_FALSE, offset, to_host.size,
                                 destination.host + to_host.offset, 0, nullptr, nullptr),
        "copy from the device");
}

// The buffer in which commands find `range`, at the same offset.
cl_mem Queue::before_reading(const hal::Range& range) {
  if (range.size == 0) return nullptr;
  cl_mem buffer = allocator_.buffer_of(storage_of(range.handle));
  if (is_on_host(range)) send(buffer, range.offset, range);
  return buffer;
}

void Queue::after_writing(const hal::Range& range) {
  if (is_on_host(range)) fetch(range, storage_of(range.handle).buffer.get(), range.offset);
}

void Queue::dispatch(const hal::Dispatch& dispatch) {
  const auto& program = *static_cast<const Program*>(dispatch.program);
  const Code& code = program.code();
  cl_uint position = 0;
  const auto pass = [&](std::size_t size, const void* value) {
    check(api_.clSetKernelArg(program.kernel(), position++, size, value), "pass an argument");
  };
  for (const hal::Argument& argument : dispatch.arguments) {
    if (argument.value != nullptr) {
      pass(argument.buffer.size, argument.value);
      continue;
    }
    cl_mem buffer = before_reading(argument.buffer);
    const cl_ulong offset = buffer == nullptr ? 0 : argument.buffer.offset;
    pass(sizeof(cl_mem), static_cast<const void*>(&buffer));
    pass(sizeof offset, &offset);
    // The host is little-endian, so a short length is the start of the long one.
    if (argument.runtime_sized) pass(code.long_arrays ? 8 : 4, &argument.length);
  }
  std::array<std::size_t, 3> local{}, global{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    local[axis] = code.workgroup_size[axis];
    global[axis] = local[axis] * dispatch.groups[axis];
  }
  check(api_.clEnqueueNDRangeKernel(handle(), program.kernel(), 3, nullptr, global.data(),
                                    local.data(), 0, nullptr, nullptr),
        "launch a kernel");
  for (std::size_t i = 0; i < dispatch.arguments.size(); ++i) {
    if (code.written[i] != 0) after_writing(dispatch.arguments[i].buffer);
  }
}

void Queue::copy(const hal::Range& destination, const hal::Range& source) {
  if (is_on_host(destination)) return fetch(destination, before_reading(source), source.offset);
  cl_mem to = storage_of(destination.handle).buffer.get();
  if (is_on_host(source)) return send(to, destination.offset, source);
  check(
      api_.clEnqueueCopyBuffer(handle(), storage_of(source.handle).buffer.get(), to, source.offset,
                               destination.offset, source.size, 0, nullptr, nullptr),
      "copy");
}

void Queue::fill(const hal::Range& destination, std::byte value) {
  std::array<std::byte, 16> pattern{};
  pattern.fill(value);
  // A longer pattern is quicker, but must divide both the offset and the size.
  std::size_t width = pattern.size();
  while ((destination.offset | destination.size) % width != 0) width /= 2;
  check(api_.clEnqueueFillBuffer(handle(), allocator_.buffer_of(storage_of(destination.handle)),
                                 pattern.data(), width, destination.offset, destination.size, 0,
                                 nullptr, nullptr),
        "fill");
  after_writing(destination);
}

}  // namespace weft::opencl
