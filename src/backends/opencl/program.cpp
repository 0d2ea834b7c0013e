#include "backends/opencl/program.hpp"

#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/format.hpp"
#include "compiler/emit/opencl/opencl.hpp"

namespace weft::opencl {

std::string Code::to_bytes() const {
  ByteWriter writer;
  writer(workgroup_size, long_arrays, fast_math, is_binary, written, entry, image);
  return writer.take();
}

Code Code::from_bytes(std::string_view bytes) {
  Code code;
  ByteReader reader(bytes);
  reader(code.workgroup_size, code.long_arrays, code.fast_math, code.is_binary, code.written,
         code.entry, code.image);
  return code;
}

Code translate(ir::Module& module, const hal::ProgramOptions& options, const Adapter& adapter) {
  const AdapterInfo& device = adapter.info;
  const hal::Variant& variant = options.variant;
  const emit::OpenClOptions how{.long_arrays = variant.long_arrays,
                                .split_grid = variant.split_grid,
                                .unchecked = options.unchecked,
                                .aliased = variant.aliased,
                                .in_buffer = variant.in_buffers(module),
                                .offsets = true,
                                .portable_math = !options.fast_math,
                                .is_pocl = adapter.is_pocl,
                                .subgroup_size = device.subgroup_size};
  emit::OpenClSource source = emit::opencl(module, how);
  if (const std::uint64_t bytes = ir::workgroup_bytes(module);
      bytes > device.limits.workgroup_bytes) {
    fail(ErrorCode::limit_exceeded,
         "kernel '{}' has {} bytes of workgroup memory, with what its subgroups need, and the "
         "limit on {} is {}",
         module.entry().name, bytes, device.name, device.limits.workgroup_bytes);
  }
  return {.workgroup_size = module.workgroup_size,
          .long_arrays = variant.long_arrays,
          .fast_math = options.fast_math,
          .written = {source.written.begin(), source.written.end()},
          .entry = std::move(source.entry),
          .image = std::move(source.text)};
}

Program::Program(const Context& context, Code code)
    : context_(context),
      code_(std::move(code)),
      program_(nullptr, context.api.clReleaseProgram),
      kernel_(nullptr, context.api.clReleaseKernel) {
  const Api& api = context.api;
  const char* text = code_.image.data();
  const auto* bytes = reinterpret_cast<const unsigned char*>(text);
  const std::size_t size = code_.image.size();
  cl_int result = CL_SUCCESS;
  program_.reset(
      code_.is_binary
          ? api.clCreateProgramWithBinary(context.handle.get(), 1, &context.adapter.device, &size,
                                          &bytes, nullptr, &result)
          : api.clCreateProgramWithSource(context.handle.get(), 1, &text, &size, &result));
  check(result, "take a kernel's code");
  build();
  kernel_.reset(api.clCreateKernel(program_.get(), code_.entry.c_str(), &result));
  check(result, "make a kernel");
}

void Program::build() {
  const Api& api = context_.api;
  const Adapter& adapter = context_.adapter;
  std::string options = adapter.build_options;
  if (code_.fast_math) {
    options += " -cl-fast-relaxed-math";
  } else if (adapter.divides_exactly) {
    options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  const cl_int result =
      api.clBuildProgram(program_.get(), 1, &adapter.device, options.c_str(), nullptr, nullptr);
  if (result == CL_BUILD_PROGRAM_FAILURE) {
    fail(ErrorCode::internal, "OpenCL's compiler refused the code that Weft made for '{}':\n{}",
         code_.entry,
         query_text(api.clGetProgramBuildInfo, program_.get(), adapter.device,
                    CL_PROGRAM_BUILD_LOG));
  }
  check(result, "build a kernel");
}

Code Program::saved() const {
  // PoCL would compile a second time to give a binary, and has a cache of its own.
  if (context_.adapter.is_pocl) return code_;
  const auto query = context_.api.clGetProgramInfo;
  std::size_t size = 0;
  if (query(program_.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr) != CL_SUCCESS ||
      size == 0) {
    return code_;
  }
  Code code = code_;
  code.is_binary = true;
  code.image.resize(size);
  char* place = code.image.data();
  const cl_int result =
      query(program_.get(), CL_PROGRAM_BINARIES, sizeof place, static_cast<void*>(&place), nullptr);
  return result == CL_SUCCESS ? code : code_;
}

}  // namespace weft::opencl
