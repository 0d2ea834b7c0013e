#include "weft/compile.hpp"

#include <utility>

#include "base/format.hpp"
#include "compiler/emit/cuda/cuda.hpp"
#include "compiler/emit/spirv/spirv.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/reflect.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft {
namespace {

std::unique_ptr<ir::Module> translate(std::string_view source, const KernelOptions& options) {
  return wgsl::translate({options.file, std::string(source)}, options.entry, options.overrides);
}

// Kernel parameters are limited to 4 KiB in all, so uniforms past half of that are pointed to.
std::string cuda_source(const ir::Module& module, const Reflection& reflection) {
  emit::CudaOptions options;
  std::uint64_t room = 2048;
  for (const BindingInfo& binding : reflection.bindings) {
    const bool by_value = binding.kind != BindingKind::storage && binding.layout.size <= room;
    if (by_value) room -= binding.layout.size;
    options.in_buffer.push_back(!by_value);
  }
  return emit::cuda(module, options).text;
}

std::string spirv_bytes(ir::Module& module, const KernelOptions& options) {
  const std::vector<std::uint32_t> words =
      emit::spirv(module, {.unchecked = options.unchecked, .fast_math = options.fast_math}).words;
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

}  // namespace

SourceInfo check_source(std::string_view source, std::string_view file) {
  wgsl::Summary summary = wgsl::check({std::string(file), std::string(source)});
  return {std::move(summary.entries), std::move(summary.overrides), std::move(summary.warnings),
          std::move(summary.vertex_entries), std::move(summary.fragment_entries)};
}

Reflection reflect_source(std::string_view source, const KernelOptions& options) {
  return reflect(*translate(source, options));
}

std::string compile_source(std::string_view source, Target target, const KernelOptions& options) {
  const std::unique_ptr<ir::Module> module = translate(source, options);
  // This also refuses types too intricate for the passes to take apart.
  const Reflection reflection = reflect(*module);
  if (const std::string graphics = graphics_in(reflection);
      target == Target::cuda && !graphics.empty()) {
    fail_at(
        module->source, module->entry().location,
        formatted("'{}' {}, so it compiles to SPIR-V but not to CUDA", reflection.entry, graphics),
        ErrorCode::unsupported);
  }
  const auto lower = [&] { passes::lower(*module, {.unchecked = options.unchecked}); };
  switch (target) {
    case Target::ir: lower(); return ir::dump(*module);
    case Target::cuda: lower(); return cuda_source(*module, reflection);
    case Target::spirv: return spirv_bytes(*module, options);
  }
  fail(ErrorCode::invalid_argument, "compile_source: {} is not a target", static_cast<int>(target));
}

}  // namespace weft
