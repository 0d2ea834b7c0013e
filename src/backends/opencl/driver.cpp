#include "backends/opencl/driver.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "backends/opencl/device.hpp"
#include "base/format.hpp"
#include "hal/fork_guard.hpp"

namespace weft::opencl {
namespace {

// A loader without drivers, and a platform without devices, say so by failing.
template <class Handle, class List, class... Subject>
std::vector<Handle> handles(List list, Subject... subject) {
  cl_uint count = 0;
  if (list(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Handle> found(count);
  check(list(subject..., count, found.data(), nullptr), "list its devices");
  return found;
}

class Driver final : public hal::Driver {
 public:
  explicit Driver(const Api& api) : api_(api) {
    for (cl_platform_id platform : handles<cl_platform_id>(api.clGetPlatformIDs)) {
      for (cl_device_id device :
           handles<cl_device_id>(api.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
        add(platform, device);
      }
    }
    std::ranges::stable_sort(adapters_, {}, [](const Adapter& one) { return one.info.kind; });
  }

  std::vector<AdapterInfo> adapters() override {
    fork_guard_.require_same_process("OpenCL");
    if (adapters_.empty()) {
      fail(ErrorCode::unsupported, "{}", refusals_.empty() ? "no driver has a device" : refusals_);
    }
    std::vector<AdapterInfo> infos(adapters_.size());
    std::ranges::transform(adapters_, infos.begin(), &Adapter::info);
    return infos;
  }

  std::string unsuitable() const override { return refusals_; }

  std::unique_ptr<hal::Device> open(std::size_t index) override {
    return std::make_unique<Device>(api_, adapters_.at(index));
  }

 private:
  void add(cl_platform_id platform, cl_device_id device) {
    try {
      adapters_.push_back(describe(api_, platform, device));
    } catch (const Error& error) {
      refusals_.append(refusals_.empty() ? "" : "; ").append(error.what());
    }
  }

  Api api_;
  std::vector<Adapter> adapters_;  ///< Discrete GPUs first, and software last.
  std::string refusals_;
  hal::ForkGuard fork_guard_;
};

}  // namespace

std::unique_ptr<hal::Driver> make_driver() { return make_driver(load_api()); }

std::unique_ptr<hal::Driver> make_driver(const Api& api) { return std::make_unique<Driver>(api); }

}  // namespace weft::opencl
