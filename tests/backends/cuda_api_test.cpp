#include <gtest/gtest.h>
#include <unistd.h>

#include "backends/cuda/api.hpp"
#include "support/errors.hpp"
#include "support/signatures.hpp"

#ifdef WEFT_CUDA_STUB
#include <cudaTypedefs.h>
#endif

namespace weft::cuda {
namespace {

TEST(CudaApi, AMissingDriverIsAnErrorThatNamesIt) {
  EXPECT_TRUE(
      test::fails(ErrorCode::unsupported, {"libabsent.so"}, [] { load_api("libabsent.so"); }));
}

#ifdef WEFT_CUDA_STUB

using test::shape;

TEST(CudaApi, FunctionsHaveTheToolkitsParameters) {
  const Api api{};
  EXPECT_EQ(shape(api.init), shape(PFN_cuInit_v2000{}));
  EXPECT_EQ(shape(api.version), shape(PFN_cuDriverGetVersion_v2020{}));
  EXPECT_EQ(shape(api.error_name), shape(PFN_cuGetErrorName_v6000{}));
  EXPECT_EQ(shape(api.error_text), shape(PFN_cuGetErrorString_v6000{}));
  EXPECT_EQ(shape(api.device_count), shape(PFN_cuDeviceGetCount_v2000{}));
  EXPECT_EQ(shape(api.device_get), shape(PFN_cuDeviceGet_v2000{}));
  EXPECT_EQ(shape(api.device_name), shape(PFN_cuDeviceGetName_v2000{}));
  EXPECT_EQ(shape(api.device_memory), shape(PFN_cuDeviceTotalMem_v3020{}));
  EXPECT_EQ(shape(api.device_attribute), shape(PFN_cuDeviceGetAttribute_v2000{}));
  EXPECT_EQ(shape(api.context_retain), shape(PFN_cuDevicePrimaryCtxRetain_v7000{}));
  EXPECT_EQ(shape(api.context_get), shape(PFN_cuCtxGetCurrent_v4000{}));
  EXPECT_EQ(shape(api.context_set), shape(PFN_cuCtxSetCurrent_v4000{}));
  EXPECT_EQ(shape(api.context_wait), shape(PFN_cuCtxSynchronize_v2000{}));
  EXPECT_EQ(shape(api.pointer_attribute), shape(PFN_cuPointerGetAttribute_v4000{}));
  EXPECT_EQ(shape(api.stream_follow), shape(PFN_cuStreamWaitEvent_v3020{}));
  EXPECT_EQ(shape(api.memory_info), shape(PFN_cuMemGetInfo_v3020{}));
  EXPECT_EQ(shape(api.allocate), shape(PFN_cuMemAlloc_v3020{}));
  EXPECT_EQ(shape(api.free), shape(PFN_cuMemFree_v3020{}));
  EXPECT_EQ(shape(api.host_allocate), shape(PFN_cuMemHostAlloc_v2020{}));
  EXPECT_EQ(shape(api.host_address), shape(PFN_cuMemHostGetDevicePointer_v3020{}));
  EXPECT_EQ(shape(api.host_free), shape(PFN_cuMemFreeHost_v2000{}));
  EXPECT_EQ(shape(api.copy), shape(PFN_cuMemcpyAsync_v4000{}));
  EXPECT_EQ(shape(api.fill), shape(PFN_cuMemsetD8Async_v3020{}));
  EXPECT_EQ(shape(api.stream_create), shape(PFN_cuStreamCreate_v2000{}));
  EXPECT_EQ(shape(api.stream_destroy), shape(PFN_cuStreamDestroy_v4000{}));
  EXPECT_EQ(shape(api.stream_wait), shape(PFN_cuStreamSynchronize_v2000{}));
  EXPECT_EQ(shape(api.event_create), shape(PFN_cuEventCreate_v2000{}));
  EXPECT_EQ(shape(api.event_destroy), shape(PFN_cuEventDestroy_v4000{}));
  EXPECT_EQ(shape(api.event_record), shape(PFN_cuEventRecord_v2000{}));
  EXPECT_EQ(shape(api.event_query), shape(PFN_cuEventQuery_v2000{}));
  EXPECT_EQ(shape(api.event_wait), shape(PFN_cuEventSynchronize_v2000{}));
  EXPECT_EQ(shape(api.event_elapsed), shape(PFN_cuEventElapsedTime_v2000{}));
  EXPECT_EQ(shape(api.module_load), shape(PFN_cuModuleLoadData_v2000{}));
  EXPECT_EQ(shape(api.module_unload), shape(PFN_cuModuleUnload_v2000{}));
  EXPECT_EQ(shape(api.module_function), shape(PFN_cuModuleGetFunction_v2000{}));
  EXPECT_EQ(shape(api.function_set), shape(PFN_cuFuncSetAttribute_v9000{}));
  EXPECT_EQ(shape(api.launch), shape(PFN_cuLaunchKernel_v4000{}));
  EXPECT_EQ(shape(api.capture_begin), shape(PFN_cuStreamBeginCapture_v10010{}));
  EXPECT_EQ(shape(api.capture_info), shape(PFN_cuStreamGetCaptureInfo_v11030{}));
  EXPECT_EQ(shape(api.capture_end), shape(PFN_cuStreamEndCapture_v10000{}));
  EXPECT_EQ(shape(api.graph_destroy), shape(PFN_cuGraphDestroy_v10000{}));
  EXPECT_EQ(shape(api.graph_instantiate), shape(PFN_cuGraphInstantiateWithFlags_v11040{}));
  EXPECT_EQ(shape(api.executable_destroy), shape(PFN_cuGraphExecDestroy_v10000{}));
  EXPECT_EQ(shape(api.executable_update), shape(PFN_cuGraphExecKernelNodeSetParams_v10010{}));
  EXPECT_EQ(shape(api.executable_launch), shape(PFN_cuGraphLaunch_v10000{}));
}

TEST(CudaApi, ConstantsAndStructuresAreTheToolkits) {
  const std::vector<std::pair<std::size_t, std::size_t>> pairs = {
      {error_out_of_memory, CUDA_ERROR_OUT_OF_MEMORY},
      {error_invalid_value, CUDA_ERROR_INVALID_VALUE},
      {pointer_device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL},
      {error_not_ready, CUDA_ERROR_NOT_READY},
      {error_out_of_resources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES},
      {stream_non_blocking, CU_STREAM_NON_BLOCKING},
      {event_sleeps, CU_EVENT_BLOCKING_SYNC},
      {event_without_timing, CU_EVENT_DISABLE_TIMING},
      {host_portable_and_mapped, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP},
      {capture_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED},
      {function_dynamic_shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES},
      {attribute::block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
      {attribute::block_size_x + 2, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
      {attribute::grid_size_x + 2, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
      {attribute::warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
      {attribute::multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
      {attribute::integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED},
      {attribute::capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
      {attribute::capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
      {attribute::block_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
      {sizeof(Launch), sizeof(CUDA_KERNEL_NODE_PARAMS_v1)},
      {offsetof(Launch, block_x), offsetof(CUDA_KERNEL_NODE_PARAMS_v1, blockDimX)},
      {offsetof(Launch, shared_bytes), offsetof(CUDA_KERNEL_NODE_PARAMS_v1, sharedMemBytes)},
      {offsetof(Launch, parameters), offsetof(CUDA_KERNEL_NODE_PARAMS_v1, kernelParams)}};
  for (std::size_t i = 0; i < pairs.size(); ++i) EXPECT_EQ(pairs[i].first, pairs[i].second) << i;
}

TEST(CudaApiDeathTest, EverySymbolIsInTheToolkitsStubOfTheDriver) {
  if (::access(WEFT_CUDA_STUB, R_OK) != 0) GTEST_SKIP() << "the toolkit has no stub";
  // In a child, because the stub would stand in for the real driver from then on.
  EXPECT_EXIT(::_exit(load_api(WEFT_CUDA_STUB).launch == nullptr), testing::ExitedWithCode(0), "");
}

#else

TEST(CudaApi, DeclarationsAreTheToolkits) { GTEST_SKIP() << "the CUDA headers are not installed"; }

#endif

}  // namespace
}  // namespace weft::cuda
