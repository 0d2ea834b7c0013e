#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "backends/check/driver.hpp"
#include "backends/cpu/driver.hpp"
#include "base/format.hpp"
#include "base/process.hpp"
#include "base/suggest.hpp"
#include "device/access.hpp"
#include "device/automatic.hpp"
#include "device/notice.hpp"
#include "device/plain/textures.hpp"
#include "device/selection.hpp"
#if WEFT_WITH_CUDA
#include "backends/cuda/driver.hpp"
#endif
#if WEFT_WITH_D3D12
#include "backends/d3d12/driver.hpp"
#endif
#if WEFT_WITH_HIP
#include "backends/hip/driver.hpp"
#endif
#if WEFT_WITH_METAL
#include "backends/metal/driver.hpp"
#endif
#if WEFT_WITH_OPENCL
#include "backends/opencl/driver.hpp"
#endif
#if WEFT_WITH_VULKAN
#include "backends/vulkan/driver.hpp"
#endif

// Which back ends and devices there are, and which are open.

namespace weft {
namespace {

using detail::Access;
using detail::all_backends;

/// In the order of `Backend`, which is also the order of preference.
constexpr auto backend_names = std::to_array<std::string_view>(
    {"cuda", "hip", "metal", "d3d12", "vulkan", "opencl", "cpu", "check"});

std::unique_ptr<hal::Driver> make_driver(Backend backend) {
#if WEFT_WITH_CUDA
  if (backend == Backend::cuda) return cuda::make_driver();
#endif
#if WEFT_WITH_HIP
  if (backend == Backend::hip) return hip::make_driver();
#endif
#if WEFT_WITH_METAL
  if (backend == Backend::metal) return metal::make_driver();
#endif
#if WEFT_WITH_D3D12
  if (backend == Backend::d3d12) return d3d12::make_driver();
#endif
#if WEFT_WITH_VULKAN
  if (backend == Backend::vulkan) return vulkan::make_driver();
#endif
#if WEFT_WITH_OPENCL
  if (backend == Backend::opencl) return opencl::make_driver();
#endif
  if (backend == Backend::cpu) return cpu::make_driver(detail::notify);
  if (backend == Backend::check) return check::make_driver();
  fail(ErrorCode::unsupported, "not built in");
}

/// One back end, which is started when it is first asked about.
struct Entry {
  std::unique_ptr<hal::Driver> driver;
  std::optional<std::uint32_t> generation;  ///< The process in which the rest was found.
  std::vector<AdapterInfo> adapters;
  std::string reason;  ///< Why there are none.
  std::map<std::string, Device> open;
};

/// Never destroyed, so that it is there for the destructors of globals.
class Registry final : public detail::Catalog {
 public:
  static Registry& instance() {
    static Registry* const registry = [] {
      auto* made = new Registry;
      around_fork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); });
      return made;
    }();
    return *registry;
  }

  bool may_have_gpu() override { return weft::may_have_gpu(); }

  std::vector<AdapterInfo> adapters(Backend backend) override {
    const std::lock_guard lock(mutex_);
    return entry(backend).adapters;
  }

  std::string reason(Backend backend) override {
    const std::lock_guard lock(mutex_);
    return entry(backend).reason;
  }

  Device open(Backend backend, const std::string& id) override {
    const std::lock_guard lock(mutex_);
    Entry& found = entry(backend);
    if (const auto device = found.open.find(id); device != found.open.end()) return device->second;
    for (std::size_t index = 0; index < found.adapters.size(); ++index) {
      if (found.adapters[index].id != id) continue;
      try {
        return found.open[id] =
                   detail::adopt_device(found.adapters[index], found.driver->open(index));
      } catch (const Error& error) {
        fail(ErrorCode::device_not_found, "device '{}' cannot be opened: {}", id, error.what());
      }
    }
    std::string reason = found.reason;
    if (!found.adapters.empty()) {
      const std::string others = found.driver->unsuitable();
      reason = formatted("the last of its kind is {}{}{}", found.adapters.back().id,
                         others.empty() ? "" : "; ", others);
    }
    fail(ErrorCode::device_not_found, "device '{}' is not there: {}", id, reason);
  }

 private:
  Entry& entry(Backend backend) {
    Entry& entry = entries_.at(static_cast<std::size_t>(backend));
    if (entry.generation == fork_generation()) return entry;
    entry = {.driver = std::move(entry.driver), .generation = fork_generation()};
    try {
      if (entry.driver == nullptr) entry.driver = make_driver(backend);
      entry.adapters = entry.driver->adapters();
    } catch (const Error& error) {
      entry.reason = error.what();
    }
    for (std::size_t index = 0; index < entry.adapters.size(); ++index) {
      entry.adapters[index].id = formatted("{}:{}", name_of(backend), index);
    }
    return entry;
  }

  std::mutex mutex_;
  std::array<Entry, backend_names.size()> entries_;
};

