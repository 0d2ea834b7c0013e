// What the conformance suite cannot provoke: a real driver, with some of its answers changed.

#include "backends/opencl/driver.hpp"

#include <map>
#include <string>
#include <vector>

#include "backends/opencl/api.hpp"
#include "device/device_state.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "weft/compile.hpp"

namespace weft::opencl {
namespace {

using test::fails;
using Words = std::vector<std::uint32_t>;

constexpr const char* source = R"(
  var<storage, read_write> x: array<u32>;
  var<uniform> amount: u32;
  @compute @workgroup_size(4) fn add(@builtin(global_invocation_id) id: vec3u) {
    x[id.x] += amount;
  })";

Api real;
std::map<cl_device_info, std::string> answers;

cl_int answer(cl_device_id device, cl_device_info what, std::size_t room, void* value,
              std::size_t* size) {
  const auto found = answers.find(what);
  if (found == answers.end()) return real.clGetDeviceInfo(device, what, room, value, size);
  if (size != nullptr) *size = found->second.size();
  if (value != nullptr) found->second.copy(static_cast<char*>(value), room);
  return CL_SUCCESS;
}

template <cl_int result, class... Parameters>
void make_fail(cl_int (*&function)(Parameters...)) {
  function = [](Parameters...) { return result; };
}

class OpenCl : public test::OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!device) return;
    api = real = load_api();
    api.clGetDeviceInfo = answer;
    answers.clear();
  }

  Device open() const {
    const auto driver = make_driver(api);
    const AdapterInfo info = driver->adapters().at(0);
    return detail::adopt_device(info, driver->open(0));
  }

  static Words add_one(const Device& on) {
    const Buffer<std::uint32_t> x = on.upload(Words{1, 2});
    on.kernel(source).run({.groups = 1}, {{"x", x}, {"amount", 1}});
    return x.read();
  }

  Api api;
};
INSTANTIATE_TEST_SUITE_P(On, OpenCl, testing::Values("opencl"), test::device_name);

TEST_P(OpenCl, ADeviceThatIsTooOldIsRefusedWithTheReason) {
  answers[CL_DEVICE_OPENCL_C_VERSION] = "OpenCL C 1.1 ";
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"lacks OpenCL C 1.2"}, [&] { open(); }));
}

TEST_P(OpenCl, WithoutDoublesTheErrorNamesThem) {
  answers[CL_DEVICE_EXTENSIONS] = "cl_khr_fp64_not cl_khr_byte_addressable_store";
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"needs f64"}, [&] {
    open().kernel(R"(var<storage, read_write> x: f64;
                     @compute @workgroup_size(1) fn main() { x *= x; })");
  }));
}

TEST_P(OpenCl, AShortageIsOutOfMemory) {
  api.clCreateBuffer = [](cl_context context, cl_mem_flags flags, std::size_t size, void* host,
                          cl_int* result) -> cl_mem {
    if (size < 100 << 20) return real.clCreateBuffer(context, flags, size, host, result);
    *result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  };
  const Device small = open();
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {}, [&] { small.buffer<float>(25 << 20); }));
  EXPECT_EQ(add_one(small), (Words{2, 3}));
}

TEST_P(OpenCl, AFailedCommandLosesTheDevice) {
  make_fail<CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST>(api.clWaitForEvents);
  make_fail<CL_OUT_OF_RESOURCES>(api.clGetEventInfo);
  const Device broken = open();
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"OpenCL failed"}, [&] { add_one(broken); }));
  EXPECT_TRUE(fails(ErrorCode::device_lost, {}, [&] { add_one(broken); }));
}

TEST_P(OpenCl, ExportedTextRunsWithOpenClAlone) {
  const NativeHandles handles = device.native();
  auto* const context = reinterpret_cast<cl_context>(handles.context);
  auto* const queue = reinterpret_cast<cl_command_queue>(handles.queue);
  const std::string exported = compile_source(source, Target::opencl);
  const char* text = exported.c_str();
  const Owned<cl_program> program(
      api.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr), api.clReleaseProgram);
  ASSERT_EQ(api.clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  const Owned<cl_kernel> kernel(api.clCreateKernel(program.get(), "add_", nullptr),
                                api.clReleaseKernel);
  Words words = {1, 2, 3, 4};
  cl_mem x = api.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 16, words.data(), nullptr);
  const Owned<cl_mem> owner(x, api.clReleaseMemObject);
  const cl_uint length = 3, amount = 10;
  const std::size_t threads = 4;
  api.clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), static_cast<void*>(&x));
  api.clSetKernelArg(kernel.get(), 1, sizeof length, &length);
  api.clSetKernelArg(kernel.get(), 2, sizeof amount, &amount);
  api.clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &threads, &threads, 0, nullptr,
                             nullptr);
  api.clEnqueueReadBuffer(queue, x, CL_TRUE, 0, 16, words.data(), 0, nullptr, nullptr);
  EXPECT_EQ(words, (Words{11, 12, 13, 4}));
}

}  // namespace
}  // namespace weft::opencl
