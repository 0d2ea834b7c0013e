#pragma once

// The header would include g++'s vector intrinsics, which clang-tidy cannot read.
#ifdef __clang_analyzer__
#undef __MMX__
#undef __SSE__
#endif
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// The functions of OpenCL 1.2 that Weft calls.
#define WEFT_OPENCL_FUNCTIONS(EACH) \
  EACH(clGetPlatformIDs)            \
  EACH(clGetPlatformInfo)           \
  EACH(clGetDeviceIDs)              \
  EACH(clGetDeviceInfo)             \
  EACH(clCreateContext)             \
  EACH(clReleaseContext)            \
  EACH(clCreateCommandQueue)        \
  EACH(clReleaseCommandQueue)       \
  EACH(clFlush)                     \
  EACH(clFinish)                    \
  EACH(clCreateBuffer)              \
  EACH(clReleaseMemObject)          \
  EACH(clEnqueueMigrateMemObjects)  \
  EACH(clEnqueueMapBuffer)          \
  EACH(clEnqueueUnmapMemObject)     \
  EACH(clEnqueueReadBuffer)         \
  EACH(clEnqueueWriteBuffer)        \
  EACH(clEnqueueCopyBuffer)         \
  EACH(clEnqueueFillBuffer)         \
  EACH(clCreateProgramWithSource)   \
  EACH(clCreateProgramWithBinary)   \
  EACH(clBuildProgram)              \
  EACH(clGetProgramInfo)            \
  EACH(clGetProgramBuildInfo)       \
  EACH(clReleaseProgram)            \
  EACH(clCreateKernel)              \
  EACH(clReleaseKernel)             \
  EACH(clSetKernelArg)              \
  EACH(clEnqueueNDRangeKernel)      \
  EACH(clEnqueueMarkerWithWaitList) \
  EACH(clWaitForEvents)             \
  EACH(clGetEventInfo)              \
  EACH(clGetEventProfilingInfo)     \
  EACH(clReleaseEvent)

namespace weft::opencl {

/// The loader's entry points.
struct Api {
#define WEFT_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(*-macro-parentheses)
  WEFT_OPENCL_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE
};

/// Loads OpenCL's loader; an `unsupported` error if it is missing or too old.
Api load_api();

/// Throws the `Error` for a failure of `action`.
[[noreturn]] void throw_error(cl_int result, const char* action);

inline void check(cl_int result, const char* action) {
  if (result != CL_SUCCESS) [[unlikely]] {
    throw_error(result, action);
  }
}

/// Whether `result` says that there was no room for a buffer.
bool is_shortage(cl_int result);

/// One reference to an object, and the function that gives it up.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int(CL_API_CALL*)(Handle)>;

/// The list that one of the `clGet...Info` functions gives for `subject`.
template <class T, class Query, class... Subject>
std::vector<T> query_list(Query query, Subject... subject) {
  std::size_t bytes = 0;
  check(query(subject..., 0, nullptr, &bytes), "answer a query");
  std::vector<T> list(bytes / sizeof(T));
  if (!list.empty()) check(query(subject..., bytes, list.data(), nullptr), "answer a query");
  return list;
}

/// The same for text.
template <class Query, class... Subject>
std::string query_text(Query query, Subject... subject) {
  std::vector<char> text = query_list<char>(query, subject...);
  text.push_back('\0');
  return text.data();
}

/// The same for one value.
template <class T, class Query, class... Subject>
T query_value(Query query, Subject... subject) {
  T value{};
  check(query(subject..., sizeof value, &value, nullptr), "answer a query");
  return value;
}

}  // namespace weft::opencl
