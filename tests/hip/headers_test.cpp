#include <gtest/gtest.h>

#include <cstddef>
#include <utility>
#include <vector>

#include "backends/hip/hiprtc.hpp"
#include "backends/hip/runtime.hpp"
#include "support/signatures.hpp"

#ifdef __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__  // Overloads would make some names ambiguous.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

// From ROCm 6 on, the headers give this name to a later layout.
#ifdef hipDeviceProp_t
#include <hip/hip_deprecated.h>
#undef hipDeviceProp_t
#undef hipGetDeviceProperties
using hipDeviceProp_t = hipDeviceProp_tR0000;
extern "C" hipError_t hipGetDeviceProperties(hipDeviceProp_t*, int);
#endif
#endif

namespace weft::hip {
namespace {

#ifdef __HIP_PLATFORM_AMD__

TEST(HipHeaders, FunctionsHaveAmdsParameters) {
#define WEFT_COMPARE(name, result, ...)                             \
  EXPECT_EQ(test::shape(std::add_pointer_t<result(__VA_ARGS__)>{}), \
            test::shape(decltype(&::name){}))                       \
      << #name;
  WEFT_HIP_FUNCTIONS(WEFT_COMPARE)
  WEFT_HIPRTC_FUNCTIONS(WEFT_COMPARE)
#undef WEFT_COMPARE
}

TEST(HipHeaders, ConstantsAndStructuresAreAmds) {
  using Node = hipKernelNodeParams;
  using Amd = hipDeviceProp_t;
  const std::vector<std::pair<std::size_t, std::size_t>> pairs = {
      {cuda::error_invalid_value, hipErrorInvalidValue},
      {cuda::error_out_of_memory, hipErrorOutOfMemory},
      {cuda::error_not_ready, hipErrorNotReady},
      {cuda::error_out_of_resources, hipErrorLaunchOutOfResources},
      {cuda::stream_non_blocking, hipStreamNonBlocking},
      {cuda::event_sleeps, hipEventBlockingSync},
      {cuda::event_without_timing, hipEventDisableTiming},
      {cuda::host_portable_and_mapped, hipHostMallocPortable | hipHostMallocMapped},
      {cuda::pointer_device, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL},
      {cuda::capture_relaxed, hipStreamCaptureModeRelaxed},
      {copy_by_address, hipMemcpyDefault},
      {sizeof(KernelNode), sizeof(Node)},
      {offsetof(KernelNode, block), offsetof(Node, blockDim)},
      {offsetof(KernelNode, extra), offsetof(Node, extra)},
      {offsetof(KernelNode, function), offsetof(Node, func)},
      {offsetof(KernelNode, grid), offsetof(Node, gridDim)},
      {offsetof(KernelNode, parameters), offsetof(Node, kernelParams)},
      {offsetof(KernelNode, shared_bytes), offsetof(Node, sharedMemBytes)},
      {sizeof(Properties), sizeof(Amd)},
      {offsetof(Properties, memory_bytes), offsetof(Amd, totalGlobalMem)},
      {offsetof(Properties, workgroup_bytes), offsetof(Amd, sharedMemPerBlock)},
      {offsetof(Properties, workgroup_invocations), offsetof(Amd, maxThreadsPerBlock)},
      {offsetof(Properties, workgroup_size), offsetof(Amd, maxThreadsDim)},
      {offsetof(Properties, grid_size), offsetof(Amd, maxGridSize)},
      {offsetof(Properties, compute_units), offsetof(Amd, multiProcessorCount)},
      {offsetof(Properties, architecture), offsetof(Amd, gcnArchName)},
      {offsetof(Properties, integrated), offsetof(Amd, integrated)}};
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_EQ(pairs[i].first, pairs[i].second) << i;
}

#else

TEST(HipHeaders, DeclarationsAreAmds) { GTEST_SKIP() << "HIP's headers are not installed"; }

#endif

}  // namespace
}  // namespace weft::hip
