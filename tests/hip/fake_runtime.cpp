#include "hip/fake_runtime.hpp"

#include <elf.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <utility>

#include "backends/hip/driver.hpp"
#include "device/device_state.hpp"
#include "support/devices.hpp"

namespace weft::test {
namespace {

using namespace hip;
using Graph = std::deque<HipLaunch>;

constexpr Result invalid_image = 200, not_found = 500;
thread_local int current = 0;
Graph* capture = nullptr;
NodeHandle last_node = nullptr;

template <class T, class Value>
Result give(T* place, Value value) {
  *place = value;
  return 0;
}

template <class Handle>
Result make(Handle* handle) {
  return give(handle, reinterpret_cast<Handle>(&fake_hip()));
}

template <class... Parameters>
void succeed(Result (*&function)(Parameters...)) {
  function = [](Parameters...) { return 0; };
}

HipLaunch seen(const KernelNode& node) {
  HipLaunch launch{std::to_array(node.grid), std::to_array(node.block), {}, current};
  void** parameter = node.parameters;
  for (const std::size_t size : fake_hip().parameter_sizes) {
    std::memcpy(&launch.parameters.emplace_back(), *parameter++, size);
  }
  return launch;
}

void add_devices(Runtime& runtime) {
  runtime.hipDriverGetVersion = [](int* version) { return give(version, 60342134); };
  runtime.hipGetErrorName = [](Result) { return "hipErrorFake"; };
  runtime.hipGetErrorString = [](Result) { return "a fake failure"; };
  runtime.hipGetDeviceCount = [](int* count) { return give(count, 2); };
  runtime.hipGetDevice = [](int* device) { return give(device, current); };
  runtime.hipSetDevice = [](int device) { return give(&current, device); };
  runtime.hipGetDeviceProperties = [](Properties* gpu, int) {
    *gpu = {.name = "Fake",
            .memory_bytes = 64ULL << 30,
            .workgroup_bytes = 65536,
            .workgroup_invocations = 1024,
            .workgroup_size = {1024, 1024, 1024},
            .grid_size = {0x7fffffff, 65536, 65536},
            .compute_units = 104};
    fake_hip().architecture.copy(gpu->architecture, sizeof gpu->architecture - 1);
    return 0;
  };
}

void add_memory(Runtime& runtime) {
  runtime.hipMemGetInfo = [](std::size_t* free, std::size_t*) { return give(free, 60ULL << 30); };
  runtime.hipMalloc = [](void** place, std::size_t size) {
    return give(place, std::calloc(size, 1));
  };
  runtime.hipHostMalloc = [](void** host, std::size_t size, unsigned) {
    return give(host, std::calloc(size, 1));
  };
  runtime.hipHostGetDevicePointer = [](void** place, void* host, unsigned) {
    return give(place, host);
  };
  runtime.hipFree = runtime.hipHostFree = [](void* place) {
    std::free(place);
    return 0;
  };
  runtime.hipMemcpyAsync = [](void* to, const void* from, std::size_t size, int kind,
                              StreamHandle) {
    std::memcpy(to, from, size);
    return kind == copy_by_address ? 0 : cuda::error_invalid_value;
  };
  runtime.hipMemsetD8Async = [](void* to, unsigned char value, std::size_t size, StreamHandle) {
    std::memset(to, value, size);
    return 0;
  };
}

// A module is the text of its code object, which ends with the table of sections.
void add_kernels(Runtime& runtime) {
  runtime.hipModuleLoadData = [](ModuleHandle* module, const void* image) {
    Elf64_Ehdr head{};
    std::memcpy(&head, image, sizeof head);
    if (head.e_machine != EM_AMDGPU) return invalid_image;
    const auto* text = static_cast<const char*>(image);
    return give(module, reinterpret_cast<ModuleHandle>(new std::string(text, head.e_shoff)));
  };
  runtime.hipModuleUnload = [](ModuleHandle module) {
    delete reinterpret_cast<std::string*>(module);
    return 0;
  };
  runtime.hipModuleGetFunction = [](FunctionHandle* function, ModuleHandle module,
                                    const char* name) {
    const std::string& code = *reinterpret_cast<std::string*>(module);
    const std::string& target = fake_hip().architecture;
    if (code.find(target) == code.npos) return invalid_image;
    return code.find(name + std::string(".kd")) == code.npos ? not_found : make(function);
  };
  runtime.hipModuleLaunchKernel = [](FunctionHandle function, unsigned gx, unsigned gy, unsigned gz,
                                     unsigned bx, unsigned by, unsigned bz, unsigned shared,
                                     StreamHandle, void** parameters, void** extra) {
    if (fake_hip().parameter_sizes.empty()) return 0;
    const HipLaunch launch =
        seen({{bx, by, bz}, extra, function, {gx, gy, gz}, parameters, shared});
    if (capture != nullptr) {
      last_node = reinterpret_cast<NodeHandle>(&capture->emplace_back(launch));
    } else {
      fake_hip().launches.push_back(launch);
    }
    return fake_hip().failure;
  };
}

// A graph is its own executable.
void add_graphs(Runtime& runtime) {
  runtime.hipStreamBeginCapture = [](StreamHandle, int) { return give(&capture, new Graph); };
  runtime.hipStreamGetCaptureInfo_v2 = [](StreamHandle, int*, std::uint64_t*, GraphHandle*,
                                          const NodeHandle** nodes, std::size_t* count) {
    *nodes = &last_node;
    return give(count, 1);
  };
  runtime.hipStreamEndCapture = [](StreamHandle, GraphHandle* graph) {
    return give(graph, reinterpret_cast<GraphHandle>(std::exchange(capture, nullptr)));
  };
  runtime.hipGraphDestroy = [](GraphHandle graph) {
    delete reinterpret_cast<Graph*>(graph);
    return 0;
  };
  runtime.hipGraphInstantiateWithFlags = [](ExecutableHandle* made, GraphHandle graph,
                                            std::uint64_t) {
    return give(made, reinterpret_cast<ExecutableHandle>(graph));
  };
  runtime.hipGraphExecKernelNodeSetParams = [](ExecutableHandle, NodeHandle node,
                                               const KernelNode* kernel) {
    *reinterpret_cast<HipLaunch*>(node) = seen(*kernel);
    return 0;
  };
  runtime.hipGraphLaunch = [](ExecutableHandle executable, StreamHandle) {
    const Graph& graph = *reinterpret_cast<Graph*>(executable);
    fake_hip().launches.insert(fake_hip().launches.end(), graph.begin(), graph.end());
    return 0;
  };
}

}  // namespace

FakeHip& fake_hip() {
  static FakeHip state;
  return state;
}

Runtime fake_hip_runtime(const std::string& architecture) {
  fake_hip() = {.architecture = architecture};
  Runtime runtime{};
  for (const auto add : {add_devices, add_memory, add_kernels, add_graphs}) add(runtime);
  runtime.hipStreamCreateWithFlags = [](StreamHandle* stream, unsigned) { return make(stream); };
  runtime.hipEventCreateWithFlags = [](EventHandle* event, unsigned) { return make(event); };
  runtime.hipEventRecord = [](EventHandle, StreamHandle stream) {
    if (!fake_hip().parameter_sizes.empty()) fake_hip().recorded.push_back(stream);
    return 0;
  };
  runtime.hipEventElapsedTime = [](float* time, EventHandle, EventHandle) { return give(time, 1); };
  succeed(runtime.hipInit);
  succeed(runtime.hipStreamDestroy);
  succeed(runtime.hipStreamSynchronize);
  succeed(runtime.hipStreamWaitEvent);
  succeed(runtime.hipEventDestroy);
  succeed(runtime.hipEventQuery);
  succeed(runtime.hipEventSynchronize);
  succeed(runtime.hipGraphExecDestroy);
  return runtime;
}

void OnFakeHip::open(const std::string& architecture) {
  runtime = fake_hip_runtime(architecture);
  try {
    const auto driver = make_driver(runtime);
    AdapterInfo info = driver->adapters().at(1);
    info.id = "hip:1";
    device = detail::adopt_device(info, driver->open(1));
  } catch (const Error& error) {
    if (is_required("hiprtc")) FAIL() << error.what();
    GTEST_SKIP() << error.what();
  }
}

}  // namespace weft::test
