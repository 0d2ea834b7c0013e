#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jobs/staging.hpp"
#include "weft/job.hpp"

namespace weft::jobs {

/// Whether two runs of memory share a byte.
inline bool overlap(std::span<const std::byte> a, std::span<const std::byte> b) {
  const std::less before;
  return before(a.data(), b.data() + b.size()) && before(b.data(), a.data() + a.size());
}

}  // namespace weft::jobs

namespace weft::detail {

/// One buffer of a batch.
struct BatchBuffer {
  std::string name;
  BufferRole role = BufferRole::input;
  std::uint64_t size = 0;
  BufferBinder bind = nullptr;
  const std::byte* source = nullptr;  ///< The job's memory, where the CPU reads that in place.
  std::byte* destination = nullptr;   ///< The job's memory, until the result is in it.
  RawBuffer pinned{};
  std::byte* host = nullptr;  ///< Where `decode` finds the result.
  RawBuffer bound{};          ///< What the kernel is given.

  bool goes_up() const { return role == BufferRole::input || role == BufferRole::in_out; }
  bool comes_down() const { return role == BufferRole::output || role == BufferRole::in_out; }
};

/// A value for a uniform.
struct BatchValue {
  std::string name;
  std::shared_ptr<const void> value;
  Argument (*bind)(std::string_view, const void*);
};

/// What a job has encoded, on its way through one device.
struct BatchState {
  const BatchSpan span;
  const Device device;
  jobs::Staging& staging;
  bool staged = false;    ///< Whether the job has filled an input itself, from memory unknown.
  std::size_t slots = 0;  ///< Of `staging` that are in use.

  std::optional<std::string> source{};
  KernelOptions options{};
  Grid grid{};
  std::function<void(const DeviceBatch&)> work{};
  std::vector<BatchBuffer> buffers{};
  std::vector<BatchValue> values{};
  /// The job's memory that inputs came from, which a retry will need as it was.
  std::vector<std::span<const std::byte>> read{};

  /// Whether kernels use the host's memory, so that nothing is uploaded or downloaded.
  bool on_cpu() const { return device.info().backend == Backend::cpu; }
  /// Whether the CPU's kernels can use memory at `address` where it lies.
  bool can_lend(const void* address) const {
    return on_cpu() && address != nullptr && reinterpret_cast<std::uintptr_t>(address) % 16 == 0;
  }
  /// Gives `buffer` the next slot of pinned memory.
  void pin(BatchBuffer& buffer);
};

/// The executor's key to the private parts of a job.
struct JobAccess {
  static Decoded decode(const JobBase& job, const BatchResult& result) {
    return job.decoded(result);
  }
  static std::optional<Decoded> cpu_fallback(const JobBase& job, BatchSpan span) {
    return job.computed(span);
  }
};

}  // namespace weft::detail
