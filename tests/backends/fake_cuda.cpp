#include "backends/fake_cuda.hpp"

#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>

namespace weft::test {
namespace {

using namespace cuda;
using Graph = std::deque<SeenLaunch>;

constexpr Result invalid_context = 201;
const auto primary = reinterpret_cast<ContextHandle>(0x100);
thread_local ContextHandle current = nullptr;
Graph* capture = nullptr;
StreamHandle capturing = nullptr;
NodeHandle last_node = nullptr;
std::uintptr_t handles = 100;

Result status() { return current != primary ? invalid_context : fake_cuda().failure; }

/// Stores a result, and returns the status.
template <class T, class Value>
Result give(T* place, Value value) {
  *place = std::move(value);
  return status();
}

/// The same, for calls that need no context.
template <class T, class Value>
Result tell(T* place, Value value) {
  *place = value;
  return success;
}

template <class Handle>
Result make(Handle* handle) {
  return give(handle, reinterpret_cast<Handle>(++handles));
}

std::string name_of(StreamHandle stream) {
  return std::to_string(reinterpret_cast<std::uintptr_t>(stream));
}

Result note(std::string step) {
  if (fake_cuda().keeps_ordering) fake_cuda().ordering.push_back(std::move(step));
  return status();
}

SeenLaunch seen(const Launch& launch) {
  SeenLaunch copy{{launch.grid_x, launch.grid_y, launch.grid_z},
                  {launch.block_x, launch.block_y, launch.block_z},
                  launch.shared_bytes};
  void** parameter = launch.parameters;
  for (const std::size_t size : fake_cuda().parameter_sizes) {
    std::memcpy(&copy.parameters.emplace_back(), *parameter++, size);
  }
  return copy;
}

void add_devices(Api& api) {
  api.init = [](unsigned) { return success; };
  api.version = [](int* version) { return tell(version, 13000); };
  api.error_name = [](Result, const char** name) { return tell(name, "CUDA_ERROR_FAKE"); };
  api.error_text = [](Result, const char** text) { return tell(text, "a fake failure"); };
  api.device_count = [](int* count) { return tell(count, 1); };
  api.device_get = [](int* device, int index) { return tell(device, index); };
  api.device_name = [](char* name, int, int) { return tell(name, 'H'); };
  api.device_memory = [](std::size_t* bytes, int) { return tell(bytes, 80ULL << 30); };
  api.device_attribute = [](int* value, int attribute, int) {
    static const std::map<int, int> h100 = {
        {1, 1024}, {2, 1024}, {3, 1024}, {4, 64}, {5, 0x7fffffff}, {6, 65535},  {7, 65535},
        {10, 32},  {16, 132}, {18, 0},   {75, 9}, {76, 0},         {97, 232448}};
    return tell(value, h100.at(attribute));
  };
  api.context_retain = [](ContextHandle* context, int) { return tell(context, primary); };
  api.context_get = [](ContextHandle* context) { return tell(context, current); };
  api.context_set = [](ContextHandle context) {
    ++fake_cuda().context_switches;
    return tell(&current, context);
  };
}

void add_memory(Api& api) {
  api.allocate = [](Address* address, std::size_t size) {
    if (size > 1 << 30) return error_out_of_memory;
    return give(address, reinterpret_cast<Address>(std::malloc(size)));
  };
  api.host_allocate = [](void** host, std::size_t size, unsigned) {
    return give(host, std::malloc(size));
  };
  api.host_address = [](Address* address, void* host, unsigned) {
    return give(address, reinterpret_cast<Address>(host));
  };
  api.free = [](Address address) {
    std::free(reinterpret_cast<void*>(address));
    return status();
  };
  api.host_free = [](void* host) {
    std::free(host);
    return status();
  };
  api.copy = [](Address to, Address from, std::size_t size, StreamHandle) {
    std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), size);
    return status();
  };
  api.fill = [](Address to, unsigned char value, std::size_t size, StreamHandle stream) {
    std::memset(reinterpret_cast<void*>(to), value, size);
    return note("fill on " + name_of(stream));
  };
  api.pointer_attribute = [](void* device, int, Address) {
    return give(static_cast<int*>(device), 0);
  };
}

