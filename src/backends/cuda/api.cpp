#include "backends/cuda/api.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "base/library.hpp"

namespace weft::cuda {
namespace {

/// After these the context can run nothing more: shutdown, hardware errors, and faults in kernels.
constexpr std::array fatal_results = {4,   214, 220, 226, 700, 702, 709, 710,
                                      714, 715, 716, 717, 718, 719, 721, 999};

ErrorCode code_of(Result result) {
  if (result == error_out_of_memory) return ErrorCode::out_of_memory;
  if (result == error_out_of_resources) return ErrorCode::limit_exceeded;
  const bool fatal =
      std::find(fatal_results.begin(), fatal_results.end(), result) != fatal_results.end();
  return fatal ? ErrorCode::device_lost : ErrorCode::internal;
}

}  // namespace

void Api::throw_error(Result result, const char* action) const {
  const char* name = nullptr;
  const char* text = nullptr;
  error_name(result, &name);
  error_text(result, &text);
  fail(code_of(result), "{} failed to {}: {} ({})", family, action,
       text != nullptr ? text : "unknown error",
       name != nullptr ? name : formatted("error {}", result));
}

Api load_api(const std::string& library) {
  const Library driver(library);
  Api api{};
  driver.bind(api.init, "cuInit");
  driver.bind(api.version, "cuDriverGetVersion");
  driver.bind(api.error_name, "cuGetErrorName");
  driver.bind(api.error_text, "cuGetErrorString");
  driver.bind(api.device_count, "cuDeviceGetCount");
  driver.bind(api.device_get, "cuDeviceGet");
  driver.bind(api.device_name, "cuDeviceGetName");
  driver.bind(api.device_memory, "cuDeviceTotalMem_v2");
  driver.bind(api.device_attribute, "cuDeviceGetAttribute");
  driver.bind(api.context_retain, "cuDevicePrimaryCtxRetain");
  driver.bind(api.context_get, "cuCtxGetCurrent");
  driver.bind(api.context_set, "cuCtxSetCurrent");
  driver.bind(api.context_wait, "cuCtxSynchronize");
  driver.bind(api.memory_info, "cuMemGetInfo_v2");
  driver.bind(api.allocate, "cuMemAlloc_v2");
  driver.bind(api.free, "cuMemFree_v2");
  driver.bind(api.host_allocate, "cuMemHostAlloc");
  driver.bind(api.host_address, "cuMemHostGetDevicePointer_v2");
  driver.bind(api.host_free, "cuMemFreeHost");
  driver.bind(api.pointer_attribute, "cuPointerGetAttribute");
  driver.bind(api.copy, "cuMemcpyAsync");
  driver.bind(api.fill, "cuMemsetD8Async");
  driver.bind(api.stream_create, "cuStreamCreate");
  driver.bind(api.stream_destroy, "cuStreamDestroy_v2");
  driver.bind(api.stream_wait, "cuStreamSynchronize");
  driver.bind(api.stream_follow, "cuStreamWaitEvent");
  driver.bind(api.event_create, "cuEventCreate");
  driver.bind(api.event_destroy, "cuEventDestroy_v2");
  driver.bind(api.event_record, "cuEventRecord");
  driver.bind(api.event_query, "cuEventQuery");
  driver.bind(api.event_wait, "cuEventSynchronize");
  driver.bind(api.event_elapsed, "cuEventElapsedTime");
  driver.bind(api.module_load, "cuModuleLoadData");
  driver.bind(api.module_unload, "cuModuleUnload");
  driver.bind(api.module_function, "cuModuleGetFunction");
  driver.bind(api.function_set, "cuFuncSetAttribute");
  driver.bind(api.launch, "cuLaunchKernel");
  driver.bind(api.capture_begin, "cuStreamBeginCapture_v2");
  driver.bind(api.capture_info, "cuStreamGetCaptureInfo_v2");
  driver.bind(api.capture_end, "cuStreamEndCapture");
  driver.bind(api.graph_destroy, "cuGraphDestroy");
  driver.bind(api.graph_instantiate, "cuGraphInstantiateWithFlags");
  driver.bind(api.executable_destroy, "cuGraphExecDestroy");
  driver.bind(api.executable_update, "cuGraphExecKernelNodeSetParams");
  driver.bind(api.executable_launch, "cuGraphLaunch");
  return api;
}

}  // namespace weft::cuda
