#include "backends/opencl/adapter.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "hal/vendors.hpp"

namespace weft::opencl {
namespace {

class Questions {
 public:
  Questions(const Api& api, cl_device_id device) : api_(api), device_(device) {}

  template <class T>
  T value(cl_device_info what) const {
    return query_value<T>(api_.clGetDeviceInfo, device_, what);
  }
  std::string text(cl_device_info what) const {
    return query_text(api_.clGetDeviceInfo, device_, what);
  }
  bool has(std::string_view extension) const {
    return (" " + text(CL_DEVICE_EXTENSIONS) + " ").find(formatted(" {} ", extension)) !=
           std::string::npos;
  }

  // The text is "OpenCL C 1.2" and perhaps more.
  std::string language_version() const {
    const std::string version = text(CL_DEVICE_OPENCL_C_VERSION);
    return version.size() < 12 ? "" : version.substr(9, 3);
  }

  DeviceKind kind() const {
    // A simulator claims to be of every type.
    const auto type = value<cl_device_type>(CL_DEVICE_TYPE);
    if ((type & CL_DEVICE_TYPE_CPU) != 0 || (type & CL_DEVICE_TYPE_GPU) == 0) {
      return DeviceKind::software;
    }
    return value<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0 ? DeviceKind::integrated_gpu
                                                              : DeviceKind::discrete_gpu;
  }

  Limits limits() const {
    const auto most = static_cast<std::uint32_t>(
        std::min<std::size_t>(value<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024));
    // OpenCL states no limit for a grid. Within these, each size in invocations fits 32 bits, and
    // each in workgroups fits what the hardware of any maker takes.
    Limits limits{.buffer_bytes = value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                  .workgroup_bytes = value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE),
                  .workgroup_invocations = most,
                  .dispatch_groups = {(1U << 22) - 1, 65535, 65535}};
    const auto sizes =
        query_list<std::size_t>(api_.clGetDeviceInfo, device_, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    for (std::size_t axis = 0; axis < std::min<std::size_t>(sizes.size(), 3); ++axis) {
      limits.workgroup_size[axis] =
          static_cast<std::uint32_t>(std::min<std::size_t>(sizes[axis], most));
    }
    return limits;
  }

  Features features() const {
    const bool doubles = has("cl_khr_fp64");
    const bool long_atomics =
        has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics");
    return {.f16 = true,
            .bf16 = true,
            .f64 = doubles,
            .int8 = true,
            .int16 = true,
            .int64 = true,
            .subgroups = true,
            .atomic_int64 = long_atomics,
            .atomic_f32 = true,
            .atomic_f64 = doubles && long_atomics};
  }

  // What the device lacks of the least that Weft needs; empty if nothing.
  std::string_view fault() const {
    if (value<cl_bool>(CL_DEVICE_AVAILABLE) == 0) return "is not available";
    if (value<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) == 0) return "has no compiler";
    if (language_version() < "1.2") return "lacks OpenCL C 1.2";
    if (value<cl_bool>(CL_DEVICE_ENDIAN_LITTLE) == 0) return "is big-endian";
    const bool has_longs = text(CL_DEVICE_PROFILE) == "FULL_PROFILE" || has("cles_khr_int64");
    return has_longs ? "" : "has no 64-bit integers";
  }

 private:
  const Api& api_;
  cl_device_id device_;
};

Owned<cl_context> make_context(const Api& api, const Adapter& adapter) {
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(adapter.platform), 0};
  cl_int result = CL_SUCCESS;
  Owned<cl_context> context(
      api.clCreateContext(properties, 1, &adapter.device, nullptr, nullptr, &result),
      api.clReleaseContext);
  check(result, "open the device");
  return context;
}

}  // namespace

Adapter describe(const Api& api, cl_platform_id platform, cl_device_id device) {
  const Questions ask(api, device);
  const std::string name = ask.text(CL_DEVICE_NAME);
  if (const std::string_view fault = ask.fault(); !fault.empty()) {
    fail(ErrorCode::unsupported, "{} {}", name, fault);
  }
  const std::string platform_name = query_text(api.clGetPlatformInfo, platform, CL_PLATFORM_NAME);
  const std::string_view vendor = hal::vendor_name(ask.value<cl_uint>(CL_DEVICE_VENDOR_ID));
  const auto singles = ask.value<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  const DeviceKind kind = ask.kind();
  return {
      .platform = platform,
      .device = device,
      .info = {.backend = Backend::opencl,
               .kind = kind,
               .name = name,
               .vendor = vendor.empty() ? ask.text(CL_DEVICE_VENDOR) : std::string(vendor),
               .driver = formatted("{} {}", platform_name, ask.text(CL_DRIVER_VERSION)),
               .memory_bytes = ask.value<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE),
               .compute_units = ask.value<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
               .subgroup_size = kind == DeviceKind::software ? 8U : 32U,
               .subnormals = (singles & CL_FP_DENORM) != 0,
               .limits = ask.limits(),
               .features = ask.features()},
      // OpenCL C 2.0 has a fence for the whole device.
      .build_options = ask.language_version() == "2.0" ? "-w -cl-std=CL2.0" : "-w -cl-std=CL1.2",
      .divides_exactly = (singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
      .is_pocl = platform_name == "Portable Computing Language",
      .parameter_bytes = ask.value<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE)};
}

Context::Context(const Api& api, Adapter adapter)
    : api(api), adapter(std::move(adapter)), handle(make_context(api, this->adapter)) {}

Owned<cl_command_queue> Context::make_queue(cl_command_queue_properties properties) const {
  cl_int result = CL_SUCCESS;
  Owned<cl_command_queue> queue(
      api.clCreateCommandQueue(handle.get(), adapter.device, properties, &result),
      api.clReleaseCommandQueue);
  check(result, "make a queue");
  return queue;
}

}  // namespace weft::opencl
