#include "backends/metal/driver.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "backends/metal/device.hpp"
#include "base/process.hpp"

namespace weft::metal {
namespace {

/// The first to have Metal 3.2, with the fences that ordered atomics need.
constexpr NS::OperatingSystemVersion oldest_system{15, 0, 0};

AdapterInfo describe(const Gpu& gpu) {
  const MTL::Device& device = *gpu.device.get();
  const MTL::Size threads = device.maxThreadsPerThreadgroup();
  AdapterInfo info =
      abilities(gpu.subgroups, std::min({threads.width, threads.height, threads.depth}),
                device.maxThreadgroupMemoryLength());
  info.kind = gpu.has_unified_memory ? DeviceKind::integrated_gpu : DeviceKind::discrete_gpu;
  info.name = gpu.name;
  info.vendor = gpu.name.substr(0, gpu.name.find_first_of(" ("));
  info.driver = "macOS " + gpu.system;
  info.memory_bytes = device.recommendedMaxWorkingSetSize();
  info.limits.buffer_bytes = device.maxBufferLength();
  info.graphics = true;
  return info;
}

class Driver final : public hal::Driver {
 public:
  Driver() {
    const Pool pool;
    const NS::ProcessInfo* process = NS::ProcessInfo::processInfo();
    const std::string system = text_of(process->operatingSystemVersionString());
    if (!process->isOperatingSystemAtLeastVersion(oldest_system)) {
      fail(ErrorCode::unsupported, "macOS {} or later is needed, and this is {}",
           static_cast<int>(oldest_system.majorVersion), system);
    }
    // Unlike asking for the default device, this wakes no discrete GPU and needs no window server.
    const Ref<NS::Array> devices = owned(MTL::CopyAllDevices());
    for (NS::UInteger index = 0; devices && index < devices->count(); ++index) {
      add(devices->object<MTL::Device>(index), system);
    }
  }

  std::vector<AdapterInfo> adapters() override {
    if (generation_ != fork_generation()) {
      fail(ErrorCode::unsupported, "Metal was started before this process was forked");
    }
    if (gpus_.empty()) {
      throw Error(ErrorCode::unsupported,
                  unsuitable_.empty() ? "Metal has no device" : unsuitable_);
    }
    const Pool pool;
    std::vector<AdapterInfo> found;
    found.reserve(gpus_.size());
    for (const Gpu& gpu : gpus_) found.push_back(describe(gpu));
    return found;
  }

  std::string unsuitable() const override { return unsuitable_; }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    const Pool pool;
    return std::make_unique<Device>(gpus_.at(index));
  }

 private:
  void add(MTL::Device* device, const std::string& system) {
    const std::string name = text_of(device->name());
    if (!device->supportsFamily(MTL::GPUFamilyMetal3)) {
      unsuitable_ += formatted("{}{} lacks Metal 3", unsuitable_.empty() ? "" : "; ", name);
      return;
    }
    const bool is_apple = device->supportsFamily(MTL::GPUFamilyApple7);
    const bool is_unified = device->hasUnifiedMemory();
    gpus_.insert(
        is_unified ? gpus_.end() : std::ranges::find(gpus_, true, &Gpu::has_unified_memory),
        {.device = kept(device),
         .subgroups = is_apple ? Subgroups::native : Subgroups::emulated,
         .has_unified_memory = is_unified,
         .name = name,
         .system = system});
  }

  std::vector<Gpu> gpus_;  ///< Discrete ones first.
  std::string unsuitable_;
  std::uint32_t generation_ = fork_generation();
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() { return std::make_unique<Driver>(); }

}  // namespace weft::metal