void add_streams(Api& api) {
  api.stream_create = [](StreamHandle* stream, unsigned) { return make(stream); };
  api.stream_wait = [](StreamHandle) { return status(); };
  api.event_create = [](EventHandle* event, unsigned) {
    ++fake_cuda().events_made;
    return make(event);
  };
  api.event_record = [](EventHandle, StreamHandle stream) {
    ++fake_cuda().events_recorded;
    return note("record on " + name_of(stream));
  };
  api.stream_follow = [](StreamHandle stream, EventHandle, unsigned) {
    return note(name_of(stream) + " waits");
  };
  api.context_wait = [] { return note("all streams"); };
  api.event_destroy = api.event_query = api.event_wait = [](EventHandle) { return status(); };
  api.event_elapsed = [](float* time, EventHandle, EventHandle) { return give(time, 1.5F); };
}

void add_kernels(Api& api) {
  api.module_load = [](ModuleHandle* module, const void* image) {
    fake_cuda().image.assign(static_cast<const char*>(image), 4);
    return make(module);
  };
  api.module_unload = [](ModuleHandle) { return status(); };
  api.module_function = [](FunctionHandle* function, ModuleHandle, const char*) {
    return make(function);
  };
  api.function_set = [](FunctionHandle, int, int bytes) {
    return give(&fake_cuda().dynamic_shared_bytes, bytes);
  };
  api.launch = [](FunctionHandle function, unsigned gx, unsigned gy, unsigned gz, unsigned bx,
                  unsigned by, unsigned bz, unsigned shared, StreamHandle stream, void** parameters,
                  void** extra) {
    if (!fake_cuda().keeps_launches) return status();
    const SeenLaunch launch = seen({function, gx, gy, gz, bx, by, bz, shared, parameters, extra});
    if (stream == capturing) {
      last_node = reinterpret_cast<NodeHandle>(&capture->emplace_back(launch));
    } else {
      fake_cuda().launches.push_back(launch);
    }
    return status();
  };
}

/// A graph is its own executable.
void add_graphs(Api& api) {
  api.capture_begin = [](StreamHandle stream, int) {
    capture = new Graph;
    ++fake_cuda().graphs_alive;
    return give(&capturing, stream);
  };
  api.capture_info = [](StreamHandle, int*, std::uint64_t*, GraphHandle*, const NodeHandle** nodes,
                        std::size_t* count) {
    *nodes = &last_node;
    return give(count, 1);
  };
  api.capture_end = [](StreamHandle, GraphHandle* graph) {
    capturing = nullptr;
    return give(graph, reinterpret_cast<GraphHandle>(capture));
  };
  api.graph_destroy = [](GraphHandle graph) {
    delete reinterpret_cast<Graph*>(graph);
    --fake_cuda().graphs_alive;
    return status();
  };
  api.graph_instantiate = [](ExecutableHandle* executable, GraphHandle graph, std::uint64_t) {
    return give(executable, reinterpret_cast<ExecutableHandle>(graph));
  };
  api.executable_destroy = [](ExecutableHandle) { return status(); };
  api.executable_update = [](ExecutableHandle, NodeHandle node, const Launch* launch) {
    return give(reinterpret_cast<SeenLaunch*>(node), seen(*launch));
  };
  api.executable_launch = [](ExecutableHandle executable, StreamHandle) {
    const Graph& graph = *reinterpret_cast<Graph*>(executable);
    fake_cuda().launches.insert(fake_cuda().launches.end(), graph.begin(), graph.end());
    return status();
  };
}

}  // namespace

FakeCuda& fake_cuda() {
  static FakeCuda state;
  return state;
}

Api fake_cuda_api() {
  fake_cuda() = {};
  current = nullptr;
  Api api{};
  for (const auto add : {add_devices, add_memory, add_streams, add_kernels, add_graphs}) add(api);
  return api;
}

}  // namespace weft::test
