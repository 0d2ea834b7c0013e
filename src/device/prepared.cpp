#include "device/prepared.hpp"

#include <utility>

#include "compiler/ir/collectives.hpp"
#include "compiler/ir/subgroup_size.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/reflect.hpp"
#include "compiler/sources.hpp"
#include "device/features.hpp"
#include "device/kernel_state.hpp"
#include "hal/native.hpp"

#if WEFT_WITH_CUDA
#include "backends/cuda/native.hpp"
#endif
#if WEFT_WITH_VULKAN
#include "backends/vulkan/native.hpp"
#endif

namespace weft::detail {
namespace {

/// The `Traits::argument_bytes` that prepared code is made for.
constexpr std::uint64_t argument_bytes = 4096;

using Prepare = std::string (*)(ir::Module&, const hal::ProgramOptions&, std::string_view);

std::vector<std::pair<std::string_view, Prepare>> profiles_of(
    [[maybe_unused]] std::string_view target) {
  std::vector<std::pair<std::string_view, Prepare>> profiles;
#if WEFT_WITH_CUDA
  if (target != "spirv") profiles.emplace_back(target, cuda::prepare);
#endif
#if WEFT_WITH_VULKAN
  for (const std::string_view profile : vulkan::profiles) {
    if (target == "spirv") profiles.emplace_back(profile, vulkan::prepare);
  }
#endif
  return profiles;
}

bool depends_on_device(const ir::Module& module, const Reflection& kernel,
                       std::string_view target) {
  const bool is_vulkan = target == "spirv";
  bool depends = has_tables(kernel) || !graphics_in(kernel).empty() ||
                 ir::required_subgroup_size(module).has_value() ||
                 (is_vulkan && (kernel.features.atomic_f32 || kernel.features.atomic_f64));
  ir::walk(module, [&](const ir::Node& node) {
    depends |= node.op == ir::Op::print || node.op == ir::Op::assert_ ||
               (ir::is_tile_op(node.op) && !target.starts_with("sm_")) ||
               (is_vulkan && ir::is_workgroup_collective(node.op));
  });
  return depends;
}

}  // namespace

std::vector<PreparedKernel> prepare_kernel(const Source& source, const KernelOptions& options,
                                           std::string_view target) {
  std::vector<PreparedKernel> prepared;
  for (const auto& [profile, prepare] : profiles_of(target)) {
    const std::unique_ptr<ir::Module> module = translate_source(source, options);
    CachedKernel kernel{reflect(*module)};
    if (depends_on_device(*module, kernel.reflection, target)) break;
    const hal::Variant variant =
        with_large_values({}, signature_of(kernel.reflection, argument_bytes));
    kernel.code = prepare(*module, {.variant = variant}, profile);
    prepared.push_back({std::string(profile), kernel.to_bytes()});
  }
  return prepared;
}

std::optional<FreshKernel> load_prepared(DeviceState& device, const Shader& shader,
                                         const Source& source, const KernelOptions& options) {
  Queue& queue = device.queue;
  if (shader.compiler != compiler_identity() || queue.traits().argument_bytes != argument_bytes) {
    return std::nullopt;
  }
  for (const Shader::Prepared& prepared : shader.prepared) {
    if (prepared.entry != options.entry) continue;
    CachedKernel kernel = CachedKernel::from_bytes(prepared.bytes);
    require_supported(kernel.reflection, device.info);
    const hal::NativeCode code{.form = hal::NativeCode::Form::prepared,
                               .source = source,
                               .options = options,
                               .reflection = kernel.reflection,
                               .profile = prepared.profile,
                               .bytes = kernel.code};
    hal::Compiled compiled = queue.guarded([&] { return queue.driver().compile_native(code); });
    if (compiled.program == nullptr) continue;
    kernel.code = std::move(compiled.code);
    return FreshKernel{std::move(kernel), std::move(compiled.program)};
  }
  return std::nullopt;
}

}  // namespace weft::detail
