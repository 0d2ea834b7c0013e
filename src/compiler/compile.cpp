#include "weft/compile.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/cuda/cuda.hpp"
#include "compiler/emit/cuda/tiles.hpp"
#include "compiler/emit/hlsl/hlsl.hpp"
#include "compiler/emit/msl/msl.hpp"
#include "compiler/emit/opencl/opencl.hpp"
#include "compiler/emit/spirv/spirv.hpp"
#include "compiler/foreign/front_end.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/ir/texture_types.hpp"
#include "compiler/language.hpp"
#include "compiler/passes/expand_tables.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/reflect.hpp"
#include "compiler/sources.hpp"
#include "compiler/textures/lower_textures.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft {
namespace {

// Whose tensor cores exported CUDA uses: sm_80's instructions run on every later GPU.
constexpr int exported_architecture = 80;
// Half of the room that each promises for a kernel's parameters.
constexpr std::uint64_t cuda_value_bytes = 2048, opencl_value_bytes = 512;

// Only SPIR-V has arrays of buffers. MSL has those of textures and samplers, and `keeps_handles`.
void expand_declared_tables(ir::Module& module, const Reflection& reflection,
                            bool keeps_handles = false) {
  std::vector<std::uint32_t> sizes;
  for (const BindingInfo& binding : reflection.bindings) {
    constexpr std::uint32_t size_if_unstated = 16;
    const bool is_handle =
        binding.kind == BindingKind::texture || binding.kind == BindingKind::sampler;
    if (binding.array_count && !(is_handle && keeps_handles))
      sizes.push_back(binding.array_count == 0U ? size_if_unstated : *binding.array_count);
  }
  if (!sizes.empty()) passes::expand_tables(module, sizes, keeps_handles);
}

// For each binding, whether it is pointed to, when the values passed may have `room` bytes in all.
std::vector<bool> in_buffers(const Reflection& reflection, std::uint64_t room) {
  std::vector<bool> in_buffer;
  for (const BindingInfo& binding : reflection.bindings) {
    const bool by_value = binding.kind != BindingKind::storage && binding.layout.size <= room;
    if (by_value) room -= binding.layout.size;
    in_buffer.push_back(!by_value);
  }
  return in_buffer;
}

std::string spirv_bytes(ir::Module& module, const KernelOptions& options) {
  const std::vector<std::uint32_t> words =
      emit::spirv(module, {.unchecked = options.unchecked, .fast_math = options.fast_math}).words;
  return std::string(foreign::bytes_of(words));
}

// The name of a target that takes only compute kernels, with plain bindings; empty for the others.
std::string_view compute_language(Target target) {
  switch (target) {
    case Target::cuda: return "CUDA";
    case Target::hip: return "HIP";
    case Target::opencl: return "OpenCL";
    case Target::hlsl: return "HLSL";
    default: return {};
  }
}

}  // namespace

SourceInfo check_source(std::string_view source, std::string_view file) {
  return inspect_source(source, {.file = std::string(file)});
}

SourceInfo inspect_source(std::string_view source, const KernelOptions& options) {
  const Source whole = whole_source(source, options);
  const Language language = language_of(source, options);
  if (is_foreign(language)) return foreign::inspect(whole, language, options);
  wgsl::Summary summary = wgsl::check(whole, options.overrides, options.types, language);
  SourceInfo info{std::move(summary.entries),          std::move(summary.overrides),
                  std::move(summary.warnings),         std::move(summary.vertex_entries),
                  std::move(summary.fragment_entries), std::move(summary.types)};
  for (const Source& module : whole.imports) {
    if (std::ranges::count(options.modules, module.file, &ModuleSource::path) != 0) continue;
    info.imports.push_back(module.file);
  }
  return info;
}

Reflection reflect_source(std::string_view source, const KernelOptions& options) {
  const Source whole = whole_source(source, options);
  const Language language = language_of(source, options);
  return is_foreign(language) ? foreign::reflect(whole, language, options)
                              : reflect(*translate_source(whole, options));
}

std::string compile_source(std::string_view source, Target target, const KernelOptions& options) {
  return compile_whole(whole_source(source, options), target, options);
}

std::string compile_whole(const Source& whole, Target target, const KernelOptions& options) {
  if (const Language language = language_of(whole.text, options); is_foreign(language)) {
    return foreign::compile(whole, language, target, options);
  }
  const std::unique_ptr<ir::Module> module = translate_source(whole, options);
  // This also refuses types too intricate for the passes to take apart.
  Reflection reflection = reflect(*module);
  if (const std::string_view language = compute_language(target); !language.empty()) {
    if (reflection.stage != ShaderStage::compute) {
      fail_at(module->source, module->entry().location,
              formatted("'{}' is a {} shader, so it compiles to SPIR-V but not to {}",
                        reflection.entry, ir::name_of(reflection.stage), language),
              ErrorCode::unsupported);
    }
    passes::lower_textures(*module);
    expand_declared_tables(*module, reflection);
    reflection = reflect(*module);
  }
  const auto lower = [&](passes::TileTarget tiles = {}) {
    passes::lower(*module, {.unchecked = options.unchecked,
                            .subgroup_size = target == Target::cuda ? emit::cuda_warp_size : 0,
                            .tiles = std::move(tiles)});
  };
  switch (target) {
    case Target::ir: lower(); return ir::dump(*module);
    case Target::cuda:
      lower(emit::cuda_tile_target(exported_architecture, options.fast_math));
      return emit::cuda(*module, {.in_buffer = in_buffers(reflection, cuda_value_bytes)}).text;
    case Target::hip:
      lower({.lanes = emit::cuda_warp_size});
      return emit::cuda(*module,
                        {.in_buffer = in_buffers(reflection, cuda_value_bytes), .hip = true})
          .text;
    case Target::opencl:
      return emit::opencl(*module, {.unchecked = options.unchecked,
                                    .in_buffer = in_buffers(reflection, opencl_value_bytes)})
          .text;
    case Target::hlsl:
      return emit::hlsl(*module, {.unchecked = options.unchecked, .fast_math = options.fast_math})
          .text;
    case Target::msl:
      expand_declared_tables(*module, reflection, true);
      return emit::msl(*module, {.unchecked = options.unchecked, .fast_math = options.fast_math})
          .text;
    case Target::spirv: return spirv_bytes(*module, options);
  }
  fail(ErrorCode::invalid_argument, "compile_source: {} is not a target", static_cast<int>(target));
}

}  // namespace weft
