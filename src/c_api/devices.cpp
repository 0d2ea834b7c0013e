// Devices, buffers and kernels.

#include <algorithm>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "c_api/handles.hpp"
#include "c_api/values.hpp"
#include "weft/external.hpp"

using namespace weft;
using namespace weft::c;

namespace {

WeftDeviceInfo describe(const AdapterInfo& adapter) {
  return {.id = adapter.id.c_str(),
          .backend = name_of(adapter.backend).data(),  // NOLINT: each name is a whole literal.
          .name = adapter.name.c_str(),
          .memory_bytes = adapter.memory_bytes};
}

struct DeviceList {
  DeviceList() {
    infos.reserve(found.size());
    for (const AdapterInfo& adapter : found) infos.push_back(describe(adapter));
  }
  std::vector<AdapterInfo> found = adapters();
  std::vector<WeftDeviceInfo> infos;
};

/// The same handle each time.
WeftDevice handle_of(const Device& device) {
  static std::mutex mutex;
  static auto* const opened = new std::vector<std::pair<Device, WeftDevice>>;
  const std::lock_guard lock(mutex);
  for (const auto& [known, handle] : *opened) {
    if (known == device) return handle;
  }
  return opened->emplace_back(device, handle_to<WeftDevice>(device)).second;
}

Grid grid_of(WeftGrid grid) {
  const Extent extent(grid.x, std::max<uint64_t>(grid.y, 1), std::max<uint64_t>(grid.z, 1));
  return grid.in_groups ? Grid{.groups = extent} : Grid{.threads = extent};
}

}  // namespace

WeftStatus weft_device_list(const WeftDeviceInfo** devices, size_t* count) {
  return guarded(__func__, [&] {
    require_pointer(count, "count");
    static const auto* const all = new DeviceList;
    target(devices, "devices") = all->infos.data();
    *count = all->infos.size();
  });
}

WeftStatus weft_device_open(const char* id, WeftDevice* device) {
  return guarded(__func__, [&] {
    require_pointer(device, "device");
    *device = handle_of(id == nullptr ? default_device() : open_device(id));
  });
}

WeftStatus weft_device_info(WeftDevice device, WeftDeviceInfo* info) {
  return guarded(__func__, [&] { target(info, "info") = describe(find(device)->info()); });
}

WeftStatus weft_device_set_default(WeftDevice device) {
  return guarded(__func__, [&] { set_default_device(device.id == 0 ? Device() : *find(device)); });
}

WeftStatus weft_device_wait(WeftDevice device) {
  return guarded(__func__, [&] { find(device)->wait(); });
}

WeftStatus weft_buffer_create(WeftDevice device, const void* data, uint64_t size,
                              WeftBuffer* buffer) {
  return create(__func__, buffer, [&] {
    RawBuffer made = find(device)->allocate(size, {.zeroed = data == nullptr});
    if (data != nullptr) made.write_bytes(bytes(data, size, "data"));
    return made;
  });
}

WeftStatus weft_buffer_import(WeftDevice device, void* data, uint64_t size, void* stream,
                              WeftBuffer* buffer) {
  return create(__func__, buffer, [&] { return import_buffer(*find(device), data, size, stream); });
}

WeftStatus weft_buffer_slice(WeftBuffer buffer, uint64_t offset, uint64_t size, WeftBuffer* slice) {
  return create(__func__, slice, [&] { return find(buffer)->slice_bytes(offset, size); });
}

WeftStatus weft_buffer_size(WeftBuffer buffer, uint64_t* size) {
  return guarded(__func__, [&] { target(size, "size") = find(buffer)->size_bytes(); });
}

WeftStatus weft_buffer_write(WeftBuffer buffer, uint64_t offset, const void* data, size_t size) {
  return guarded(__func__, [&] {
    find(buffer)->slice_bytes(offset, size).write_bytes(bytes(data, size, "data"));
  });
}

WeftStatus weft_buffer_read(WeftBuffer buffer, uint64_t offset, void* data, size_t size) {
  return guarded(__func__, [&] {
    find(buffer)
        ->slice_bytes(offset, size)
        .read_bytes(list(static_cast<std::byte*>(data), size, "data"));
  });
}

WeftStatus weft_buffer_copy(WeftBuffer destination, WeftBuffer source) {
  return guarded(__func__, [&] { find(destination)->copy_from(*find(source)); });
}

WeftStatus weft_buffer_release(WeftBuffer buffer) { return release(__func__, buffer); }

WeftStatus weft_kernel_create(WeftDevice device, const WeftKernelDescription* description,
                              WeftKernel* kernel) {
  return create(__func__, kernel, [&] {
    const WeftKernelDescription& given = target(description, "description");
    return find(device)->kernel(source_of(given), options_of(given));
  });
}

WeftStatus weft_kernel_run(WeftKernel kernel, WeftGrid grid, const WeftValue* arguments,
                           size_t count) {
  return guarded(__func__, [&] {
    std::vector<std::shared_ptr<const void>> held;
    const auto hold = [&](auto handle) -> const auto& {
      const auto object = find(handle);
      held.push_back(object);
      return *object;
    };
    std::vector<Argument> bound;
    for (const WeftValue& value : list(arguments, count, "arguments")) {
      if (const std::optional<Number> number = number_in(value)) {
        bound.emplace_back(value.name, *number);
      } else if (value.kind == WEFT_VALUE_BYTES) {
        bound.emplace_back(value.name, bytes(value.bytes, value.size, value.name));
      } else if (value.kind == WEFT_VALUE_BUFFER) {
        bound.emplace_back(value.name, hold(value.buffer));
      } else {
        bound.emplace_back(value.name, hold(value.array));
      }
    }
    find(kernel)->run(grid_of(grid), bound);
  });
}

WeftStatus weft_kernel_release(WeftKernel kernel) { return release(__func__, kernel); }
