#include "backends/opencl/api.hpp"

#include "base/format.hpp"
#include "base/library.hpp"

namespace weft::opencl {
namespace {

#if defined(_WIN32)
constexpr const char* loader_name = "OpenCL.dll";
#elif defined(__APPLE__)
constexpr const char* loader_name = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
constexpr const char* loader_name = "libOpenCL.so.1";
#endif

struct Failure {
  cl_int result;
  ErrorCode code;
  std::string_view text;
};

// Any other result means that Weft has called the driver wrongly.
constexpr Failure failures[] = {
    {CL_DEVICE_NOT_AVAILABLE, ErrorCode::device_lost, "the device is not available"},
    {CL_COMPILER_NOT_AVAILABLE, ErrorCode::unsupported, "the driver has no compiler"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, ErrorCode::out_of_memory, "the device is out of memory"},
    {CL_OUT_OF_HOST_MEMORY, ErrorCode::out_of_memory, "the host is out of memory"},
    {CL_OUT_OF_RESOURCES, ErrorCode::limit_exceeded, "the device is out of resources"},
    {CL_INVALID_WORK_GROUP_SIZE, ErrorCode::limit_exceeded,
     "the workgroup is too large for the kernel's registers"},
    // Drivers say this of a queue after a fault or a reset.
    {CL_INVALID_COMMAND_QUEUE, ErrorCode::device_lost, "the queue has stopped"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, ErrorCode::device_lost, "a command failed"},
};

Library open_loader() {
#ifdef __linux__
  // Tools such as Oclgrind preload their own, which must not be mixed with the system's.
  if (Library program(""); program.find("clGetPlatformIDs") != nullptr) return program;
#endif
  return Library(loader_name);
}

}  // namespace

Api load_api() {
  const Library loader = open_loader();
  Api api;
#define WEFT_BIND(name) loader.bind(api.name, #name);
  WEFT_OPENCL_FUNCTIONS(WEFT_BIND)
#undef WEFT_BIND
  return api;
}

void throw_error(cl_int result, const char* action) {
  for (const Failure& failure : failures) {
    if (failure.result != result) continue;
    fail(failure.code, "OpenCL failed to {}: {} (error {})", action, failure.text, result);
  }
  fail(ErrorCode::internal, "OpenCL failed to {} (error {})", action, result);
}

bool is_shortage(cl_int result) {
  return result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_RESOURCES ||
         result == CL_OUT_OF_HOST_MEMORY || result == CL_INVALID_BUFFER_SIZE ||
         result == CL_MAP_FAILURE;
}

}  // namespace weft::opencl
