#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "backends/cuda/program.hpp"

namespace weft::hip {

using Unit = struct OpaqueUnit*;

/// As `WEFT_HIP_FUNCTIONS`, for the compiler.
#define WEFT_HIPRTC_FUNCTIONS(X)                                                                \
  X(hiprtcCreateProgram, int, Unit*, const char*, const char*, int, const char**, const char**) \
  X(hiprtcDestroyProgram, int, Unit*)                                                           \
  X(hiprtcCompileProgram, int, Unit, int, const char**)                                         \
  X(hiprtcGetProgramLogSize, int, Unit, std::size_t*)                                           \
  X(hiprtcGetProgramLog, int, Unit, char*)                                                      \
  X(hiprtcGetCodeSize, int, Unit, std::size_t*)                                                 \
  X(hiprtcGetCode, int, Unit, char*)

/// The invocations in a subgroup of `architecture`, such as "gfx90a:xnack-".
std::uint32_t wavefront_of(std::string_view architecture);

/// AMD's run-time compiler. It needs no GPU, and any thread may use it.
class Hiprtc {
 public:
  /// Finds the library that `WEFT_HIPRTC` names, or else ROCm's; `unsupported` if there is none.
  Hiprtc();

  /// The file, whose name has the version.
  const std::string& identity() const { return identity_; }
  /// Lowers a front end's module, and compiles it to a code object.
  cuda::Code compile(ir::Module& module, const hal::ProgramOptions& options,
                     const std::string& architecture) const;
  /// The code object for `source`. HIP's headers are included if `with_headers`, as they are by
  /// default; they take longer to read than most kernels take to compile.
  std::string compile(const std::string& source, const std::string& architecture, bool fast_math,
                      bool with_headers) const;

 private:
#define WEFT_DECLARE(name, result, ...) std::add_pointer_t<result(__VA_ARGS__)> name = nullptr;
  WEFT_HIPRTC_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE
  std::string identity_;
};

}  // namespace weft::hip
