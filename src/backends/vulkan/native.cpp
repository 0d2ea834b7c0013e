#include "backends/vulkan/native.hpp"

#include <algorithm>
#include <utility>

namespace weft::vulkan {
namespace {

Code compile_spirv(const Adapter& adapter, const hal::NativeCode& native) {
  Reflection& kernel = native.reflection;
  const Demands demands{adapter, "kernel", kernel.entry};
  Code code{.module = {.entry = kernel.entry},
            .workgroup_size = kernel.workgroup_size,
            .uses_subgroups = kernel.features.subgroups,
            .slots = foreign_slots(demands, kernel.bindings),
            .is_robust = checks_bounds(kernel, native.options.unchecked)};
  if (native.split_grid) {
    code.slots.push_back({.type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .value_size = 32});
  }
  code.module.words =
      adapted(demands, native.words, native.source.file, kernel, {.split_grid = native.split_grid});
  return code;
}

}  // namespace

bool checks_bounds(const Reflection& shader, const std::vector<std::string>& unchecked) {
  return std::ranges::any_of(shader.bindings, [&](const BindingInfo& binding) {
    return binding.kind == BindingKind::storage && std::ranges::count(unchecked, binding.name) == 0;
  });
}

std::vector<std::uint32_t> adapted(const Demands& demands, std::span<const std::uint32_t> words,
                                   const std::string& file, const Reflection& shader,
                                   foreign::Adaptation adaptation) {
  const Adapter& adapter = demands.adapter;
  adaptation.drops_non_uniform =
      adapter.spirv.is_llvmpipe && !adapter.features.v12.shaderStorageBufferArrayNonUniformIndexing;
  foreign::Adapted result = foreign::adapt({words.begin(), words.end()}, file, shader, adaptation);
  for (const std::uint32_t needed : result.capabilities) demands.capability(needed);
  return std::move(result.words);
}

std::string prepare(ir::Module& module, const hal::ProgramOptions& options,
                    std::string_view profile) {
  const bool is_llvmpipe = profile == "llvmpipe";
  Adapter least;
  least.spirv.arguments = emit::SpirvArguments::addresses;
  least.spirv.approximates_division = !is_llvmpipe;
  least.spirv.is_llvmpipe = is_llvmpipe;
  return compile(least, module, options).to_bytes();
}

std::optional<Code> compile_native(const Adapter& adapter, const hal::NativeCode& native) {
  if (native.form == hal::NativeCode::Form::spirv) return compile_spirv(adapter, native);
  const emit::SpirvOptions& own = adapter.spirv;
  const bool fits = own.is_llvmpipe ? native.profile == "llvmpipe"
                                    : own.approximates_division && native.profile == "vulkan";
  if (!fits) return std::nullopt;
  Code code = Code::from_bytes(native.bytes);
  if (!native.options.fast_math) {
    code.module.words = foreign::with_float_controls(code.module.words, own);
  }
  return code;
}

}  // namespace weft::vulkan
