#pragma once

#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weft/adapter.hpp"
#include "weft/buffer.hpp"
#include "weft/command_list.hpp"
#include "weft/kernel.hpp"
#include "weft/kernel_options.hpp"

namespace weft {

class Pipeline;
class Shader;
struct FormatSupport;
struct PipelineOptions;
struct SamplerOptions;
struct StageSource;
struct TextureOptions;

namespace detail {
struct DeviceState;
struct TimestampState;
}  // namespace detail

/// The moment at which a device reaches a point in its queue.
class Timestamp {
 public:
  /// Waits for both moments, and gives the device's time from `earlier` to this one.
  double milliseconds_since(const Timestamp& earlier) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::TimestampState> state_;
};

/// Counters of one device since it was opened.
struct DeviceStatistics {
  std::uint64_t bytes_in_use = 0;      ///< Device memory held by buffers.
  std::uint64_t bytes_pooled = 0;      ///< Device memory kept for reuse.
  std::uint64_t peak_bytes = 0;        ///< The most in use since `reset_peak`.
  std::uint64_t dispatches = 0;        ///< Run or replayed.
  std::uint64_t kernels_compiled = 0;  ///< From source.
  std::uint64_t kernels_from_disk = 0;
  std::uint64_t kernels_precompiled = 0;  ///< Made from a form that a `Shader` came with.
};

/// One piece of work that a device did while it was profiled.
struct ProfileRecord {
  /// The kernel as `file:entry`, or "upload", "readback", "copy", "fill", "mips" or "render".
  std::string name;
  double milliseconds = 0;
  std::uint64_t bytes = 0;  ///< Moved, or in the buffers that the kernel was given.
};

/// A back end's own objects, which stay Weft's. On CUDA: the `CUdevice`, its primary `CUcontext`
/// and the `CUstream` on which Weft queues work. On Vulkan: the `VkPhysicalDevice`, the `VkDevice`
/// and the `VkQueue`, which others may use after `Device::wait` and until the next call to Weft.
struct NativeHandles {
  std::uintptr_t device = 0;
  std::uintptr_t context = 0;
  std::uintptr_t queue = 0;
  std::uintptr_t instance = 0;     ///< The `VkInstance`.
  std::uint32_t queue_family = 0;  ///< Of the `VkQueue`.
};

/// A shared handle to an open device. Work runs in the order in which it was queued, and any
/// thread may queue it.
class Device {
 public:
  /// No device; using it is an error.
  Device() = default;

  /// Whether this refers to a device at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// Whether both are handles to the same device.
  bool operator==(const Device&) const = default;
  /// What the device is, and what it allows.
  const AdapterInfo& info() const;

  /// A buffer of `size` bytes.
  RawBuffer allocate(std::uint64_t size, const BufferOptions& options = {}) const;
  /// A buffer of `count` elements.
  template <class T>
  Buffer<T> buffer(std::uint64_t count, const BufferOptions& options = {}) const {
    return Buffer<T>(allocate(RawBuffer::bytes_of(count, sizeof(T)), options));
  }
  /// A buffer that holds a copy of a vector, span or array.
  template <class Range>
  auto upload(const Range& values, BufferOptions options = {}) const {
    using T = std::remove_cvref_t<decltype(*std::data(values))>;
    options.zeroed = false;
    Buffer<T> result = buffer<T>(std::size(values), options);
    result.write({std::data(values), std::size(values)});
    return result;
  }

  /// A texture of zeros (weft/texture.hpp).
  Texture texture(const TextureOptions& options) const;
  /// A sampler.
  Sampler sampler(const SamplerOptions& options) const;
  /// A sampler that filters linearly, and clamps to the edge.
  Sampler sampler() const;
  /// What textures of `format` can be used for.
  FormatSupport support(TexelFormat format) const;

  /// Compiles a source, or finds it in the cache in memory or on disk.
  Kernel kernel(std::string_view source, const KernelOptions& options = {}) const;
  /// The same, from the words of a SPIR-V module. Only Vulkan runs those.
  Kernel kernel(std::span<const std::uint32_t> spirv, const KernelOptions& options = {}) const;
  /// A kernel of a shader that was compiled with the program (weft/shader.hpp), from the form made
  /// for this device if there is one and `options` name nothing but the entry point.
  Kernel kernel(const Shader& shader, const KernelOptions& options = {}) const;
  /// Compiles a source that has both stages of a render pipeline (weft/graphics.hpp).
  Pipeline pipeline(std::string_view source, const PipelineOptions& options) const;
  /// The same, from a source for each stage. GLSL and SPIR-V do not mix with WGSL and ZSL.
  Pipeline pipeline(const StageSource& vertex, const StageSource& fragment,
                    const PipelineOptions& options) const;
  /// An empty command list.
  CommandList record() const;

  /// Marks the current end of the queue.
  Timestamp timestamp() const;
  /// A future for all the work queued so far.
  Future<void> finished() const;
  /// Waits for all the work queued so far, and throws its error if any failed.
  void wait() const;

  /// Starts timing each piece of work, which slows small ones.
  void start_profile() const;
  /// Waits, and returns the work done since `start_profile`.
  std::vector<ProfileRecord> stop_profile() const;

  /// The counters as of now.
  DeviceStatistics statistics() const;
  /// Starts `peak_bytes` again from the bytes now in use.
  void reset_peak() const;
  /// Caps the device memory that buffers and the pool hold; `std::nullopt` lifts the cap.
  void set_memory_limit(std::optional<std::uint64_t> bytes) const;
  /// Gives the pool's free memory back to the system.
  void trim() const;

  /// The back end's own objects; zeros where it has none.
  NativeHandles native() const;

 private:
  friend struct detail::Access;
  detail::DeviceState* state_ = nullptr;  // A device stays open until the process ends.
};

/// Opens "auto", a back end's first device ("cuda") or a given one ("cuda:1"). The same device
/// gives the same handle each time. One that is not there is an error: no other takes its place.
Device open_device(std::string_view id);

/// What to choose when several devices would do.
struct DevicePreference {
  std::vector<Backend> backends;   ///< The acceptable ones, best first; empty for "auto"'s order.
  std::optional<DeviceKind> kind;  ///< Comes before other kinds, where there is one.
  Features features;               ///< Required.
  std::uint64_t memory_bytes = 0;  ///< The least that is required.
};

/// Opens the best device that meets `preference`.
Device choose_device(const DevicePreference& preference = {});

/// The device given to `set_default_device`, else the one that `WEFT_DEVICE` names, else "auto".
Device default_device();

/// Sets the device on which arrays that have none are evaluated; an empty handle undoes that.
void set_default_device(const Device& device);

}  // namespace weft
