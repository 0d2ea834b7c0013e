#include "backends/cuda/driver.hpp"

#include <array>
#include <thread>
#include <utility>

#include "backends/cuda/device.hpp"
#include "backends/cuda/native.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "base/format.hpp"
#include "compiler/emit/cuda/tiles.hpp"
#include "hal/fork_guard.hpp"

namespace weft::cuda {
namespace {

/// Starts the driver, and returns its version: 12040 for 12.4.
int start(const Api& api) {
  api.check(api.init(0), "start");
  int version = 0;
  api.check(api.version(&version), "give its version");
  if (version < 12000) {
    fail(ErrorCode::unsupported, "the driver is for CUDA {}, and 12 or later is needed",
         version / 1000);
  }
  return version;
}

class NvidiaDevice final : public Device {
 public:
  /// `architecture` is 90 for sm_90.
  NvidiaDevice(const Api& api, Nvrtc nvrtc, int device, int architecture)
      : Device(api, device), nvrtc_(std::move(nvrtc)), architecture_(architecture) {}

  hal::Traits traits() const override {
    return {.has_variants = true,
            .argument_bytes = 4096,
            .code_identity = formatted("cuda sm_{} {}", architecture_, nvrtc_.identity())};
  }

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    return compiled(cuda::compile(nvrtc_, *module, options, architecture_));
  }

  hal::Compiled compile_native(const hal::NativeCode& native) override {
    const std::optional<Code> code = cuda::compile_native(nvrtc_, native, architecture_);
    return code ? compiled(*code) : hal::Compiled{};
  }

 private:
  Nvrtc nvrtc_;
  int architecture_;
};

class Driver final : public hal::Driver {
 public:
  explicit Driver(const Api& api) : api_(api), version_(start(api)), nvrtc_(version_ / 1000) {}

  std::vector<AdapterInfo> adapters() override {
    fork_guard_.require_same_process("CUDA");
    int count = 0;
    api_.check(api_.device_count(&count), "count its devices");
    if (count == 0) fail(ErrorCode::unsupported, "the driver has no device");
    std::vector<AdapterInfo> found;
    found.reserve(count);
    for (int index = 0; index < count; ++index) found.push_back(describe(device_at(index)));
    return found;
  }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    // Making a context takes longer than this, so it is free. The thread ends before the call
    // does: one that was still inside NVRTC at exit or at a fork would not be safe.
    const std::jthread warming([this] { nvrtc_.warm_up(); });
    const int device = device_at(static_cast<int>(index));
    return std::make_unique<NvidiaDevice>(api_, nvrtc_, device, architecture_of(device));
  }

 private:
  int device_at(int index) const {
    int device = 0;
    api_.check(api_.device_get(&device, index), "find a device");
    return device;
  }

  std::uint32_t query(int device, int attribute) const {
    int value = 0;
    api_.check(api_.device_attribute(&value, attribute, device), "describe a device");
    return value;
  }

  int architecture_of(int device) const {
    return static_cast<int>(10 * query(device, attribute::capability_major) +
                            query(device, attribute::capability_minor));
  }

  std::array<std::uint32_t, 3> query_size(int device, int first) const {
    return {query(device, first), query(device, first + 1), query(device, first + 2)};
  }

  AdapterInfo describe(int device) const {
    std::array<char, 256> name{};
    std::size_t memory = 0;
    api_.check(api_.device_name(name.data(), name.size() - 1, device), "name a device");
    api_.check(api_.device_memory(&memory, device), "describe a device");
    const bool integrated = query(device, attribute::integrated) != 0;
    Features features = hal::every_feature;
    features.atomic_f64 = query(device, attribute::capability_major) >= 6;
    return {.backend = Backend::cuda,
            .kind = integrated ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu,
            .name = name.data(),
            .vendor = "NVIDIA",
            .driver = formatted("CUDA {}.{}", version_ / 1000, version_ % 1000 / 10),
            .memory_bytes = memory,
            .compute_units = query(device, attribute::multiprocessors),
            .subgroup_size = query(device, attribute::warp_size),
            .limits = {.buffer_bytes = memory,
                       .workgroup_bytes = query(device, attribute::block_shared_bytes),
                       .workgroup_invocations = query(device, attribute::block_threads),
                       .workgroup_size = query_size(device, attribute::block_size_x),
                       .dispatch_groups = query_size(device, attribute::grid_size_x)},
            .features = features,
            .matrix_units = emit::cuda_tile_target(architecture_of(device)).units};
  }

  Api api_;
  int version_;
  Nvrtc nvrtc_;
  hal::ForkGuard fork_guard_;
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver(const Api& api) { return std::make_unique<Driver>(api); }

}  // namespace weft::cuda
