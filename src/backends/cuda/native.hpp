#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/cuda/program.hpp"
#include "hal/native.hpp"

namespace weft::cuda {

/// The commonest variant of a front end's module, made ahead of time. The profile "cuda" is source
/// text for any device. One such as "sm_90" is machine code, and takes NVRTC to make.
std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile);

/// As `hal::Device::compile_native`.
std::optional<Code> compile_native(const Nvrtc& nvrtc, const hal::NativeCode& native,
                                   int architecture);

/// Throws a located error at the first fault of a source in CUDA C++.
void check_native(const Nvrtc& nvrtc, const Source& source, const KernelOptions& options);

}  // namespace weft::cuda
