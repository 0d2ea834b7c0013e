#include "backends/hip/driver.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "backends/cuda/device.hpp"
#include "backends/hip/hiprtc.hpp"
#include "backends/hip/runtime.hpp"
#include "base/format.hpp"
#include "hal/fork_guard.hpp"

namespace weft::hip {
namespace {

class AmdDevice final : public cuda::Device {
 public:
  AmdDevice(const cuda::Api& api, Hiprtc hiprtc, int device, std::string architecture)
      : Device(api, device), hiprtc_(std::move(hiprtc)), architecture_(std::move(architecture)) {}

  hal::Traits traits() const override {
    // Of 4 KiB, the runtime keeps 256 bytes for arguments of its own.
    return {.has_variants = true,
            .argument_bytes = 4096 - 256,
            .code_identity = formatted("hip {} {}", architecture_, hiprtc_.identity())};
  }

  NativeHandles native() const override {
    NativeHandles handles = Device::native();
    handles.context = 0;
    return handles;
  }

  hal::Compiled compile(std::unique_ptr<ir::Module> module,
                        const hal::ProgramOptions& options) override {
    return compiled(hiprtc_.compile(*module, options, architecture_));
  }

 private:
  Hiprtc hiprtc_;
  std::string architecture_;
};

Limits limits_of(const Properties& gpu) {
  Limits limits{.buffer_bytes = gpu.memory_bytes,
                .workgroup_bytes = gpu.workgroup_bytes,
                .workgroup_invocations = static_cast<std::uint32_t>(gpu.workgroup_invocations)};
  // A launch counts its invocations along x in 32 bits, whatever the properties say of workgroups.
  const std::uint32_t most[] = {~std::uint32_t{0} / limits.workgroup_invocations, 65535, 65535};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    limits.workgroup_size[axis] = gpu.workgroup_size[axis];
    limits.dispatch_groups[axis] = std::min<std::uint32_t>(gpu.grid_size[axis], most[axis]);
  }
  return limits;
}

class Driver final : public hal::Driver {
 public:
  explicit Driver(const Runtime& runtime) : api_(as_cuda_api(runtime)), gpus_(find_gpus(runtime)) {
    api_.check(runtime.hipDriverGetVersion(&version_), "give its version");
  }

  std::vector<AdapterInfo> adapters() override {
    fork_guard_.require_same_process("HIP");
    std::vector<AdapterInfo> found;
    found.reserve(gpus_.size());
    for (const Properties& gpu : gpus_) found.push_back(describe(gpu));
    return found;
  }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    return std::make_unique<AmdDevice>(api_, hiprtc_, static_cast<int>(index),
                                       gpus_.at(index).architecture);
  }

 private:
  std::vector<Properties> find_gpus(const Runtime& runtime) const {
    int count = 0;
    api_.check(runtime.hipInit(0), "start");
    api_.check(runtime.hipGetDeviceCount(&count), "count its devices");
    if (count == 0) fail(ErrorCode::unsupported, "the runtime has no device");
    std::vector<Properties> gpus(count);
    for (int index = 0; index < count; ++index) {
      api_.check(runtime.hipGetDeviceProperties(&gpus[index], index), "describe a device");
    }
    return gpus;
  }

  AdapterInfo describe(const Properties& gpu) const {
    return {.backend = Backend::hip,
            .kind = gpu.integrated != 0 ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu,
            .name = gpu.name[0] != '\0' ? gpu.name : gpu.architecture,
            .vendor = "AMD",
            .driver = formatted("HIP {}.{}.{}", version_ / 10'000'000, version_ / 100'000 % 100,
                                version_ % 100'000),
            .memory_bytes = gpu.memory_bytes,
            .compute_units = static_cast<std::uint32_t>(gpu.compute_units),
            .subgroup_size = wavefront_of(gpu.architecture),
            .limits = limits_of(gpu),
            .features = hal::every_feature};
  }

  cuda::Api api_;
  std::vector<Properties> gpus_;
  Hiprtc hiprtc_;
  int version_ = 0;
  hal::ForkGuard fork_guard_;
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() {
  return make_driver(bind_runtime(load_rocm_library("amdhip64")));
}

std::unique_ptr<hal::Driver> make_driver(const Runtime& runtime) {
  return std::make_unique<Driver>(runtime);
}

}  // namespace weft::hip
