#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

#include "backends/cuda/api.hpp"
#include "base/library.hpp"

// The part of HIP's runtime that Weft calls, declared here so that a build needs no ROCm. A test
// holds it against AMD's headers. Result codes and flags have the values that CUDA's have.

namespace weft::hip {

using cuda::Address, cuda::EventHandle, cuda::ExecutableHandle, cuda::FunctionHandle,
    cuda::GraphHandle, cuda::ModuleHandle, cuda::NodeHandle, cuda::Result, cuda::StreamHandle;

/// `hipMemcpyDefault`: the addresses tell the direction.
constexpr int copy_by_address = 4;

/// `hipDeviceProp_t` as of ROCm 5, which later runtimes still fill in under the plain name.
struct Properties {
  char name[256];
  std::size_t memory_bytes, workgroup_bytes;
  int registers, wavefront, workgroup_invocations;
  int workgroup_size[3], grid_size[3];
  char unused_clocks[28];
  int compute_units;
  char unused_bus[56];
  char architecture[256];  ///< Such as "gfx90a:sramecc+:xnack-".
  int integrated;
  char unused_rest[136];
};

/// `hipKernelNodeParams`.
struct KernelNode {
  unsigned block[3];
  void** extra;
  FunctionHandle function;
  unsigned grid[3];
  void** parameters;
  unsigned shared_bytes;
};

/// Calls `X(name, result, parameters...)` for each function.
#define WEFT_HIP_FUNCTIONS(X)                                                                 \
  X(hipInit, Result, unsigned)                                                                \
  X(hipDriverGetVersion, Result, int*)                                                        \
  X(hipGetErrorName, const char*, Result)                                                     \
  X(hipGetErrorString, const char*, Result)                                                   \
  X(hipGetDeviceCount, Result, int*)                                                          \
  X(hipGetDeviceProperties, Result, Properties*, int)                                         \
  X(hipGetDevice, Result, int*)                                                               \
  X(hipSetDevice, Result, int)                                                                \
  X(hipDeviceSynchronize, Result, void)                                                       \
  X(hipMemGetInfo, Result, std::size_t*, std::size_t*)                                        \
  X(hipMalloc, Result, void**, std::size_t)                                                   \
  X(hipFree, Result, void*)                                                                   \
  X(hipHostMalloc, Result, void**, std::size_t, unsigned)                                     \
  X(hipHostGetDevicePointer, Result, void**, void*, unsigned)                                 \
  X(hipHostFree, Result, void*)                                                               \
  X(hipPointerGetAttribute, Result, void*, int, void*)                                        \
  X(hipMemcpyAsync, Result, void*, const void*, std::size_t, int, StreamHandle)               \
  X(hipMemsetD8Async, Result, void*, unsigned char, std::size_t, StreamHandle)                \
  X(hipStreamCreateWithFlags, Result, StreamHandle*, unsigned)                                \
  X(hipStreamDestroy, Result, StreamHandle)                                                   \
  X(hipStreamSynchronize, Result, StreamHandle)                                               \
  X(hipStreamWaitEvent, Result, StreamHandle, EventHandle, unsigned)                          \
  X(hipEventCreateWithFlags, Result, EventHandle*, unsigned)                                  \
  X(hipEventDestroy, Result, EventHandle)                                                     \
  X(hipEventRecord, Result, EventHandle, StreamHandle)                                        \
  X(hipEventQuery, Result, EventHandle)                                                       \
  X(hipEventSynchronize, Result, EventHandle)                                                 \
  X(hipEventElapsedTime, Result, float*, EventHandle, EventHandle)                            \
  X(hipModuleLoadData, Result, ModuleHandle*, const void*)                                    \
  X(hipModuleUnload, Result, ModuleHandle)                                                    \
  X(hipModuleGetFunction, Result, FunctionHandle*, ModuleHandle, const char*)                 \
  X(hipModuleLaunchKernel, Result, FunctionHandle, unsigned, unsigned, unsigned, unsigned,    \
    unsigned, unsigned, unsigned, StreamHandle, void**, void**)                               \
  X(hipStreamBeginCapture, Result, StreamHandle, int)                                         \
  X(hipStreamGetCaptureInfo_v2, Result, StreamHandle, int*, std::uint64_t*, GraphHandle*,     \
    const NodeHandle**, std::size_t*)                                                         \
  X(hipStreamEndCapture, Result, StreamHandle, GraphHandle*)                                  \
  X(hipGraphDestroy, Result, GraphHandle)                                                     \
  X(hipGraphInstantiateWithFlags, Result, ExecutableHandle*, GraphHandle, std::uint64_t)      \
  X(hipGraphExecDestroy, Result, ExecutableHandle)                                            \
  X(hipGraphExecKernelNodeSetParams, Result, ExecutableHandle, NodeHandle, const KernelNode*) \
  X(hipGraphLaunch, Result, ExecutableHandle, StreamHandle)

/// The runtime's entry points.
struct Runtime {
#define WEFT_DECLARE(name, result, ...) std::add_pointer_t<result(__VA_ARGS__)> name;
  WEFT_HIP_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE
};

/// Loads lib`stem`.so of the newest ROCm that has it; an `unsupported` error if none does.
Library load_rocm_library(const std::string& stem);

/// The entry points in `library`; an `unsupported` error if it lacks one.
Runtime bind_runtime(const Library& library);

/// The table through which CUDA's streams, graphs and memory call `runtime`. It cannot describe
/// devices. A process has one runtime, so each call redirects the tables made before.
cuda::Api as_cuda_api(const Runtime& runtime);

}  // namespace weft::hip
