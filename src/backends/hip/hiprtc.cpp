#include "backends/hip/hiprtc.hpp"

#include <memory>
#include <vector>

#include "backends/hip/runtime.hpp"
#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::hip {
namespace {

std::string output_of(Unit unit, int (*size_of)(Unit, std::size_t*), int (*get)(Unit, char*)) {
  std::size_t size = 0;
  if (size_of(unit, &size) != 0 || size == 0) return {};
  std::string bytes(size, '\0');
  return get(unit, bytes.data()) == 0 ? bytes : std::string();
}

}  // namespace

// As builtins.hip in the prelude has it.
std::uint32_t wavefront_of(std::string_view architecture) {
  return architecture.starts_with("gfx8") || architecture.starts_with("gfx9") ? 64 : 32;
}

Hiprtc::Hiprtc() {
  const auto path = environment("WEFT_HIPRTC");
  const Library library = path ? Library(*path) : load_rocm_library("hiprtc");
#define WEFT_BIND(name, ...) library.bind(name, #name);
  WEFT_HIPRTC_FUNCTIONS(WEFT_BIND)
#undef WEFT_BIND
  identity_ = library.path_of("hiprtcCompileProgram");
}

cuda::Code Hiprtc::compile(ir::Module& module, const hal::ProgramOptions& options,
                           const std::string& architecture) const {
  const std::uint32_t width = wavefront_of(architecture);
  cuda::Code code = cuda::translate(
      module, options, {.hip = true, .subgroup_size = width, .tiles = {.lanes = width}});
  try {
    code.image = compile(code.image, architecture, options.fast_math, false);
  } catch (const Error&) {
    // Not every version knows the option that leaves the headers out.
    code.image = compile(code.image, architecture, options.fast_math, true);
  }
  return code;
}

std::string Hiprtc::compile(const std::string& source, const std::string& architecture,
                            bool fast_math, bool with_headers) const {
  const std::string target = "--offload-arch=" + architecture;
  std::vector<const char*> options = {target.c_str(), "-std=c++17", "-w"};
  if (!with_headers) options.insert(options.end(), {"--hiprtc-no-builtin-header", "-nogpuinc"});
  if (fast_math) {
    options.insert(options.end(), {"-DWEFT_FAST_MATH", "-fgpu-flush-denormals-to-zero",
                                   "-fno-hip-fp32-correctly-rounded-divide-sqrt", "-fapprox-func"});
  }
  Unit unit = nullptr;
  if (hiprtcCreateProgram(&unit, source.c_str(), "weft.hip", 0, nullptr, nullptr) != 0) {
    fail(ErrorCode::out_of_memory, "hiprtc cannot start compiling");
  }
  const std::unique_ptr<Unit, int (*)(Unit*)> owner(&unit, hiprtcDestroyProgram);
  const int status = hiprtcCompileProgram(unit, static_cast<int>(options.size()), options.data());
  std::string image = status == 0 ? output_of(unit, hiprtcGetCodeSize, hiprtcGetCode) : "";
  if (!image.empty()) return image;
  fail(ErrorCode::internal, "hiprtc refused the generated code for {}:\n{}(status {})",
       architecture, output_of(unit, hiprtcGetProgramLogSize, hiprtcGetProgramLog).c_str(), status);
}

}  // namespace weft::hip
