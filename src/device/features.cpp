#include "device/features.hpp"

#include "base/format.hpp"
#include "compiler/reflect.hpp"
#include "device/feature_names.hpp"

namespace weft::detail {

std::string missing_features(const Features& needed, const Features& offered) {
  std::string names;
  for (const auto& [flag, name] : feature_names) {
    if (needed.*flag && !(offered.*flag)) names.append(names.empty() ? "" : ", ").append(name);
  }
  return names;
}

void require_supported(const Reflection& kernel, const AdapterInfo& adapter) {
  if (kernel.stage != ShaderStage::compute) {
    fail(ErrorCode::unsupported, "'{}' {}, which is for a pipeline and cannot run as a kernel",
         kernel.entry, graphics_in(kernel));
  }
  for (const BindingInfo& binding : kernel.bindings) {
    if (!binding.array_count || binding.kind < BindingKind::texture) continue;
    fail(ErrorCode::unsupported,
         "'{}' uses '{}', an array of {}, which only exported code can have", kernel.entry,
         binding.name, binding.layout.type);
  }
  if (const std::string missing = missing_features(kernel.features, adapter.features);
      !missing.empty()) {
    throw MissingFeature(
        formatted("kernel '{}' needs {}, which {} lacks", kernel.entry, missing, adapter.id),
        missing);
  }
  const auto require_within = [&](std::uint64_t value, std::uint64_t limit, std::string_view what) {
    if (value <= limit) return;
    fail(ErrorCode::limit_exceeded, "kernel '{}' has {} {}, and the limit on {} is {}",
         kernel.entry, value, what, adapter.id, limit);
  };
  const Limits& limits = adapter.limits;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require_within(kernel.workgroup_size[axis], limits.workgroup_size[axis],
                   formatted("invocations along {} in a workgroup", "xyz"[axis]));
    invocations *= kernel.workgroup_size[axis];
  }
  require_within(invocations, limits.workgroup_invocations, "invocations in a workgroup");
  require_within(kernel.workgroup_bytes, limits.workgroup_bytes, "bytes of workgroup memory");
}

}  // namespace weft::detail
