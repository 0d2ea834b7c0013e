#include "backends/hip/runtime.hpp"

#include <vector>

#include "base/format.hpp"
#include "base/library_folders.hpp"
#include "base/process.hpp"
#include "hal/sharing.hpp"

namespace weft::hip {
namespace {

using cuda::ContextHandle;

/// For the functions of the table, which can capture nothing.
Runtime loaded{};

// HIP has a current device where CUDA has a context, so a handle here is a device's number plus 1.
ContextHandle context_of(int device) {
  return reinterpret_cast<ContextHandle>(static_cast<std::intptr_t>(device) + 1);
}

void* pointer_at(Address address) { return reinterpret_cast<void*>(address); }

// Null is the one name for the default stream that every version takes.
StreamHandle own_name(StreamHandle stream) {
  return reinterpret_cast<hal::Stream>(stream) == hal::default_stream ? nullptr : stream;
}

void add_devices(cuda::Api& api) {
  api.error_name = [](Result result, const char** name) {
    *name = loaded.hipGetErrorName(result);
    return cuda::success;
  };
  api.error_text = [](Result result, const char** text) {
    *text = loaded.hipGetErrorString(result);
    return cuda::success;
  };
  api.context_retain = [](ContextHandle* context, int device) {
    *context = context_of(device);
    return cuda::success;
  };
  api.context_get = [](ContextHandle* context) {
    int device = -1;
    const Result result = loaded.hipGetDevice(&device);
    *context = context_of(device);
    return result;
  };
  api.context_set = [](ContextHandle context) {
    return loaded.hipSetDevice(static_cast<int>(reinterpret_cast<std::intptr_t>(context) - 1));
  };
  api.context_wait = loaded.hipDeviceSynchronize;
}

void add_memory(cuda::Api& api) {
  api.memory_info = loaded.hipMemGetInfo;
  api.allocate = [](Address* address, std::size_t size) {
    void* pointer = nullptr;
    const Result result = loaded.hipMalloc(&pointer, size);
    *address = reinterpret_cast<Address>(pointer);
    return result;
  };
  api.free = [](Address address) { return loaded.hipFree(pointer_at(address)); };
  api.host_allocate = loaded.hipHostMalloc;
  api.host_address = [](Address* address, void* host, unsigned flags) {
    void* pointer = nullptr;
    const Result result = loaded.hipHostGetDevicePointer(&pointer, host, flags);
    *address = reinterpret_cast<Address>(pointer);
    return result;
  };
  api.host_free = loaded.hipHostFree;
  api.pointer_attribute = [](void* value, int attribute, Address address) {
    return loaded.hipPointerGetAttribute(value, attribute, pointer_at(address));
  };
  api.copy = [](Address to, Address from, std::size_t size, StreamHandle stream) {
    return loaded.hipMemcpyAsync(pointer_at(to), pointer_at(from), size, copy_by_address, stream);
  };
  api.fill = [](Address to, unsigned char value, std::size_t size, StreamHandle stream) {
    return loaded.hipMemsetD8Async(pointer_at(to), value, size, stream);
  };
}

void add_streams(cuda::Api& api) {
  api.stream_create = loaded.hipStreamCreateWithFlags;
  api.stream_destroy = loaded.hipStreamDestroy;
  api.stream_wait = loaded.hipStreamSynchronize;
  api.stream_follow = [](StreamHandle stream, EventHandle event, unsigned flags) {
    return loaded.hipStreamWaitEvent(own_name(stream), event, flags);
  };
  api.event_create = loaded.hipEventCreateWithFlags;
  api.event_destroy = loaded.hipEventDestroy;
  api.event_record = [](EventHandle event, StreamHandle stream) {
    return loaded.hipEventRecord(event, own_name(stream));
  };
  api.event_query = loaded.hipEventQuery;
  api.event_wait = loaded.hipEventSynchronize;
  api.event_elapsed = loaded.hipEventElapsedTime;
}

void add_kernels(cuda::Api& api) {
  api.module_load = loaded.hipModuleLoadData;
  api.module_unload = loaded.hipModuleUnload;
  api.module_function = loaded.hipModuleGetFunction;
  api.launch = loaded.hipModuleLaunchKernel;
  api.capture_begin = loaded.hipStreamBeginCapture;
  api.capture_info = loaded.hipStreamGetCaptureInfo_v2;
  api.capture_end = loaded.hipStreamEndCapture;
  api.graph_destroy = loaded.hipGraphDestroy;
  api.graph_instantiate = loaded.hipGraphInstantiateWithFlags;
  api.executable_destroy = loaded.hipGraphExecDestroy;
  api.executable_update = [](ExecutableHandle graph, NodeHandle node, const cuda::Launch* launch) {
    const KernelNode kernel{.block = {launch->block_x, launch->block_y, launch->block_z},
                            .extra = launch->extra,
                            .function = launch->function,
                            .grid = {launch->grid_x, launch->grid_y, launch->grid_z},
                            .parameters = launch->parameters,
                            .shared_bytes = launch->shared_bytes};
    return loaded.hipGraphExecKernelNodeSetParams(graph, node, &kernel);
  };
  api.executable_launch = loaded.hipGraphLaunch;
}

}  // namespace

Library load_rocm_library(const std::string& stem) {
  std::vector<std::string> folders = added_library_folders();
  folders.emplace_back();
  if (const auto root = environment("ROCM_PATH")) folders.push_back(*root + "/lib/");
  folders.emplace_back("/opt/rocm/lib/");
  std::string complaint;
  for (const std::string& folder : folders) {
    for (const int major : {7, 6}) {
      const std::string file = formatted("{}lib{}.so.{}", folder, stem, major);
      try {
        return Library(file);
      } catch (const Error& error) {
        // A file that is there but does not load is worth a word.
        const bool is_absent = std::string_view(error.what())
                                   .starts_with(formatted("cannot load {}: cannot open", file));
        if (!is_absent) complaint = formatted(" ({})", error.what());
      }
    }
  }
  fail(ErrorCode::unsupported,
       "no usable lib{}.so.7 or .6 on the library path, in ROCM_PATH or in /opt/rocm{}", stem,
       complaint);
}

Runtime bind_runtime(const Library& library) {
  Runtime runtime{};
#define WEFT_BIND(name, ...) library.bind(runtime.name, #name);
  WEFT_HIP_FUNCTIONS(WEFT_BIND)
#undef WEFT_BIND
  return runtime;
}

cuda::Api as_cuda_api(const Runtime& runtime) {
  loaded = runtime;
  cuda::Api api{.family = "HIP", .backend = "hip"};
  for (const auto add : {add_devices, add_memory, add_streams, add_kernels}) add(api);
  return api;
}

}  // namespace weft::hip