Device open_auto() {
  std::string failures;
  const Device device = detail::open_best(Registry::instance(), {}, failures);
  static std::atomic<bool> said = false;
  if (!detail::is_gpu(device.info()) && !said.exchange(true)) {
    if (failures.empty()) failures = "cuda: " + Registry::instance().reason(Backend::cuda);
    detail::notify(formatted("no GPU is available, so the CPU is used ({})", failures));
  }
  return device;
}

/// Whether the back end's drivers destroy their globals at exit, and crash if called afterwards.
bool ends_at_exit(Backend backend) {
  return backend == Backend::hip || backend == Backend::vulkan || backend == Backend::opencl;
}

/// Makes every later use of a device a `device_lost` error.
void close_for_exit(detail::DeviceState& device) {
  detail::Queue& queue = device.queue;
  try {
    // PoCL's threads compile each kernel as it starts, and need those globals for that.
    if (device.info.driver.starts_with("Portable Computing Language")) {
      queue.wait(queue.locked([&] { return queue.signal(); }));
    }
    queue.guarded([] { throw Error(ErrorCode::device_lost, "the process is exiting"); });
  } catch (const Error&) {
    return;  // The queue has taken note, or was unusable already.
  }
}

}  // namespace

Device detail::adopt_device(AdapterInfo adapter, std::unique_ptr<hal::Device> driver) {
  // Listed so that leak checkers can see that they are meant to stay.
  struct Kept {
    DeviceState state;
    Kept* next;
  };
  static std::atomic<Kept*> all = nullptr;
  auto* kept = new Kept{{std::move(adapter), std::move(driver)}, nullptr};
  if (hal::Device& opened = kept->state.queue.driver(); opened.textures() == nullptr) {
    kept->state.plain_textures = make_plain_textures(opened);
  }
  kept->next = all.exchange(kept);
  if (ends_at_exit(kept->state.info.backend)) {
    // The driver was loaded before this point, so this runs before its own handlers.
    std::atexit([] {
      for (Kept* one = all; one != nullptr; one = one->next) {
        if (ends_at_exit(one->state.info.backend)) close_for_exit(one->state);
      }
    });
  }
  return Access::handle<Device>(&kept->state);
}

std::string_view name_of(Backend backend) {
  return backend_names.at(static_cast<std::size_t>(backend));
}

std::vector<AdapterInfo> adapters() {
  std::vector<AdapterInfo> all;
  for (const Backend backend : all_backends()) {
    const std::vector<AdapterInfo> found = Registry::instance().adapters(backend);
    all.insert(all.end(), found.begin(), found.end());
  }
  std::stable_partition(all.begin(), all.end(), [](const AdapterInfo& adapter) {
    return adapter.kind != DeviceKind::software;
  });
  return all;
}

std::vector<AbsentBackend> absent_backends() {
  std::vector<AbsentBackend> absent;
  for (const Backend backend : all_backends()) {
    std::string reason = Registry::instance().reason(backend);
    if (!reason.empty()) absent.push_back({backend, std::move(reason)});
  }
  return absent;
}

Device open_device(std::string_view id) {
  if (id == "auto") return open_auto();
  const std::string_view name = id.substr(0, id.find(':'));
  std::string names;
  std::vector<std::string_view> known{"auto"};
  for (const Backend backend : all_backends()) {
    known.push_back(name_of(backend));
    if (name_of(backend) == name) {
      return Registry::instance().open(backend, std::string(id) + (name == id ? ":0" : ""));
    }
    names += formatted(", {}", name_of(backend));
  }
  fail(ErrorCode::device_not_found, "device '{}' is unknown; the names are auto{}{}", id, names,
       name == "auto" ? "" : did_you_mean(name, known));
}

Device choose_device(const DevicePreference& preference) {
  std::string failures;
  return detail::open_best(Registry::instance(), preference, failures);
}

bool detail::cpu_is_compiled() { return cpu::compiles(); }

}  // namespace weft
