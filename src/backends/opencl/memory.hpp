#pragma once

#include <cstdint>
#include <optional>

#include "backends/opencl/adapter.hpp"
#include "hal/device.hpp"

namespace weft::opencl {

/// What an allocation's handle points at. No command may name a buffer while the host has it
/// mapped, so host memory is used through its address: reads and writes go to and from `host`.
struct Storage {
  /// In device memory. Host memory gets one when a command first needs a stand-in for it.
  Owned<cl_mem> buffer{nullptr, nullptr};
  Owned<cl_mem> pinned{nullptr, nullptr};  ///< Mapped at `host` for as long as it lives.
  std::byte* host = nullptr;
  std::uint64_t size = 0;
  hal::Ticket arrival = 0;  ///< By which the last read into `host` has ended.
};

/// The storage behind a range that has a handle.
inline Storage& storage_of(std::uint64_t handle) {
  return *reinterpret_cast<Storage*>(static_cast<std::uintptr_t>(handle));
}

/// Makes and frees storage.
class Allocator {
 public:
  explicit Allocator(const Context& context) : context_(context), queue_(context.make_queue()) {}

  std::optional<hal::Allocation> allocate(Memory memory, std::uint64_t size);
  void free(const hal::Allocation& allocation);
  /// The buffer of device memory, or the stand-in of host memory.
  cl_mem buffer_of(Storage& storage) const;

 private:
  cl_int create(Owned<cl_mem>& buffer, cl_mem_flags flags, std::uint64_t size) const;
  cl_int commit(Storage& storage) const;
  cl_int pin(Storage& storage) const;

  const Context& context_;
  Owned<cl_command_queue> queue_;  ///< Of its own, so that mapping waits for no kernel.
  std::uint64_t device_bytes_ = 0;
  std::uint64_t next_address_ = 256;
};

}  // namespace weft::opencl
