#include "backends/metal/program.hpp"

#include "backends/metal/formats.hpp"
#include "compiler/ir/texture_types.hpp"

namespace weft::metal {

void require_access(const Gpu& gpu, std::span<const BindingInfo> bindings) {
  for (const BindingInfo& binding : bindings) {
    if (binding.texture.access != TextureAccess::read_write) continue;
    if (reads_and_writes(gpu, binding.texture.format)) continue;
    fail(ErrorCode::unsupported, "'{}' is a {}, and Metal cannot both read and write that format",
         binding.name, ir::name_of(binding.texture));
  }
}

Ref<MTL::Function> compile(const Gpu& gpu, const Code& code) {
  const auto options = make<MTL::CompileOptions>();
  options->setLanguageVersion(MTL::LanguageVersion3_2);
  // Both are fast unless they are set.
  options->setMathMode(code.fast_math ? MTL::MathModeFast : MTL::MathModeSafe);
  options->setMathFloatingPointFunctions(code.fast_math ? MTL::MathFloatingPointFunctionsFast
                                                        : MTL::MathFloatingPointFunctionsPrecise);
  options->setPreserveInvariance(true);
  NS::Error* error = nullptr;  // Set by warnings too.
  const auto library = owned(gpu.device->newLibrary(string_of(code.text), options.get(), &error));
  if (!library) {
    fail(ErrorCode::internal, "Metal cannot compile '{}': {}", code.entry, text_of(error));
  }
  Ref<MTL::Function> function = owned(library->newFunction(string_of(code.entry)));
  if (!function) fail(ErrorCode::internal, "Metal's library has no '{}'", code.entry);
  return function;
}

Program::Program(const Gpu& gpu, const Code& code)
    : signature_(code.signature),
      workgroup_size_(code.workgroup_size[0], code.workgroup_size[1], code.workgroup_size[2]) {
  const Pool pool;
  NS::Error* error = nullptr;
  state_ = owned(gpu.device->newComputePipelineState(compile(gpu, code).get(), &error));
  if (!state_) {
    fail(ErrorCode::unsupported, "Metal cannot run '{}': {}", code.entry, text_of(error));
  }
  // A kernel that needs many registers may get fewer invocations than it asked for.
  const auto [x, y, z] = code.workgroup_size;
  if (const NS::UInteger most = state_->maxTotalThreadsPerThreadgroup(); x * y * z > most) {
    fail(ErrorCode::limit_exceeded,
         "kernel '{}' has {} invocations in a workgroup, and Metal's limit for it is {}",
         code.entry, x * y * z, most);
  }
  if (const NS::UInteger width = state_->threadExecutionWidth();
      gpu.subgroups == Subgroups::native && width != subgroup_size) {
    fail(ErrorCode::unsupported, "Metal gives '{}' subgroups of {} invocations, and not {}",
         code.entry, width, subgroup_size);
  }
}

}  // namespace weft::metal
