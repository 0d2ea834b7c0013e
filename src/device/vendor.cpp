#include "device/vendor.hpp"

#include <atomic>
#include <string>
#include <utility>
#include <vector>

#include "base/format.hpp"
#include "base/process.hpp"
#include "base/toolkit.hpp"
#include "device/access.hpp"
#if WEFT_WITH_CUDA
#include "backends/cuda/api.hpp"
#endif

namespace weft {
namespace {

std::atomic<bool>& allowance() {
  static std::atomic<bool> allowed = [] {
    const std::string value = environment("WEFT_VENDOR").value_or("on");
    if (value != "on" && value != "1" && value != "off" && value != "0") {
      fail(ErrorCode::invalid_argument, "WEFT_VENDOR is '{}', and must be on, off, 1 or 0", value);
    }
    return value == "on" || value == "1";
  }();
  return allowed;
}

// The queue's lock is held.
void run_in_order(detail::DeviceState& device, const std::function<void()>& work) {
#if WEFT_WITH_CUDA
  if (device.info.backend == Backend::cuda) {
    static const cuda::Api api = cuda::load_api();
    const std::uintptr_t handle = device.queue.driver().native().context;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): `NativeHandles` holds pointers as integers.
    const cuda::Context context{api, reinterpret_cast<cuda::ContextHandle>(handle)};
    const cuda::Current current(context);
    return work();
  }
#endif
  device.queue.wait(device.queue.signal());
  work();
}

}  // namespace

bool vendor_libraries_allowed() { return allowance(); }

void allow_vendor_libraries(bool allowed) { allowance() = allowed; }

void detail::call_vendor(const Device& device, std::string_view name,
                         std::initializer_list<VendorBuffer> buffers, const VendorCall& call) {
  DeviceState& state = *Access::state(device);
  if (state.info.backend != Backend::cuda && state.info.backend != Backend::cpu) {
    fail(ErrorCode::internal, "{}: {} takes no vendor library", name, state.info.id);
  }
  state.queue.locked([&] {
    std::vector<Use> uses;
    std::vector<std::uint64_t> addresses;
    std::uint64_t bytes = 0;
    for (const VendorBuffer& given : buffers) {
      const Slice slice = slice_of(given.buffer, name);
      slice.block->require_live(name);
      uses.push_back(slice.use(given.writes));
      addresses.push_back(slice.block->piece.allocation.address + slice.offset);
      bytes += slice.size;
    }
    Profile::Start start = state.profile.begin();
    state.queue.use(uses);
    run_in_order(state, [&] { call(addresses); });
    state.profile.end(std::move(start), name, bytes);
  });
}

std::optional<Library> detail::find_vendor_library(std::initializer_list<std::string_view> files) {
  const std::vector<std::string> folders = cuda_library_folders();
  for (const std::string_view file : files) {
    for (const std::string& folder : folders) {
      try {
        return Library(folder + std::string(file));
      } catch (const Error&) {
        continue;
      }
    }
  }
  return std::nullopt;
}

}  // namespace weft
